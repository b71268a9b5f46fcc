package stack

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/testreport"
)

var (
	// pythonTest also matches a fixture's name, without capturing it.
	pythonTest   = pattern(`(?m)^\s*@[\w.]*fixture\b.*\s+(?:async\s+)?def|^\s*(?:async\s+)?def\s+(test\w*)\s*\(`)
	pythonHelper = pattern(`conftest|__init__|util|helper|base|common|fixture|mixin|factor|support`)
	docString    = pattern(`(?s)""".*?"""|'''.*?'''`)
)

func python(t *tree, onPath func(string) bool) *candidate {
	if !t.has("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "conftest.py") && !t.has(requirementFiles...) {
		return nil
	}
	return &candidate{Stack: pytest(t, onPath), sources: t.count(".py"), incidental: !slices.ContainsFunc(t.own, isPytestFile)}
}

func pytest(t *tree, onPath func(string) bool) Stack {
	// PYTHONPATH comes before an editable install of another checkout. Bytecode is trusted by size
	// and second of change, which two commits checked out in quick succession can share.
	environment := `PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="$PWD"`
	srcLayout := slices.ContainsFunc(t.own, func(file string) bool { return strings.HasPrefix(file, "src/") && path.Ext(file) == ".py" })
	if srcLayout && !t.has("src/__init__.py") {
		environment = `PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="$PWD/src:$PWD"`
	}
	setup, program := pythonEnvironment(t, onPath)
	return Stack{
		Name:   "python",
		Run:    environment + " " + program + " --continue-on-collection-errors --maxfail=0 --junitxml={report}",
		Report: testreport.JUnit,
		Paths:  []string{"**/{test,tests}/**", "**/{test_*,*_test,conftest}.py"},
		Setup:  setup,
	}
}

func isPytestFile(file string) bool {
	name := path.Base(file)
	return path.Ext(name) == ".py" && (strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py"))
}

func pythonMissed(t *tree, file string, ran *executed) bool {
	name := path.Base(file)
	if !isPytestFile(file) && name != "tests.py" && (!under(file, "test", "tests") || pythonHelper().MatchString(name)) {
		return false
	}
	// Reports name a module from pytest's root folder, which may lie below the project's.
	module := strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")
	for more := true; more; _, module, more = strings.Cut(module, ".") {
		if ran.wholes[module] || ran.groups[module] {
			return false
		}
	}
	content := docString().ReplaceAllString(t.read(file), "")
	if !isPytestFile(file) && !strings.Contains(content, "assert") {
		return false
	}
	return ran.noneOf(captures(pythonTest(), content))
}

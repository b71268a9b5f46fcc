// Package python describes pytest, and the ways to install what it needs.
package python

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// Stack is Python's.
var Stack = kit.Stack{
	Name: "python", Title: "Python", Sources: []string{".py"},
	Detect: detect,
	Missed: missed,

	NoTestsExit:  5,
	NotInstalled: []string{"No module named pytest"},
	Failures:     failures,
	Narrow:       narrow,

	TestScripts: []string{".py"},
	TestHelpers: []string{"conftest", "__init__"},

	Manifests: kit.Patterns{
		Names: []string{
			"pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "constraints*.txt", "Pipfile",
			"Pipfile.lock", "poetry.lock", "uv.lock", "uv.toml", "pdm.lock", "environment.yml",
		},
		Paths: []string{"**/requirements/*.txt"},
	},
	Settings: kit.Patterns{
		Names: []string{
			"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "noxfile.py", "behave.ini",
			"sitecustomize.py", "usercustomize.py", "pytest.py", "*.pth", "ruff.toml", ".ruff.toml", "mypy.ini",
			".flake8", ".coveragerc",
		},
		Paths: []string{"pytest"},
	},
	LoadedAnywhere: []string{"conftest.py"},
	RootFiles:      []string{"pyproject.toml", "requirements.txt"},
	PackageFile: &kit.PackageFile{Name: "pyproject.toml", Table: "project", Descriptive: []string{
		"description", "keywords", "urls", "authors", "maintainers", "classifiers",
	}},

	Folders: kit.Folders{
		Junk:      []string{"__pycache__", ".pytest_cache", ".venv"},
		Installed: []string{".venv"},
		Volatile:  []string{"__pycache__"},
	},
	Stores:    stores,
	Startup:   &startupHook,
	Toolchain: []string{"~/.local/lib/python*/site-packages", "$VIRTUAL_ENV/lib/*/site-packages"},
	Programs: kit.Programs{
		Downloaders: []string{"python3", "python", "uv"},
		Checkers: []string{
			"pytest", "py.test", "tox", "nox", "mypy", "pyright", "flake8", "pylint", "ruff", "behave",
		},
		Launchers:     []string{"python", "python3", "uv", "uvx", "poetry", "pipenv", "pdm", "hatch", "black"},
		NeedArguments: []string{"python", "python3"},
		TakePath:      []string{"python", "python3", "pytest"},
	},
}

var (
	// pythonTest also matches a fixture's name, without capturing it.
	pythonTest   = kit.Pattern(`(?m)^\s*@[\w.]*fixture\b.*\s+(?:async\s+)?def|^\s*(?:async\s+)?def\s+(test\w*)\s*\(`)
	pythonHelper = kit.Pattern(`conftest|__init__|util|helper|base|common|fixture|mixin|factor|support`)
	docString    = kit.Pattern(`(?s)""".*?"""|'''.*?'''`)
)

func detect(p *kit.Project, onPath kit.OnPath) (kit.Suite, kit.Confidence) {
	hasManifest := p.Has("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "conftest.py") ||
		p.Has(requirementFiles...)
	hasTests := slices.ContainsFunc(p.Own, isPytestFile)
	return pytest(p, onPath), kit.ConfidenceOf(hasManifest, hasTests)
}

func pytest(p *kit.Project, onPath kit.OnPath) kit.Suite {
	// PYTHONPATH comes before an editable install of another checkout. Bytecode is trusted by size
	// and second of change, which two commits checked out in quick succession can share.
	environment := `PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="$PWD"`
	srcLayout := slices.ContainsFunc(p.Own, func(file string) bool {
		return strings.HasPrefix(file, "src/") && path.Ext(file) == ".py"
	})
	if srcLayout && !p.Has("src/__init__.py") {
		environment = `PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="$PWD/src:$PWD"`
	}
	setup, program := pythonEnvironment(p, onPath)
	return kit.Suite{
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

func missed(p *kit.Project, file string, ran *kit.Executed) bool {
	name := path.Base(file)
	amongTests := kit.Under(file, "test", "tests") && !pythonHelper().MatchString(name)
	mayHoldTests := isPytestFile(file) || name == "tests.py" || amongTests
	if !mayHoldTests || ran.HasFile(file) {
		return false
	}
	// Reports name a module from pytest's root folder, which may lie below the project's.
	module := strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")
	for more := true; more; _, module, more = strings.Cut(module, ".") {
		if ran.HasWhole(module) || ran.HasGroup(module) {
			return false
		}
	}
	content := docString().ReplaceAllString(p.Read(file), "")
	if !isPytestFile(file) && !strings.Contains(content, "assert") {
		return false
	}
	return ran.HasNoneOf(kit.Captures(pythonTest(), content))
}

package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
)

var (
	requirementFiles = []string{
		"requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt",
		"requirements-test.txt", "requirements_test.txt", "test-requirements.txt",
		"requirements/base.txt", "requirements/dev.txt", "requirements/test.txt", "tests/requirements.txt",
	}

	pytestItself = kit.Pattern(`^pytest\s*(?:[<>=~!;#\[].*)?$`)
	setupExtra   = kit.Pattern(`(?s)extras_require.*?\b(tests?|testing|dev)["']?\s*[:=]`)
)

type pyproject struct {
	BuildSystem *struct{} `toml:"build-system"`
	Project     struct {
		Dependencies []string                     `toml:"dependencies"`
		Dynamic      []string                     `toml:"dynamic"`
		Extras       map[string][]string          `toml:"optional-dependencies"`
		Scripts      map[string]string            `toml:"scripts"`
		EntryPoints  map[string]map[string]string `toml:"entry-points"`
	} `toml:"project"`
	Groups map[string][]groupEntry `toml:"dependency-groups"`
	Tool   struct {
		Poetry *struct{} `toml:"poetry"`
	} `toml:"tool"`
}

// groupEntry is a requirement, or empty for a table that includes another group.
type groupEntry struct{ requirement string }

func (e *groupEntry) UnmarshalText(text []byte) error {
	e.requirement = string(text)
	return nil
}

// testExtra and testGroup return the name and requirements of what the tests need, if declared.
func (p *pyproject) testExtra() (string, []string) { return forTests(p.Project.Extras) }

func (p *pyproject) testGroup() (string, []string) {
	groups := map[string][]string{}
	for name, entries := range p.Groups {
		for _, entry := range entries {
			if entry.requirement != "" {
				groups[name] = append(groups[name], entry.requirement)
			}
		}
	}
	return forTests(groups)
}

func forTests(sets map[string][]string) (name string, requirements []string) {
	for _, name := range slices.Concat([]string{"test", "tests", "testing", "dev"}, slices.Sorted(maps.Keys(sets))) {
		if strings.HasPrefix(name, "test") && sets[name] != nil ||
			slices.ContainsFunc(sets[name], func(r string) bool { return strings.HasPrefix(r, "pytest") }) {
			return name, sets[name]
		}
	}
	return "", nil
}

const (
	venvPytest = ".venv/bin/python -m pytest"
	venvPip    = ".venv/bin/python -m pip install --quiet"
)

// pythonEnvironment returns the command that installs dependencies and the one that starts pytest.
func pythonEnvironment(p *kit.Project, onPath kit.OnPath) (setup, program string) {
	var manifest pyproject
	_ = toml.Unmarshal([]byte(p.Read("pyproject.toml")), &manifest) // the installer explains a broken one better
	extra, _ := manifest.testExtra()
	const lockedPytest = `name = "pytest"`

	switch {
	case p.Has("uv.lock") && onPath("uv"):
		flags := " --frozen"
		if extra != "" {
			flags += " --extra " + shell.Quote(extra)
		}
		if group, _ := manifest.testGroup(); group != "" && group != "dev" {
			flags += " --group " + shell.Quote(group)
		}
		if !strings.Contains(p.Read("uv.lock"), lockedPytest) {
			return "uv sync" + flags, "uv run --no-sync --with pytest python -m pytest"
		}
		return "uv sync" + flags, "uv run --no-sync python -m pytest"

	case p.Has("poetry.lock") && onPath("poetry"):
		// Poetry would install into the user's environment if one is active.
		setup = "env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction"
		if extra != "" {
			setup += " --extras " + shell.Quote(extra)
		}
		if !strings.Contains(p.Read("poetry.lock"), lockedPytest) {
			setup += " && " + venvPip + " pytest"
		}
		return setup, venvPytest
	}

	args := pipArguments(p, &manifest, onPath)
	if args == nil && onPath("pytest") {
		return "", "pytest"
	}
	interpreter := "python3"
	if !onPath("python3") && onPath("python") {
		interpreter = "python"
	}
	// Before Python 3.13 an environment does not hide itself from git.
	setup = interpreter + " -m venv .venv && echo '*' > .venv/.gitignore && " + venvPip
	return strings.Join(slices.Concat([]string{setup}, args, []string{"pytest"}), " "), venvPytest
}

// pipArguments returns nil if the project needs nothing beyond pytest.
func pipArguments(p *kit.Project, manifest *pyproject, onPath kit.OnPath) []string {
	var args []string
	for _, file := range requirementFiles {
		if slices.ContainsFunc(strings.Split(p.Read(file), "\n"), isDependency) {
			args = append(args, "-r", file)
		}
	}

	extra, forExtra := manifest.testExtra()
	_, listed := manifest.testGroup()
	declared := slices.Concat(manifest.Project.Dependencies, forExtra)
	legacy := p.Read("setup.py") + p.Read("setup.cfg")
	if names := kit.Captures(setupExtra(), legacy); extra == "" && names != nil {
		extra = names[0]
	}
	switch {
	case manifest.BuildSystem == nil && !p.Has("setup.py"):
		listed = append(declared, listed...) // an application, which pip may be unable to build
	case slices.ContainsFunc(declared, isDependency), slices.Contains(manifest.Project.Dynamic, "dependencies"),
		manifest.Tool.Poetry != nil, mustBeInstalled(p, manifest, onPath),
		strings.Contains(legacy, "install_requires"), strings.Contains(legacy, "extras_require"):
		target := "."
		if extra != "" {
			target = shell.Quote(".[" + extra + "]")
		}
		args = append(args, "-e", target)
	}
	for _, requirement := range listed {
		if isDependency(requirement) {
			args = append(args, shell.Quote(requirement))
		}
	}
	return args
}

func isDependency(requirement string) bool {
	requirement = strings.TrimSpace(requirement)
	return requirement != "" && requirement[0] != '#' && !pytestItself().MatchString(requirement)
}

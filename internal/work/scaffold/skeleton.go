package scaffold

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/base/shell"
	"sluice/internal/base/stack/golang"
	"sluice/internal/base/testreport"
)

// skeleton is a stack's first code, with its scenario runner. Without a Folder there is none.
type skeleton struct {
	Folder string
	// Code and Test are the files of the sample requirement.
	Code, Test string
	// ByHand holds the commands with which a person installs and tests, and Ignored the lines for .gitignore.
	ByHand, Ignored []string

	needs    []string // programs
	lock     string   // the first install, which writes locks
	locks    []string
	values   map[string]string
	settings config.Settings
	next     string
}

const (
	venv       = "python3 -m venv .venv"
	pipInstall = ".venv/bin/python -m pip install --quiet -r requirements.txt"
	npmQuietly = " --ignore-scripts --no-audit --no-fund"
)

var skeletons = map[string]skeleton{
	"go": {
		Code: "internal/health/health.go", Test: "tests/health_test.go", ByHand: []string{"go test ./..."},
		needs: []string{"go"}, lock: "GOWORK=off go mod tidy", locks: []string{"go.mod", "go.sum"},
		values: map[string]string{"STACK": "Go", "TESTING": "go test and godog"},
		settings: config.Settings{
			Test: config.Suite{
				Run: "go test -json -count=1 ./...", Report: golang.JSON,
				Paths: []string{"tests/**", "**/*_test.go", "**/testdata/**"},
			},
			Workspace: config.Workspace{Setup: "go mod download"},
		},
	},
	"python": {
		Code: "src/app/health.py", Test: "tests/test_health.py",
		Ignored: []string{".venv/", "__pycache__/", ".pytest_cache/"},
		ByHand: []string{
			venv, ".venv/bin/python -m pip install -r requirements.txt -c constraints.txt",
			".venv/bin/python -m pytest",
		},
		needs:  []string{"python3"},
		lock:   venv + " && " + pipInstall + " && .venv/bin/python -m pip freeze >constraints.txt",
		locks:  []string{"constraints.txt"},
		values: map[string]string{"STACK": "Python", "TESTING": "pytest and pytest-bdd"},
		settings: config.Settings{
			Test: config.Suite{
				Run: "PYTHONDONTWRITEBYTECODE=1 .venv/bin/python -m pytest --continue-on-collection-errors " +
					"--junitxml={report}",
				Report: testreport.JUnit, Paths: []string{"tests/**"},
			},
			Workspace: config.Workspace{Setup: venv + " && " + pipInstall + " -c constraints.txt"},
		},
	},
	"typescript": {
		Code: "src/health.ts", Test: "tests/steps/core/health.ts", ByHand: []string{"npm ci", "npm test"},
		Ignored: []string{"node_modules/"},
		// Without the registry's address, the lock file serves behind any mirror.
		needs: []string{"node", "npm"},
		lock: "npm install --package-lock --include=dev --engine-strict --omit-lockfile-registry-resolved" +
			npmQuietly, locks: []string{"package-lock.json"},
		values: map[string]string{"STACK": "TypeScript on Node.js", "TESTING": "node:test and cucumber-js"},
		settings: config.Settings{
			Test: config.Suite{
				Run: `node --test --test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit ` +
					`--test-reporter-destination={report} "tests/**/*.test.ts"`,
				Report: testreport.JUnit, Paths: []string{"tests/**"},
			},
			Checks:    map[string]string{"types": "node_modules/.bin/tsc"},
			Workspace: config.Workspace{Setup: "npm ci --include=dev --no-audit --no-fund"},
		},
	},
}

func skeletonFor(request Request) (skeleton, error) {
	name := strings.ToLower(request.Stack)
	kit, known := skeletons[name]
	switch {
	case name == "":
		return skeleton{
			next: "give docs/bootstrap-prompt.md to your coding agent, commit its work, and run `sluice init`",
		}, nil
	case !known:
		return kit, finding.Usage("usage", fmt.Sprintf("there is no skeleton for %q", request.Stack),
			"use go, python or typescript; or leave --stack out, and the bootstrap step sets up any stack")
	case request.NoSample:
		return kit, finding.Usage("usage",
			"--stack and --no-sample-req cannot go together, as the skeleton's one test is the sample requirement's",
			"leave one of them out")
	}
	kit.Folder, kit.next = name, "add requirements with `sluice req add` or `sluice specops add`, commit them, "+
		"and run `sluice run`"
	// A pack may replace AI_RULES.md, and builders must still learn how scenarios get their steps.
	kit.settings.PromptPrefix = "Read tests/README.md first: it says how a scenario gets its steps in this project."
	return kit, nil
}

// install makes the first install in a scratch folder, runs the tests there, and puts the lock files
// among the files.
func (s skeleton) install(ctx context.Context, files map[string][]byte) error {
	for _, program := range append([]string{"sh"}, s.needs...) {
		if proc.Find(program) == "" {
			return finding.Usage("command_not_found", "--stack "+s.Folder+" needs "+program+", which is not on PATH",
				"install it, or leave --stack out")
		}
	}
	scratch, err := os.MkdirTemp("", "sluice-new-")
	if err != nil {
		return fmt.Errorf("make a folder to try the skeleton in: %w", err)
	}
	defer os.RemoveAll(scratch)
	if _, err := writeNew(scratch, files); err != nil {
		return err
	}
	for _, command := range []string{s.lock, s.settings.Test.Run} {
		argv, env, err := shell.Shell("exec 2>&1; "+command, shell.Values{"report": {filepath.Join(scratch, "report")}})
		if err != nil {
			return fmt.Errorf("read the command %q: %w", command, err)
		}
		if said, err := (proc.Cmd{
			Argv: argv, Dir: scratch, Env: append(git.Environ(), env...),
		}).Output(ctx); err != nil {
			return finding.New("install_failed", fmt.Sprintf("nothing was written, as `%s` failed (%v): %s", command,
				err, finding.Tail(string(said), 1200)),
				"check the toolchain's version and that its registry can be reached; or leave --stack out")
		}
	}
	for _, name := range s.locks {
		files[name], err = document.Folder(scratch).ReadFile(name)
		if err != nil {
			return fmt.Errorf("take the lock file that `%s` writes: %w", s.lock, err)
		}
	}
	return nil
}

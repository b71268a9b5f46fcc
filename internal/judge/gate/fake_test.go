package gate

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sluice/internal/base/testreport"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
	"sluice/internal/testkit/gittest"
)

// fakeRunner answers commands from the files of their commit, and starts no process.
//
// The program is the words in the files "code", "cart.js" and "cart.go". Each line of a file in tests/ is a test: its
// name, and the words that it needs in the program. The command "run-tests" runs them, in a second. Any other
// command fails if the file "findings" has lines, which are then what it finds.
type fakeRunner struct {
	job.Runner
	project *project.Project

	mu   sync.Mutex
	jobs []job.Job
}

func (f *fakeRunner) Submit(_ context.Context, work job.Job, _ func()) (job.Result, error) {
	f.mu.Lock()
	f.jobs = append(f.jobs, work)
	f.mu.Unlock()
	view, err := f.project.At(work.Commit)
	if err != nil {
		return job.Result{}, err
	}
	lines := func(file string) []string {
		content, _ := view.Files.ReadFile(file)
		return strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
	}
	if !strings.HasPrefix(work.Command.Line, "run-tests") {
		findings := lines("findings")
		return job.Result{Exit: min(len(findings), 1), Found: proof.Debt{Findings: findings}}, nil
	}
	testFiles := work.Command.Values["files"]
	if testFiles == nil {
		testFiles, _ = view.Files.List("tests")
	}
	var tests []string
	for _, file := range testFiles {
		tests = append(tests, lines(file)...)
	}
	program := strings.Fields(strings.Join(slices.Concat(lines("code"), lines("cart.js"), lines("cart.go")), " "))
	result := runFakeTests(work.Command, program, tests)
	result.Took = time.Second
	return result, nil
}

// runFakeTests gives some words in the program a meaning: "hang" and "crash" do so, "racy" fails
// each test on the first run, and "no-X" skips the tests that need X. Without a word that a test needs as "@word",
// nothing builds. A test fails by an assertion, unless its name starts with "crashes".
func runFakeTests(command *job.Command, program, tests []string) job.Result {
	if slices.Contains(program, "hang") {
		return job.Result{Class: job.TimedOut, Message: "timed out"}
	}
	var result job.Result
	if slices.Contains(program, "crash") {
		result.Exit = 2
	}
	lacks := func(word string) bool { return !slices.Contains(program, strings.TrimPrefix(word, "@")) }
	for _, test := range tests {
		name, needs, _ := strings.Cut(test, " ")
		words := strings.Fields(needs)
		ran := testreport.Case{Name: name, Outcome: testreport.Passed}
		switch {
		case slices.ContainsFunc(words, func(word string) bool { return word[0] == '@' && lacks(word) }):
			unbuilt := testreport.Case{Name: "build", Outcome: testreport.Failed, Whole: true}
			return job.Result{Exit: 1, Tests: []testreport.Case{unbuilt}}
		case slices.Contains(program, "no-"+needs):
			ran.Outcome = testreport.Skipped
		case slices.ContainsFunc(words, lacks), slices.Contains(program, "racy") && command.Rerun == "":
			ran.Outcome, ran.Cause, result.Exit = testreport.Failed, testreport.Assertion, 1
			if strings.HasPrefix(name, "crashes") {
				ran.Cause = testreport.Crash
			}
		}
		if command.Report != "" {
			result.Tests = append(result.Tests, ran)
		}
	}
	result.Tests = testreport.Merge(result.Tests)
	return result
}

// files maps paths to their content.
type files map[string]string

// removed as a file's content deletes it, and linkTo before a path makes it a link.
const (
	removed = "(removed)"
	linkTo  = "-> "
)

// Settings for the fake runner.
const (
	exitCode   = "[test]\nrun = 'run-tests'\npaths = ['tests/**']\n"
	withReport = exitCode + "report = 'go-json'\n"
	withFocus  = withReport + "focus = 'run-tests {files}'\n"
)

// change is a change to a project that has one passing test, and what a rule should say to it.
type change struct {
	// settings default to withReport.
	settings   string
	base, head files
	// request is for the merge gate and a feature, unless it says otherwise.
	request Request
	// hook is the name of a git hook to install.
	hook string

	// want holds the start of each failure, as "part: message", after "stuck " if it is.
	want []string
	// noted, if set, says whether the report is right.
	noted func(*proof.Report) bool
}

// prepare commits the change in a new repository.
func (c change) prepare(t *testing.T) (*Judge, Request, *fakeRunner) {
	t.Helper()
	repo := gittest.New(t)
	base := files{"sluice.toml": cmp.Or(c.settings, withReport), "code": "add", "tests/old_test.txt": "adds add"}
	maps.Copy(base, c.base)
	request := c.request
	request.Kind, request.Type = cmp.Or(request.Kind, Merge), cmp.Or(request.Type, spec.Feature)
	write(t, repo.Top, base)
	request.Base = repo.Save(nil)
	write(t, repo.Top, c.head)
	request.Head = repo.Save(nil)
	if c.hook != "" {
		hooks := filepath.Join(repo.Top, ".git", "hooks")
		must(t, os.MkdirAll(hooks, 0o755))
		must(t, os.WriteFile(filepath.Join(hooks, c.hook), []byte("#!/bin/sh\n"), 0o755))
	}
	p, err := project.Open(t.Context(), repo.Top)
	must(t, err)
	t.Cleanup(p.Close)
	request.Settings, err = p.SettingsAt(request.Base)
	must(t, err)
	runner := &fakeRunner{project: p}
	return NewJudge(p, runner), request, runner
}

func write(t *testing.T, root string, all files) {
	t.Helper()
	for name, content := range all {
		file := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		target, isLink := strings.CutPrefix(content, linkTo)
		switch {
		case content == removed:
			must(t, os.RemoveAll(file))
		case isLink:
			if os.Symlink(target, file) != nil {
				t.Skip("this system makes no links")
			}
		default:
			must(t, os.WriteFile(file, []byte(content+"\n"), 0o644))
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// testRule checks one rule, alone, on each of some changes.
func testRule(t *testing.T, rule Rule, changes map[string]change) {
	t.Helper()
	for name, c := range changes {
		t.Run(name, func(t *testing.T) {
			judge, request, _ := c.prepare(t)
			e, err := judge.evidenceForCode(request)
			must(t, err)
			e.report.Failures, err = rule(t.Context(), e)
			must(t, err)
			c.expect(t, e.report)
		})
	}
}

func (c change) expect(t *testing.T, report *proof.Report) {
	t.Helper()
	var got []string
	for _, failure := range report.Failures {
		text := string(failure.Rule) + ": " + failure.Message
		if failure.Stuck {
			text = "stuck " + text
		}
		got = append(got, text)
	}
	if !slices.EqualFunc(got, c.want, strings.HasPrefix) {
		t.Errorf("the failures are %q, want %q", got, c.want)
	}
	if c.noted != nil && !c.noted(report) {
		t.Errorf("the report is %+v", *report)
	}
}

func fails(failures ...string) []string { return failures }

func waiving(name string) Request { return Request{Asked: []proof.Waiver{{Name: name, Reason: "why"}}} }

func gained(tests ...string) func(*proof.Report) bool {
	return func(r *proof.Report) bool { return slices.Equal(r.Gained, tests) }
}

// feature is a sound change: new code, and a new test that needs it.
var feature = files{"code": "add sub", "tests/new_test.txt": "subtracts sub"}

package gate

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"sluice/internal/config"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/proc"
	"sluice/internal/risk"
	"sluice/internal/testreport"
)

// suite is one test command in one trial.
type suite struct {
	*trial
	config.Suite
	values proc.Values

	head  run
	added []testreport.Case // pass on the head and not on the base
	gains gains
}

// run is a suite's result on one commit.
type run struct {
	job.Result
	files    []string // what it was focused on; none for the whole suite
	outcomes map[string]testreport.Outcome
}

func (s *suite) run(ctx context.Context, on string, commit git.ID, files []string, rerun bool) (run, error) {
	key, command := s.command(files)
	command.Rerun = rerun
	result, err := s.submit(ctx, key, on, commit, command, nil)
	r := run{Result: result, files: files, outcomes: make(map[string]testreport.Outcome, len(result.Tests))}
	for _, c := range result.Tests {
		r.outcomes[c.ID()] = c.Outcome
	}
	return r, err
}

func (s *suite) command(files []string) (key string, command job.Command) {
	command = job.Command{Line: s.Run, Values: s.values, Report: s.Report, ReportFiles: s.ReportFiles, Alone: s.Alone}
	if len(files) == 0 {
		return s.Key() + ".run", command
	}
	command.Line, command.Values = s.Focus, proc.Values{"files": asOperands(files)}
	maps.Copy(command.Values, s.values)
	return s.Key() + ".focus", command
}

func (s *suite) base(ctx context.Context) (run, error) { return s.run(ctx, onBase, s.Base, nil, false) }

// label names a test in reports, and apart from its namesakes in other suites.
func (s *suite) label(c testreport.Case) string {
	if s.Name == "" {
		return c.ID()
	}
	return s.Name + ": " + c.ID()
}

// title names the suite in messages.
func (s *suite) title() string {
	if s.Name == "" {
		return "the test command"
	}
	return "the suite " + s.Name
}

func (r run) passed(c testreport.Case) bool { return r.outcomes[c.ID()] == testreport.Passed }

func (r run) failed(c testreport.Case) bool { return r.outcomes[c.ID()] == testreport.Failed }

func (r run) where(wanted func(testreport.Case) bool) []testreport.Case {
	var cases []testreport.Case
	for _, c := range r.Tests {
		if wanted(c) {
			cases = append(cases, c)
		}
	}
	return cases
}

// unexplained reports whether the command failed in a way that its report does not show, such as
// a crash or a coverage threshold.
func (r run) unexplained() bool { return !r.Green() && !slices.ContainsFunc(r.Tests, r.failed) }

// focusOn returns the suite's changed test files to run alone, or nil if the suite must run
// whole: a changed helper or fixture can bear on any test.
func (s *suite) focusOn(wanted func(changedFile) bool) []string {
	if s.Focus == "" || s.Kind != Merge {
		return nil
	}
	var files []string
	for _, file := range s.changed.files {
		if !file.inlineTests && !risk.InSuite(s.Suite, file.name) {
			continue
		}
		if file.inlineTests || !s.standsAlone(file.name) {
			return nil
		}
		if wanted(file) {
			files = append(files, file.name)
		}
	}
	return files
}

// standsAlone reports whether a file is a test and not something that tests use. In a project
// that names no test by the usual conventions, any script but the usual helpers is one.
func (s *suite) standsAlone(file string) bool {
	if risk.NamedAsTest(file) {
		return !risk.Match([]string{"**/__snapshots__", "**/testdata", "**/fixtures"}, file)
	}
	helper := slices.ContainsFunc([]string{"help", "util", "fixture", "data", "support", "setup", "common", "lib", "conftest", "__init__", "mock"},
		func(word string) bool { return strings.Contains(strings.ToLower(file), word) })
	script := slices.Contains([]string{".sh", ".bats", ".t", ".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".rs"}, path.Ext(file))
	return script && !helper && !slices.ContainsFunc(s.baseTests(), risk.NamedAsTest)
}

// baseTests returns the suite's test files on the base.
func (s *suite) baseTests() []string {
	view, err := s.project.At(s.Base)
	if err != nil {
		return nil // the base was read a moment ago
	}
	return view.TestFiles(s.Suite)
}

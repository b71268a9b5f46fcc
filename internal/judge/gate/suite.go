package gate

import (
	"cmp"
	"context"
	"maps"

	"sluice/internal/base/config"
	"sluice/internal/base/risk"
	"sluice/internal/base/shell"
	"sluice/internal/base/testreport"
	"sluice/internal/run/job"
)

// Suite is one test command in one gate.
type Suite struct {
	settings config.Suite
	values   shell.Values
	evidence *Evidence
}

// Run runs some of the suite's tests on a tree, unless this gate has done so already.
func (s *Suite) Run(ctx context.Context, tree Tree, selection Selection) (Run, error) {
	return s.execute(ctx, tree, s.command(selection))
}

// rerun is a further Run, whose result may differ. It too happens at most once for each name that it is given.
func (s *Suite) rerun(ctx context.Context, tree Tree, selection Selection, name string) (Run, error) {
	command := s.command(selection)
	command.Rerun = name
	return s.execute(ctx, tree, command)
}

// OnBase runs the whole suite on the base.
func (s *Suite) OnBase(ctx context.Context) (Run, error) {
	return s.Run(ctx, s.evidence.BaseTree(), wholeSuite)
}

// OnHead runs some tests on the head, and excuses those that prove flaky.
func (s *Suite) OnHead(ctx context.Context, selection Selection) (Run, error) {
	base, err := s.OnBase(ctx)
	if err != nil {
		return Run{}, err
	}
	return s.RunExcusingFlakes(ctx, s.evidence.HeadTree(), selection, base)
}

// selectedOnBase tells which tests a selection holds on the base. An exit code names none, so
// there the whole run serves.
func (s *Suite) selectedOnBase(ctx context.Context, selection Selection) (Run, error) {
	whole, err := s.OnBase(ctx)
	if err != nil || whole.Tests.AreUnnamed() {
		return whole, err
	}
	return s.Run(ctx, s.evidence.BaseTree(), selection)
}

func (s *Suite) command(selection Selection) Command {
	command := Command{Key: s.settings.Key() + ".run", Command: job.Command{
		Line: s.settings.Run, Values: s.values,
		Report: s.settings.Report, ReportFiles: s.settings.ReportFiles, Alone: s.settings.Alone,
	}}
	if len(selection.Files) == 0 {
		command.Line = cmp.Or(selection.line, command.Line)
		return command
	}
	command.Key = s.settings.Key() + ".focus"
	command.Line = s.settings.Focus
	command.Values = shell.Values{"files": asOperands(selection.Files)}
	maps.Copy(command.Values, s.values)
	return command
}

func (s *Suite) execute(ctx context.Context, tree Tree, command Command) (Run, error) {
	result, err := s.evidence.Execute(ctx, tree, command)
	if err != nil {
		return Run{}, err
	}
	if s.settings.Report == "" {
		return newRun(result, Tests{s.asOneTest(result)}), nil
	}
	return newRun(result, s.reported(result)), nil
}

// reported returns the tests that a result's report names.
func (s *Suite) reported(result job.Result) Tests {
	prefix := ""
	if s.settings.Name != "" {
		prefix = s.settings.Name + ": "
	}
	tests := make(Tests, len(result.Tests))
	for i, c := range result.Tests {
		tests[i] = Test{Case: c, Label: prefix + c.ID()}
	}
	return tests
}

// asOneTest returns the one test of a suite that has only an exit code.
func (s *Suite) asOneTest(result job.Result) Test {
	outcome := testreport.Failed
	if result.Green() {
		outcome = testreport.Passed
	}
	return Test{Case: testreport.Case{Name: s.Title(), Outcome: outcome}, Label: s.Title(), IsSuite: true}
}

// Title names the suite in messages.
func (s *Suite) Title() string {
	if s.settings.Name == "" {
		return "the test command"
	}
	return "the suite " + s.settings.Name
}

// Holds reports whether a file is one of the suite's tests or fixtures.
func (s *Suite) Holds(file string) bool { return risk.InSuite(s.settings, file) }

// FilesOnBase returns the suite's tests and fixtures on the base.
func (s *Suite) FilesOnBase() []string {
	view, err := s.evidence.Project.At(s.evidence.Base)
	if err != nil {
		return nil // the base was read a moment ago
	}
	return view.TestFiles(s.settings)
}

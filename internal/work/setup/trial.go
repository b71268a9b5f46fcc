package setup

import (
	"context"
	"fmt"
	"os"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/stack"
	"sluice/internal/base/testreport"
	"sluice/internal/judge/gate"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// try runs each suite once in a clean room, as a gate would, and notes what a proof would not see.
func (o *Outcome) try(
	ctx context.Context, p *project.Project, commit git.ID, settings *config.Settings, files []string,
) error {
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	judge := gate.NewJudge(p, runner)
	var cases []testreport.Case
	allReport := true
	for _, suite := range settings.AllSuites() {
		if config.PerTask(suite.Run) { // it can only run for a requirement
			allReport = false
			continue
		}
		result, err := judge.Survey(ctx, commit, settings, suite)
		if err != nil {
			return err
		}
		cases, allReport = append(cases, result.Tests...), allReport && suite.Report != ""
		o.describe(settings, suite, result.Result)
		if result.Unfit != nil {
			o.Findings = append(o.Findings, finding.From(result.Unfit)...)
		} else if err := result.Accept(commit); err != nil {
			return err
		}
	}
	if !allReport {
		return nil
	}
	for _, file := range stack.Unexecuted(os.DirFS(p.Root), files, cases) {
		const message = "the test command does not run this file, so it proves nothing"
		fix := "widen the command in " + config.FileName + ", or add a [suites.NAME] for it"
		o.Findings = append(o.Findings, finding.Warn("test_not_run", message, fix).At(file, 0))
	}
	return nil
}

func (o *Outcome) describe(settings *config.Settings, suite config.Suite, result job.Result) {
	warn := func(code, message, fix string) {
		o.Findings = append(o.Findings, settings.Warn(suite.Key()+".run", code, message, fix))
	}
	counts := map[testreport.Outcome]int{}
	var failing []string
	for _, c := range result.Tests {
		counts[c.Outcome]++
		if c.Outcome == testreport.Failed {
			failing = append(failing, c.ID())
		}
	}
	how := result.Outcome()
	if suite.Report != "" && result.Class == "" {
		how = fmt.Sprintf("%d passed, %d failed, %d skipped",
			counts[testreport.Passed], counts[testreport.Failed], counts[testreport.Skipped])
	}
	o.Trials = append(o.Trials, fmt.Sprintf("[%s] %s", suite.Key(), how))
	if suite.Report == "" {
		o.Findings = append(o.Findings, uncounted(settings, suite))
	}
	switch {
	case len(failing) > 0:
		warn("tests_fail", "already failing: "+finding.Line(finding.Some(failing, 5), 400),
			"changes are held only to the tests that pass, so mend these when you can")
	case !result.Green() && (suite.Report == "" || !stack.MeansNoTests(result.Exit)):
		said := finding.Line(finding.Tail(result.Text, 300), 320)
		warn("tests_fail", fmt.Sprintf("the command %s on a clean checkout: %s", result.Outcome(), said),
			"make it pass; if it needs installed dependencies or ignored files, set setup or copy under [workspace]")
	}
}

func uncounted(settings *config.Settings, suite config.Suite) finding.Finding {
	const message = "this command has no report, so only its exit code counts, and a test that it skips goes unnoticed"
	const fix = `have it write JUnit XML to {report}, and set report = "junit"`
	return settings.Warn(suite.Key()+".run", "tests_uncounted", message, fix)
}

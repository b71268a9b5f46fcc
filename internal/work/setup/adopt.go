package setup

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/judge/gate"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// Adoption is what adopt recorded.
type Adoption struct {
	// Debt holds the number of known findings of each failing check.
	Debt map[string]int `json:"debt"`
	// FailingTests holds the tests that were accepted as failing.
	FailingTests []string     `json:"failingTests,omitempty"`
	Written      bool         `json:"written"`
	Trials       []string     `json:"trials"`
	Findings     finding.List `json:"-"`
}

// Adopt records what the checks find on the last commit as debt, and commits that. The debt of a
// check that has one can only shrink. The tests are accepted as they are: what fails, skips or is gone.
func Adopt(ctx context.Context, p *project.Project) (Adoption, error) {
	a := Adoption{Debt: map[string]int{}}
	if err := p.NeedPerson("record debt"); err != nil {
		return a, err
	}
	target, view, settings, err := committed(ctx, p)
	if err != nil {
		return a, err
	}
	if err := needDebtCommitted(ctx, p); err != nil {
		return a, err
	}
	debts, err := proof.ReadDebt(view.Files)
	if err != nil {
		return a, err
	}
	before, _ := proof.EncodeDebt(debts) // an error shows again below
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	judge := gate.NewJudge(p, runner)
	for _, check := range settings.AllChecks(true) {
		if config.PerTask(check.Command) {
			continue
		}
		result, err := judge.Findings(ctx, target.Commit, settings, check)
		if err != nil {
			return a, err
		}
		a.record(debts.Checks, check, result, view)
	}
	surveys, err := a.surveyTests(ctx, judge, target.Commit, settings)
	if err != nil {
		return a, err
	}
	debts.FailingTests = a.FailingTests
	content, err := proof.EncodeDebt(debts)
	if err != nil {
		return a, err
	}
	if bytes.Equal(before, content) {
		return a, accept(surveys, target.Commit)
	}
	// The checks take a while, and the person may have gone on working.
	if err := needDebtCommitted(ctx, p); err != nil {
		return a, err
	}
	const message = "Record the checks' existing findings as debt\n"
	if err := commitFile(ctx, p, message, proof.DebtFile, string(content), true); err != nil {
		return a, err
	}
	a.Written = true
	return a, accept(surveys, target.Commit)
}

// surveyTests runs each suite, and notes the tests that fail.
func (a *Adoption) surveyTests(
	ctx context.Context, judge *gate.Judge, commit git.ID, settings *config.Settings,
) ([]gate.Surveyed, error) {
	var trial Outcome
	var surveys []gate.Surveyed
	for _, suite := range settings.AllSuites() {
		surveyed, err := judge.Survey(ctx, commit, settings, suite)
		if err != nil {
			return nil, err
		}
		trial.describe(settings, suite, surveyed.Result)
		surveys = append(surveys, surveyed)
		a.FailingTests = append(a.FailingTests, surveyed.Failing...)
	}
	slices.Sort(a.FailingTests)
	a.Trials = trial.Trials
	a.Findings = append(a.Findings, trial.Findings...)
	return surveys, nil
}

// accept has Sluice expect no more of the tests than they do now.
func accept(surveys []gate.Surveyed, commit git.ID) error {
	for _, surveyed := range surveys {
		if err := surveyed.Accept(commit); err != nil {
			return err
		}
	}
	return nil
}

// needDebtCommitted refuses unless the debt can be written anew and committed with nothing lost.
func needDebtCommitted(ctx context.Context, p *project.Project) error {
	unsaved, err := p.Repo.Unsaved(ctx, p.Repo.Top, p.InRepo(proof.DebtFile))
	if len(unsaved) > 0 {
		return finding.New("uncommitted_work", "this has uncommitted edits", "commit or undo them first").
			At(p.FromRepo(unsaved[0]), 0)
	}
	return cmp.Or(err, p.Repo.NeedIdle())
}

func (a *Adoption) record(debts map[string]proof.Debt, check config.Check, result job.Result, view *project.View) {
	known, indebted := debts[check.Name]
	fresh, excused := result.Found.Beyond(known, view.Files.Exists)
	refuse := func(message, fix string) {
		a.Findings = append(a.Findings, finding.New("not_debt", "the check "+check.Name+" "+message, fix))
	}
	switch {
	case result.Green():
		delete(debts, check.Name)
	case result.Class != "" || result.Found.Size() == 0:
		refuse(result.Outcome()+" and names nothing that could be recorded",
			"make it pass, or have it print its findings, as `! gofmt -l . | grep .` does")
	case indebted && !excused:
		some := finding.Line(finding.Some(fresh, 3), 400)
		refuse("finds more than its debt, which can only shrink: "+some, "mend what is new")
	default:
		debts[check.Name] = result.Found
	}
	debt, left := debts[check.Name]
	if left {
		a.Debt[check.Name] = debt.Size()
	}
	if debt.Lines > 0 {
		message := "the check " + check.Name + " names no files, so only the length of its output is held"
		const fix = "have it print file:line: message, so that an old finding cannot be swapped for a new one"
		a.Findings = append(a.Findings, finding.Warn("debt_by_count", message, fix))
	}
}

// committed returns the project as a run would see it.
func committed(ctx context.Context, p *project.Project) (project.Target, *project.View, *config.Settings, error) {
	target, err := p.Target(ctx, "")
	if err != nil {
		return target, nil, nil, err
	}
	view, err := p.At(target.Commit)
	if err != nil {
		return target, nil, nil, err
	}
	settings, err := view.Settings()
	if err == nil {
		err = settings.Runnable(false)
	}
	return target, view, settings, err
}

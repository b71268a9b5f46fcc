package gate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/shell"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
)

// loopChecksPass holds a change to the checks that run for every task.
func loopChecksPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	return checksPass(ctx, e, e.Settings.AllChecks(false))
}

// allChecksPass holds a change to the merge checks too.
func allChecksPass(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	return checksPass(ctx, e, e.Settings.AllChecks(true))
}

func checksPass(ctx context.Context, e *Evidence, checks []config.Check) ([]proof.Failure, error) {
	var rules []Rule
	for _, check := range checks {
		switch {
		case !config.PerTask(check.Command) && len(e.Settings.Protect.Hidden) > 0 && isMergeCheck(e, check):
			rules = append(rules, projectCheck(check).passesWithHiddenTests)
		case !config.PerTask(check.Command):
			rules = append(rules, projectCheck(check).passes)
		case len(e.Requirements) > 0:
			for _, values := range e.valuesFor(check.Command) {
				rules = append(rules, taskCheckPasses(check, values))
			}
		}
	}
	return together(rules...)(ctx, e)
}

func checkFailure(check config.Check, how string, head job.Result) proof.Failure {
	message := fmt.Sprintf("the check %s (`%s`) %s", check.Name, check.Command, how)
	return proof.Failure{Rule: proof.Checks, Message: message, Detail: head.Text}
}

// taskCheckPasses is the rule for a check that is about one requirement, so that the base excuses nothing.
func taskCheckPasses(check config.Check, values shell.Values) Rule {
	return func(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
		command := Command{Key: check.Key, Command: job.Command{Line: check.Command, Values: values}}
		head, err := e.Execute(ctx, e.HeadTree(), command)
		if err != nil || head.Green() {
			return nil, err
		}
		return []proof.Failure{checkFailure(check, head.Outcome(), head)}, nil
	}
}

// projectCheck is a check of the whole project, which may have a recorded debt.
type projectCheck config.Check

func (c projectCheck) command() Command {
	return Command{Key: c.Key, Command: job.Command{Line: c.Command, Findings: true}}
}

// passes holds when the check passes, or finds no more than its debt.
func (c projectCheck) passes(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
	head, err := e.Execute(ctx, e.HeadTree(), c.command())
	if err != nil {
		return nil, err
	}
	debt, hasDebt, err := c.recordedDebt(e)
	if err != nil {
		return nil, err
	}
	headFiles, err := e.Files(e.Head)
	if err != nil {
		return nil, err
	}
	beyondDebt, withinDebt := head.Found.Beyond(debt, headFiles.Exists)
	if hasDebt && (head.Green() || withinDebt && head.Class == "") {
		c.noteDebt(e, debt, head.Found)
		return nil, nil
	}
	if head.Green() {
		return nil, nil
	}

	// What the base finds too was not the builder's doing.
	base, err := e.Execute(ctx, e.BaseTree(), c.command())
	if err != nil {
		return nil, err
	}
	added, _ := head.Found.Beyond(base.Found, headFiles.Exists)
	isWorse := base.Green() || len(added) > 0 || head.Found.Lines > base.Found.Lines
	failure := checkFailure(config.Check(c), head.Outcome(), head)
	switch {
	case !hasDebt && base.Green():
	case !hasDebt:
		const fix = "make it pass on the main branch, or record what it finds there as debt with `sluice adopt`"
		failsOnBaseToo(&failure, fix)
	case isWorse:
		failure = checkFailure(config.Check(c), "finds more than its recorded debt", head)
		if len(added) > 0 {
			failure.Detail = "New:\n" + listFindings(added)
		}
	default:
		failsOnBaseToo(&failure, "mend on the main branch what it finds there beyond the recorded debt")
		failure.Detail = cmp.Or(listFindings(beyondDebt), head.Text)
	}
	return []proof.Failure{failure}, nil
}

func (c projectCheck) recordedDebt(e *Evidence) (debt proof.Debt, hasDebt bool, err error) {
	base, err := e.Files(e.Base)
	if err != nil {
		return proof.Debt{}, false, err
	}
	debts, err := proof.ReadDebt(base)
	debt, hasDebt = debts.Checks[c.Name]
	return debt, hasDebt, err
}

func (c projectCheck) noteDebt(e *Evidence, recorded, left proof.Debt) {
	paid := recorded.Size() - left.Size()
	e.Note(func(r *proof.Report) {
		if r.Debt == nil {
			r.Debt, r.Owing, r.Paid = map[string]proof.Debt{}, map[string]int{}, map[string]int{}
		}
		r.Debt[c.Name] = left
		if left.Size() > 0 {
			r.Owing[c.Name] = left.Size()
		}
		if paid > 0 {
			r.Paid[c.Name] = paid
		}
	})
}

// failsOnBaseToo marks a failure as one that another attempt cannot mend.
func failsOnBaseToo(failure *proof.Failure, fix string) {
	failure.Message += ", and fails without the change too"
	failure.Stuck = true
	failure.Fix = fix
}

func listFindings(findings []string) string { return finding.Head(strings.Join(findings, "\n"), 4000) }

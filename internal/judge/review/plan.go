package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/run/agent"
	"sluice/internal/run/agentcall"
	"sluice/internal/run/job"
	"sluice/internal/run/preflight"
	"sluice/internal/run/prompt"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
	"sluice/internal/state/source"
)

// PlanRequest names a plan to read, as a run would be given it.
type PlanRequest struct {
	Selection source.Selection
	Branch    string
	Overrides config.Overrides
}

// Plan has a reviewer read the selected plan for contradictions and for defects that it mandates. Findings that must
// be fixed are errors. The same plan is not read twice.
func Plan(ctx context.Context, p *project.Project, request PlanRequest) (finding.List, error) {
	target, err := p.Target(ctx, request.Branch)
	if err != nil {
		return nil, err
	}
	selected, err := source.SelectAt(p, target.Commit, request.Selection, request.Overrides)
	if err != nil {
		return nil, err
	}
	item := selected.Items[0]
	if len(item.Objective.Assignments) == 0 {
		return nil, nil
	}
	if err := preflight.Check(ctx, p, selected.View, selected.Settings, preflight.Here); err != nil {
		return nil, err
	}
	c, err := item.Draft()
	if err != nil {
		return nil, err
	}
	s := prompt.Subject{View: selected.View, Settings: selected.Settings, Change: c, Task: c.Closing()}
	given, err := prompt.PlanReview(s)
	if err != nil {
		return nil, err
	}
	result, err := callOnce(ctx, p, c, agentcall.NewForDraft(p, s, target, given))
	if err != nil {
		return nil, fmt.Errorf("have the plan reviewed: %w", err)
	}
	if gaveVerdict(result) {
		return planFindings(c.Plan.Path, agent.ReadVerdict(result.Text)), nil
	}
	if err := agentcall.SharedFault(ctx, p, s.Settings, result); err != nil {
		return nil, err
	}
	message := "the plan's reviewer gave no verdict: " + finding.Line(result.Message+" "+result.Text, 300)
	return nil, finding.New("no_verdict", message, "run the command again")
}

// callOnce returns the verdict of an earlier call on this wording of the plan, or else makes the call.
func callOnce(ctx context.Context, p *project.Project, c *change.Change, call job.Job) (job.Result, error) {
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	for n := 1; ; n++ {
		call.ID = fmt.Sprintf("%s/plan-review-%.8s-%d", c.ID, strings.TrimPrefix(c.Hash, "sha256:"), n)
		stored, made := runner.Stored(call.ID)
		if !made {
			break
		}
		if gaveVerdict(stored) {
			return stored, nil
		}
	}
	result, err := runner.Submit(ctx, call, nil)
	if err != nil {
		return result, err
	}
	return result, p.Store.Log(record.LogLine{
		Change: c.ID, Gate: "plan", Role: string(job.Reviewer), Agent: result.Agent, Model: result.Model,
		Usage: result.Usage, Session: result.Session, Result: cmp.Or(string(result.Class), "ok"),
	})
}

func gaveVerdict(result job.Result) bool {
	return result.Class == "" && agent.ReadVerdict(result.Text).Given
}

func planFindings(file string, said agent.Verdict) finding.List {
	if !said.OK && len(said.Blocking) == 0 {
		said.Blocking = []string{finding.Line(said.Message, 1000)}
	}
	var found finding.List
	for _, text := range said.Blocking {
		const fix = "correct the plan, or run it without --review-plan"
		found = append(found, finding.New("plan_review", text, fix).At(file, 0))
	}
	for _, text := range slices.Concat(said.Minor, said.Unverified) {
		found = append(found, finding.Warn("plan_review", text, "").At(file, 0))
	}
	if len(found) == 0 {
		found = append(found, finding.Note("plan_review", "the reviewer found nothing wrong", "").At(file, 0))
	}
	return found
}

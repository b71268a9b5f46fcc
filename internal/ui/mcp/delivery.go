package mcp

import (
	"context"
	"os"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/state/source"
	"sluice/internal/work/background"
	"sluice/internal/work/check"
	"sluice/internal/work/query"
)

func (s server) addDeliveryTools() {
	add(s, reads, "Show what each requirement still needs, and what a run would do and could cost at most.",
		plan, "plan")
	add(s, reads, "Read a plan file or folder, and show its tasks, their order and what is wrong with it.", planFile,
		"plan_file")
	add(s, reads,
		"Show exactly what a builder would be told next about a requirement, a board task or a task of a plan file.",
		prompt, "prompt")
	add(s, reads,
		"Show where the requirements and the changes stand, and how the runs started with the run tool are doing.",
		status, "status")
	add(s, reads,
		"List what waits for a person, or show one change with its evidence. Only a person can decide on it.",
		inbox, "inbox")
	add(s, runsTests,
		"Run the proof on the files as they are, against the main branch. It runs the project's tests, "+
			"and records nothing.", checkWork, "check")
	add(s, runsAgents,
		"Have agents build and prove committed requirements or board tasks, which costs money. Returns at once; "+
			"follow it with status. Nothing lands.", run, "run")
}

type selectionInput struct {
	IDs []string `json:"ids,omitempty"`
}

func (selectionInput) describe() (argument, description string) {
	return "ids", "requirements, board tasks or changes; by default all that is pending"
}

type planInput struct {
	listInput
	csdaProgram
	selectionInput
}

func plan(ctx context.Context, c *call, in planInput) (shown *query.Plan, err error) {
	shown, c.findings, err = query.ShowPlan(ctx, c.project, source.Selection{IDs: in.IDs}, change.Options{}, false)
	if err != nil {
		return nil, err
	}
	c.show(in.window)
	paged(&c.pager, "requirements", &shown.Requirements)
	paged(&c.pager, "changes", &shown.Changes)
	paged(&c.pager, "orphanFeatures", &shown.OrphanFeatures)
	return shown, nil
}

type planFileInput struct {
	listInput
	Plan string `json:"plan" jsonschema:"a plan file or folder, from the project's root"`
}

func planFile(_ context.Context, c *call, in planFileInput) (shown *query.PlanFile, err error) {
	file, err := c.project.PlanInside(in.Plan)
	if err != nil {
		return nil, err
	}
	shown, c.findings, err = query.ShowPlanFile(c.project, source.Selection{Plan: file}, change.Options{})
	if err != nil {
		return nil, err
	}
	c.show(in.window)
	paged(&c.pager, "tasks", &shown.Tasks)
	paged(&c.pager, "waves", &shown.Waves)
	return shown, nil
}

type promptInput struct {
	place
	textWindow
	ID   string `json:"id,omitempty" jsonschema:"a requirement, a board task or a change; with plan, a task of that"`
	Plan string `json:"plan,omitempty" jsonschema:"a plan file or folder, from the project's root"`
}

type briefing struct {
	Prompt string `json:"prompt"`
}

func prompt(ctx context.Context, c *call, in promptInput) (_ *briefing, err error) {
	selection, task, out := source.Selection{IDs: []string{in.ID}}, "", &briefing{}
	if in.Plan != "" {
		selection.IDs, task = nil, in.ID
		selection.Plan, err = c.project.PlanInside(in.Plan)
	} else if in.ID == "" {
		err = finding.Usage("usage", "prompt takes an id or a plan", "the plan tool lists what is pending")
	}
	if err == nil {
		out.Prompt, err = query.Prompt(ctx, c.project, selection, task, config.Overrides{})
	}
	c.showText(in.textWindow, "prompt", &out.Prompt)
	return out, err
}

type standing struct {
	query.Status
	Runs []background.Run `json:"runs"`
}

func status(_ context.Context, c *call, in listInput) (*standing, error) {
	// The runs are read first, so that one that has ended comes with its final results.
	runs := background.Started(c.project)
	shown, found, err := query.ShowStatus(c.project)
	if err != nil {
		return nil, err
	}
	out := &standing{*shown, runs}
	c.findings = found
	c.show(in.window)
	paged(&c.pager, "results", &out.Results)
	paged(&c.pager, "orphanFeatures", &out.OrphanFeatures)
	return out, nil
}

type inboxInput struct {
	listInput
	ID string `json:"id,omitempty" jsonschema:"a change to show, whatever its state"`
}

type waiting struct {
	Items []query.InboxItem `json:"items"`
}

func inbox(ctx context.Context, c *call, in inboxInput) (*waiting, error) {
	items, err := query.InboxForAgent(ctx, c.project, in.ID)
	out := &waiting{items}
	c.show(in.window)
	paged(&c.pager, "items", &out.Items)
	return out, err
}

type checkInput struct {
	listInput
	ID string `json:"id,omitempty" jsonschema:"the requirement to hold the work to"`
}

type checked struct {
	verdict
	Gate *proof.Report `json:"gate"`
}

func checkWork(ctx context.Context, c *call, in checkInput) (*checked, error) {
	report, notes, err := check.Run(ctx, c.project, check.Request{ID: in.ID, Task: os.Getenv("SLUICE_TASK")})
	c.findings = notes
	if err != nil {
		return nil, err
	}
	report.RemovePrivate()
	for _, failure := range report.Failures {
		c.findings = append(c.findings, finding.New(string(failure.Rule), failure.Message, failure.Fix))
	}
	c.show(in.window)
	paged(&c.pager, "gate.failures", &report.Failures)
	paged(&c.pager, "gate.code", &report.Code)
	paged(&c.pager, "gate.tests", &report.Tests)
	paged(&c.pager, "gate.gained", &report.Gained)
	return &checked{verdict{report.OK && !notes.Failed()}, report}, nil
}

// runInput has no ask and no plan, since handing one over approves the sensitive files and the commands that it names.
type runInput struct {
	place
	selectionInput
}

type started struct {
	Run *background.Run `json:"run,omitempty"`
}

func run(ctx context.Context, c *call, in runInput) (*started, error) {
	background, notices, err := background.Start(ctx, c.project, in.IDs)
	c.findings = notices
	return &started{background}, err
}

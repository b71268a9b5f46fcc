package mcp

import (
	"context"
	"path/filepath"

	"sluice/internal/base/document"
	"sluice/internal/format/pack"
	"sluice/internal/work/author"
	"sluice/internal/work/query"
)

func (s server) addSpecTools() {
	add(s, reads,
		"Read spec.md and list the other spec documents, or read one requirement and list its feature files.",
		readSpec, "read_spec")
	add(s, reads, "List the requirements, with where each stands and is written.", listRequirements,
		"list_requirements")
	add(s, reads, "Check the settings, requirements, matrix and proof files. Runs no tests.", validate, "validate",
		"validate_project")
	add(s, reads, "Check a domain pack that is inside the project.", lintPack, "pack_lint", "lint_pack")
	add(s, edits,
		"Tie a requirement to a feature file in the matrix, adding a row if none does. "+
			"A status that counts as done needs a proof.", trace, "update_traceability")
	add(s, edits, "Set the status of a requirement that a landed run has proved. Refused without that proof.", done,
		"done", "mark_requirement_done")
}

// csdaProgram lets calls that were written for csda's server through. It is never run.
type csdaProgram struct {
	CLIPath string `json:"cliPath,omitempty" jsonschema:"ignored"`
}

type specInput struct {
	place
	textWindow
	Requirement string `json:"requirement,omitempty" jsonschema:"an id such as REQ-001, to read only that"`
}

func readSpec(_ context.Context, c *call, in specInput) (*query.SpecText, error) {
	text, err := query.ReadSpec(c.project, in.Requirement)
	c.showText(in.textWindow, "specMd", &text.Text)
	return &text, err
}

type listInput struct {
	place
	window
}

type requirements struct {
	Requirements []query.Listed `json:"requirements"`
}

func listRequirements(_ context.Context, c *call, in listInput) (*requirements, error) {
	out := &requirements{}
	out.Requirements, c.findings = query.ListRequirements(c.project)
	c.show(in.window)
	paged(&c.pager, "requirements", &out.Requirements)
	return out, nil
}

type validateInput struct {
	listInput
	csdaProgram
	StrictTDD bool `json:"strictTdd,omitempty"`
}

func (validateInput) describe() (argument, description string) {
	return "strictTdd", "also ask that rows beyond Draft name their test, and that every id has a row"
}

type validated struct {
	verdict
	Validation author.Validation `json:"validation"`
}

func validate(ctx context.Context, c *call, in validateInput) (*validated, error) {
	validation, found := author.Validate(ctx, c.project, author.Checking{StrictTDD: in.StrictTDD})
	c.findings = found
	c.show(in.window)
	return &validated{verdict{validation.Passed}, validation}, nil
}

type packInput struct {
	listInput
	csdaProgram
	PackRoot string `json:"packRoot" jsonschema:"the pack's folder, or the folder above packId"`
	PackID   string `json:"packId,omitempty" jsonschema:"the pack's folder under packRoot, such as parking/backend"`
	Strict   bool   `json:"strict,omitempty" jsonschema:"fail on weak scenarios, TODOs and stack-specific text"`
}

type verdict struct {
	Passed bool `json:"passed"`
}

func lintPack(_ context.Context, c *call, in packInput) (*verdict, error) {
	named := filepath.Join(in.PackRoot, in.PackID)
	dir, err := c.project.Inside(named)
	if err != nil {
		return nil, err
	}
	c.findings = pack.Within(named, pack.Lint(document.Folder(dir), in.Strict))
	c.show(in.window)
	return &verdict{!c.findings.Failed()}, nil
}

type traceInput struct {
	place
	Requirement string `json:"requirement" jsonschema:"an id such as REQ-001"`
	Feature     string `json:"feature" jsonschema:"the Gherkin file, from the project's root"`
	Scenario    string `json:"scenario,omitempty" jsonschema:"an id such as SCN-001"`
	Status      string `json:"status" jsonschema:"such as Draft, Approved or In Dev"`
}

func trace(ctx context.Context, c *call, in traceInput) (*author.Traced, error) {
	traced, err := author.Trace(ctx, c.project,
		author.Tracing{ID: in.Requirement, Feature: in.Feature, Scenario: in.Scenario, Status: in.Status})
	c.findings = traced.Findings
	return &traced, err
}

type doneInput struct {
	place
	csdaProgram
	Requirement string `json:"requirement" jsonschema:"an id such as REQ-001"`
	Status      string `json:"status,omitempty" jsonschema:"Implemented by default; or such as Verified or Released"`
	Check       bool   `json:"check,omitempty" jsonschema:"refuse unless the project validates afterwards"`
}

type closed struct {
	Requirement author.Edited `json:"requirement"`
}

func done(ctx context.Context, c *call, in doneInput) (*closed, error) {
	edited, err := author.Done(ctx, c.project,
		author.Closing{ID: in.Requirement, Status: in.Status, Check: in.Check, NeedProof: true})
	c.findings = edited.Findings
	return &closed{edited}, err
}

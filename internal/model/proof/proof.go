// Package proof holds the evidence about a change: gate reports, reviews, waivers, approvals,
// and the proof file that carries them into git.
package proof

import (
	"encoding/json"
	"fmt"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/base/secret"
)

// Version is the format of proof files and gates' reports.
const Version = 2

// Dir is where a project keeps its proofs.
const Dir = ".sluice/proofs"

// Path returns a change's proof file, relative to the project.
func Path(id string) string { return Dir + "/" + id + ".json" }

// Proof says why a change counts as done.
type Proof struct {
	Version int        `json:"version"`
	ID      string     `json:"id"`
	Title   string     `json:"title"`
	Type    string     `json:"type"`
	Color   risk.Color `json:"color"`
	// Hash is that of the requirement's parsed text and scenarios.
	Hash   string `json:"hash,omitempty"`
	Base   git.ID `json:"base"`
	Commit git.ID `json:"commit"`

	// Plan and Tasks are a plan's path and all its tasks that are finished, by this landing or an earlier one.
	Plan  string `json:"plan,omitempty"`
	Tasks []Task `json:"tasks,omitempty"`

	// Strength sums the evidence up in one line.
	Strength string `json:"strength,omitempty"`
	// Scenarios holds each scenario of the change's requirements, with the tests that stand for it.
	Scenarios []Scenario `json:"scenarios,omitempty"`

	Rules      []Rule           `json:"rules"`
	Gained     []string         `json:"gained"`
	Probe      Probe            `json:"probe,omitzero"`
	BuildOnly  bool             `json:"buildOnly,omitempty"`
	Code       []string         `json:"code"`
	Tests      []string         `json:"tests"`
	Commands   []Command        `json:"commands"`
	LeftOut    LeftOut          `json:"leftOut,omitzero"`
	Flaky      []string         `json:"flaky,omitempty"`
	Sensitive  []risk.Sensitive `json:"sensitive,omitempty"`
	Exceptions []string         `json:"exceptions,omitempty"`
	Allowed    []string         `json:"allowed,omitempty"`
	Verdicts   []Verdict        `json:"verdicts"`
	Waivers    []Waiver         `json:"waivers"`
	Approvals  []Approval       `json:"approvals"`
}

// Task identifies a task of a plan, so that it is known again after the plan is edited.
type Task struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	File  string `json:"file"`
	Key   string `json:"key"`
	Body  string `json:"body"` // a hash of its text
	// By names the person who did a task that was for one.
	By string `json:"by,omitempty"`
}

// Verdict is one reviewer's word on one commit.
type Verdict struct {
	Verdict string `json:"verdict"` // "OK", "KO", or "none" if the reviewer gave neither
	Commit  git.ID `json:"commit"`
	Task    string `json:"task,omitempty"`
	Angle   string `json:"seat,omitempty"`
	Agent   string `json:"agent"`
	Model   string `json:"model,omitempty"`
}

// Approval is a person's yes to one commit.
type Approval struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
	// Channel is how it was given, as far as Sluice can tell: in a terminal, or by a program.
	Channel string `json:"channel"`
	// Hash is that of the scenarios or the plan, and Base and Commit span the diff.
	Hash   string   `json:"hash,omitempty"`
	Base   git.ID   `json:"base"`
	Commit git.ID   `json:"commit"`
	For    []string `json:"for"`
}

// Encode returns the file's content, without the secrets that a plan or a person may have put into it.
func (p *Proof) Encode(secrets *secret.Known) ([]byte, error) {
	content, err := document.JSON(p)
	redacted := secrets.RedactOutput(string(content))
	if err != nil || redacted == string(content) {
		return content, err
	}
	var clean Proof
	if err := json.Unmarshal([]byte(redacted), &clean); err != nil {
		return nil, fmt.Errorf("take the secrets out of the proof of %s: %w", p.ID, err)
	}
	// A variable may hold an id or a commit by chance, and the proof is found by those.
	clean.ID, clean.Hash, clean.Base, clean.Commit = p.ID, p.Hash, p.Base, p.Commit
	return document.JSON(&clean)
}

// Read reads a change's proof. A missing one gives fs.ErrNotExist.
func Read(source document.Source, id string) (*Proof, error) {
	doc, err := document.Read(source, Path(id))
	if err != nil {
		return nil, err
	}
	var p Proof
	err = json.Unmarshal([]byte(doc.Text), &p)
	switch {
	case p.Version > Version:
		message := fmt.Sprintf("this proof is version %d, and this Sluice reads version %d", p.Version, Version)
		return nil, finding.New("proof_version", message, "install a newer Sluice").At(doc.Name, 1)
	case err != nil || p.Version < 1 || p.ID != id:
		return nil, finding.New("bad_proof", "this is not a proof of "+id,
			"restore it from git, or delete it to have "+id+" proved again").At(doc.Name, 1)
	}
	return &p, nil
}

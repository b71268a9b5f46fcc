// Package gate judges a commit against its base by the rules of the proof: Guard, Kept, Gained,
// Caught, Owed and Checks. It runs nothing itself, and submits jobs for clean rooms.
//
// A gate is a list of rules. The lists are in gates.go, and the rules in the files named rule_*.go.
// A [Rule] asks [Evidence] for what it needs, which runs each command at most once.
package gate

import (
	"context"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// Request is what to judge.
type Request struct {
	Kind       Kind
	Base, Head git.ID
	Settings   *config.Settings
	Type       spec.Type
	MinColor   risk.Color
	// FixesFault says that the change was asked for as a fix, whatever its type.
	FixesFault bool
	// Requirements fill the placeholders of commands, and name the tests that are owed.
	Requirements []*spec.Requirement
	// Verify holds commands that must pass, and MustPass tests that must.
	Verify, MustPass []string
	// Mappings holds what builders say of which tests check which scenarios.
	Mappings []proof.Mapping
	// TesterFiles holds the files that must stay as a tester wrote them, by their path from the repository's root.
	TesterFiles map[string]git.ID
	// Excused names protected files whose edit the caller has judged.
	Excused []string
	// MustExist names the files that the task says it creates.
	MustExist []string
	Asked     []proof.Waiver
	// Conflicts names files, from the repository's root, that must be free of conflict markers.
	Conflicts []string
	// Admitted is what a person has let through Guard.
	Admitted proof.Refusals
	// WholeHistory has Guard look at each commit since the base, and not only at the head.
	WholeHistory bool
	// Branch and Target are where hooks take a commit and a merge to be made.
	Branch, Target string
	// PassedPreCommit says that the pre-commit hook has judged all of this before.
	PassedPreCommit bool
	// RedSince is the age beyond which a stored failure is run again.
	RedSince time.Time
}

// Judge runs gates. It is safe for concurrent use.
type Judge struct {
	project *project.Project
	runner  job.Runner
	started time.Time
}

// NewJudge returns a judge that trusts no stored failure older than itself.
func NewJudge(p *project.Project, runner job.Runner) *Judge { return &Judge{p, runner, time.Now()} }

// Judge applies a gate. An error means that there is no verdict: the machine is at fault, not the commit.
func (j *Judge) Judge(ctx context.Context, request Request) (*proof.Report, error) {
	e, err := j.evidenceForCode(request)
	if err != nil {
		return nil, err
	}
	return apply(ctx, request.Kind, e)
}

// JudgeDraft is the gate for a planner's proposal. It runs no command.
func (j *Judge) JudgeDraft(request Request) (*proof.Report, error) {
	e, err := j.evidenceForDocuments(request, risk.Yellow)
	if err != nil {
		return nil, err
	}
	return apply(context.Background(), draft, e)
}

// JudgeSpike is the gate for a spike's variant. Its code never lands, so no command is run. It also
// returns what the variant's decision record decides.
func (j *Judge) JudgeSpike(ctx context.Context, request Request) (*proof.Report, string, error) {
	e, err := j.evidenceForDocuments(request, risk.Green)
	if err != nil {
		return nil, "", err
	}
	report, err := apply(ctx, spike, e)
	if err != nil {
		return nil, "", err
	}
	decision, err := decisionOf(e)
	return report, finding.Line(decision, 300), err
}

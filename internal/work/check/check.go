// Package check holds a checkout to the merge gate, for a person, a builder or CI.
package check

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/judge/gate"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// Request is what to hold the current folder to.
type Request struct {
	// ID names the requirement that the work is for; Task is the one that an agent was given.
	ID, Task string
	// Base is a revision to compare with. Empty means where the work left its target branch.
	Base string
	Type spec.Type
	// Allow holds patterns of files that may change how the gates run.
	Allow []string
	// Waive names tests that whoever runs the check excuses.
	Waive []string
	// Covers maps scenarios to tests, each as "scenario — test".
	Covers    []string
	Overrides config.Overrides
}

// Run runs the merge gate on the files as they are, committed or not. It records nothing.
func Run(ctx context.Context, p *project.Project, request Request) (*proof.Report, finding.List, error) {
	base, head, err := checkedCommits(ctx, p, request.Base)
	if err != nil {
		return nil, nil, err
	}
	view, err := p.At(base)
	if err != nil {
		return nil, nil, err
	}
	settings, err := view.Settings()
	if err != nil {
		return nil, nil, err
	}
	settings = settings.With(request.Overrides)
	if err := settings.Runnable(false); err != nil {
		return nil, nil, err
	}
	branch, err := p.Repo.CurrentBranch(ctx)
	if err != nil {
		return nil, nil, err
	}
	judged := gate.Request{
		Kind: gate.Merge, Base: base, Head: head, Settings: settings, Type: request.Type,
		WholeHistory: request.Base != "",
	}
	id := cmp.Or(request.ID, request.Task, change.IDOfBranch(branch))
	r := view.Spec().Get(id)
	if r != nil {
		judged.Requirements = []*spec.Requirement{r}
		judged.MinColor = risk.Yellow
		judged.Type = cmp.Or(request.Type, r.Type)
		id = r.ID
	} else if request.ID != "" {
		return nil, nil, view.Unknown(request.ID)
	}
	// One task among several is held to the loop gate.
	if request.Task != "" && request.Task != change.IDOfBranch(branch) && judged.Requirements == nil {
		judged.Kind = gate.Loop
	}
	var notes finding.List
	if request.Base != "" {
		notes, err = distrust(p, &judged, request)
		if err != nil {
			return nil, notes, err
		}
	}
	if request.Base == "" && judged.Kind == gate.Merge {
		if err := followRecord(p, view, id, &judged); err != nil {
			return nil, nil, err
		}
	}
	// On a change's branch, its proof is Sluice's own doing and its waivers stand.
	own, err := proof.Read(p.OnDisk().Files, id)
	if err == nil && request.Base == "" {
		owner, _ := p.Store.Get(id) // another clone has no record, and then it is this one proof
		owner = cmp.Or(owner, &change.Change{Name: change.Name{ID: id}})
		judged.Asked = own.Waivers
		judged.FixesFault = own.Probe.OldCodeCrashes
		if len(judged.Mappings) == 0 {
			judged.Mappings = proof.MappingsOf(own.Scenarios)
		}
		judged.Type = cmp.Or(request.Type, spec.Type(own.Type))
		judged.Head, err = p.WithoutProof(ctx, owner, base, head)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, name := range request.Waive {
		judged.Asked = append(judged.Asked, proof.Waiver{Name: name, Reason: "waived on the command line"})
		judged.MustPass = slices.DeleteFunc(judged.MustPass, proof.Waiver{Name: name}.Is)
	}
	judged.Mappings = proof.WithMappings(judged.Mappings, request.Covers)
	judged.Admitted = proof.AdmittedBy(judged.Asked)
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	report, err := gate.NewJudge(p, runner).Judge(ctx, judged)
	if err == nil && request.Base != "" {
		notes = append(notes, steering(report, request.Allow)...)
	}
	return report, notes, err
}

// followRecord holds the work to the requirements and the mappings of its change, as the gate does. A builder's
// workspace and another clone have no record.
func followRecord(p *project.Project, base *project.View, id string, judged *gate.Request) error {
	c, _ := p.Store.Get(id) // `status` reports a record that cannot be read
	if c == nil || !c.Open() {
		return nil
	}
	judged.Mappings = c.Mappings
	if judged.Requirements != nil {
		return nil
	}
	var err error
	judged.Requirements, err = base.RequirementsOf(c)
	return err
}

// checkedCommits returns the base, and a commit of the checkout's files.
func checkedCommits(ctx context.Context, p *project.Project, revision string) (base, head git.ID, err error) {
	if err := p.NeedRepo(); err != nil {
		return "", "", err
	}
	repo := p.Repo
	if base, err = baseToCheck(ctx, p, revision); err != nil {
		return "", "", err
	}
	committed, err := repo.Resolve("HEAD")
	if err != nil {
		return "", "", err
	}
	if base, err = repo.MergeBase(ctx, base, committed); err == nil && base == "" {
		err = finding.Usage("no_base", "the base shares no history with this checkout", "name another with --base")
	}
	if err != nil {
		return "", "", err
	}
	tree, err := repo.SnapshotCheckout(ctx)
	if err != nil {
		return "", "", err
	}
	head, err = repo.Scratch(tree, committed)
	return base, head, err
}

func baseToCheck(ctx context.Context, p *project.Project, revision string) (git.ID, error) {
	if revision != "" {
		base, err := p.Repo.Resolve(revision)
		if err == nil && base == "" {
			err = finding.Usage("no_base", "--base names no commit: "+revision, "name a branch, a tag or a commit")
		}
		return base, err
	}
	if branch, err := p.Repo.CurrentBranch(ctx); err == nil && !strings.HasPrefix(branch, change.BranchPrefix) {
		if main := p.UsualMain(); main != "" {
			return p.Repo.Tip(main)
		}
	}
	target, err := p.Target(ctx, "")
	return target.Commit, err
}

package project

import (
	"cmp"
	"context"
	"fmt"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/change"
)

// Target is the branch that changes start from and land on.
type Target struct {
	Branch string
	Commit git.ID
}

// Target returns the named branch, or else the one that is checked out. On a change's own branch
// it is that change's target.
func (p *Project) Target(ctx context.Context, branch string) (Target, error) {
	if err := p.NeedRepo(); err != nil {
		return Target{}, err
	}
	named := branch != ""
	if !named {
		var err error
		branch, err = p.defaultTarget(ctx)
		if err != nil {
			return Target{}, err
		}
	}
	commit, err := p.Repo.Tip(branch)
	switch {
	case err != nil || commit != "":
		return Target{branch, commit}, err
	case named:
		message := fmt.Sprintf("there is no branch %q", branch)
		return Target{}, finding.Usage("no_branch", message, "`git branch` lists the branches")
	}
	const message = "the repository has no commit yet, and Sluice builds on commits"
	return Target{}, finding.Usage("no_commit", message, "git add -A && git commit -m Start")
}

func (p *Project) defaultTarget(ctx context.Context) (string, error) {
	branch, err := p.Repo.CurrentBranch(ctx)
	if err != nil {
		return "", err
	}
	if branch == "" {
		const fix = "switch to your main branch, or pass --base-branch NAME"
		return "", finding.Usage("detached_head", "no branch is checked out", fix)
	}
	id := change.IDOfBranch(branch)
	if id == branch {
		return branch, nil
	}
	c, err := p.Store.Get(id)
	if c != nil {
		return c.Target, nil
	}
	return cmp.Or(p.UsualMain(), branch), err
}

// UsualMain returns the branch that is the main one by convention, or "". In an agent's
// checkout, which has no record, it is the target of the agent's change.
func (p *Project) UsualMain() string {
	for _, branch := range []string{p.Repo.Config("sluice.target"), "main", "master", "trunk"} {
		if tip, _ := p.Repo.Tip(branch); tip != "" {
			return branch
		}
	}
	return ""
}

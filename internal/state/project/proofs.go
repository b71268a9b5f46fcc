package project

import (
	"context"
	"fmt"

	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
	"sluice/internal/model/proof"
)

// CommitProof commits the proofs of a change on top of its judged head, and returns that commit.
func (p *Project) CommitProof(ctx context.Context, c *change.Change) (git.ID, error) {
	tree, err := p.Repo.TreeOf(c.Head())
	if err != nil {
		return "", fmt.Errorf("read the work of %s: %w", c.ID, err)
	}
	for id, evidence := range c.Proofs() {
		content, err := evidence.Encode(p.Repo.Secrets)
		if err == nil {
			tree, err = p.Repo.Put(tree, p.InRepo(proof.Path(id)), content)
		}
		if err != nil {
			return "", fmt.Errorf("write the proof of %s: %w", id, err)
		}
	}
	return p.Repo.Commit(ctx, tree, commitmsg.Of(c).Proof(), c.Head())
}

// WithoutProof withdraws the proofs of a change that later commits have outdated, and returns the new tip.
func (p *Project) WithoutProof(ctx context.Context, c *change.Change, base, tip git.ID) (git.ID, error) {
	files, err := p.Repo.Files(base, p.Dir)
	if err != nil {
		return "", fmt.Errorf("read the base of %s: %w", c.ID, err)
	}
	proofs := map[string]bool{}
	for id := range c.ProvedHashes() {
		route, _ := files.Route(proof.Path(id)) // no proof was written behind a link that leads nowhere
		proofs[route.File] = true
	}
	return p.Repo.Restore(ctx, git.Restoring{
		Paths: func(path string) bool { return proofs[path] }, From: base, In: tip,
		Parent: tip, Message: commitmsg.Of(c).Chore("Withdraw the proof of " + c.ID),
	})
}

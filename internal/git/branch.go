package git

import "context"

// SetBranch points a branch at a commit, wherever it is now.
func (r *Repo) SetBranch(ctx context.Context, branch string, commit ID) error {
	tip, err := r.Tip(branch)
	if err != nil || tip == commit {
		return err
	}
	return r.MoveBranch(ctx, branch, tip, commit)
}

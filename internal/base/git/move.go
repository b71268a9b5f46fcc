package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// CheckoutOf returns the folder in which a branch is checked out, or "".
func (r *Repo) CheckoutOf(ctx context.Context, branch string) (string, error) {
	isOnBranch := func(gitDir document.Folder) bool { return namesBranch(gitDir, branch, "HEAD") }
	if !slices.ContainsFunc(r.gitDirs(), isOnBranch) {
		return "", nil
	}
	checkouts, err := r.Checkouts(ctx)
	for _, checkout := range checkouts {
		if checkout.Branch == branch {
			return checkout.Dir, nil
		}
	}
	return "", err
}

// MoveBranch moves a branch from previous to next. Where the branch is checked out, the files follow. If that
// would touch anything uncommitted or ignored, or git is busy with the branch, nothing changes.
func (r *Repo) MoveBranch(ctx context.Context, branch string, previous, next ID) error {
	if err := r.NeedIdleBranch(branch); err != nil {
		return err
	}
	local, err := r.LocalWorkOn(ctx, branch, previous)
	if err != nil {
		return err
	}
	if local.Dir == "" {
		return r.Swap(Heads+branch, previous, next)
	}
	r.clearedDeadWrites.Do(r.clearDeadWrites)
	deltas, err := r.DiffCommits(previous, next)
	if err != nil {
		return err
	}
	if files := local.InTheWay(Paths(deltas)); len(files) > 0 {
		message := fmt.Sprintf("moving %s would overwrite your uncommitted %s", branch, finding.Some(files, 5))
		return finding.New("uncommitted_work", message, "commit, stash or move that, then run this again")
	}
	return r.moveCheckout(ctx, newMove(local.Dir, branch, previous, next, deltas))
}

// moveCheckout has git move a checked-out branch with its files. A note lets the next Sluice clean up after a crash.
func (r *Repo) moveCheckout(ctx context.Context, m move) error {
	forward, err := r.IsAncestor(ctx, m.From, m.To)
	if err != nil {
		return err
	}
	args := []string{"checkout", "-q", "--no-overwrite-ignore", "--no-recurse-submodules", "-B", m.Branch, string(m.To)}
	if forward {
		args = []string{
			"merge", "-q", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures",
			"--no-squash", string(m.To),
		}
	}
	// Git would write the files first, and only then find that it cannot move the branch.
	lock := filepath.Join(r.CommonDir, Heads+m.Branch+".lock")
	if !awaitUnlocked(lock) {
		return lockedError(lock)
	}
	tip, err := r.Tip(m.Branch)
	if err != nil || tip != m.From {
		return errors.Join(fmt.Errorf("branch %s moved meanwhile", m.Branch), err)
	}
	if err := r.noteMove(m); err != nil {
		return err
	}
	// Background maintenance would inherit the lock that this git holds.
	cmd := r.userCommand(append([]string{"-c", "maintenance.auto=false", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir = m.Dir
	cmd.Finish = true
	cmd.Hold = r.moveFile() + ".lock"
	cmd.Env = append(cmd.Env, "GIT_REFLOG_ACTION="+reflogAction)
	_, err = output(ctx, args[0], cmd)
	tip, _ = r.Tip(m.Branch)
	if err != nil && tip != m.To { // a post-checkout hook fails a move that was made
		return errors.Join(err, r.RecoverMove(ctx)) // on a full disk it stops half way
	}
	return os.Remove(r.moveFile())
}

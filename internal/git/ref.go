package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sluice/internal/proc"
)

// Heads is the prefix of branch refs.
const Heads = "refs/heads/"

// Tip returns a branch's commit, or "" if there is no such branch.
func (r *Repo) Tip(branch string) (ID, error) { return r.Resolve(Heads + branch) }

// CurrentBranch returns the checked-out branch, or "" when HEAD is detached.
func (r *Repo) CurrentBranch(ctx context.Context) (string, error) {
	out, err := r.Run(ctx, "symbolic-ref", "-q", "HEAD")
	if proc.ExitCode(err) == 1 {
		return "", nil
	}
	return strings.TrimPrefix(out, Heads), err
}

// Swap sets a ref to next if it still is at previous; "" as previous means that it must not exist.
func (r *Repo) Swap(ref string, previous, next ID) error {
	request := fmt.Sprintf("start\nupdate %s %s %s\ncommit\n", ref, next, previous)
	if previous == "" {
		request = fmt.Sprintf("start\ncreate %s %s\ncommit\n", ref, next)
	}
	return r.refs.ask(r, []string{"update-ref", "--create-reflog", "-m", "sluice", "--stdin"}, func(p *proc.Pipe) error {
		if _, err := exchangeLine(p, request); err != nil {
			return err
		}
		_, err := p.Out.ReadString('\n')
		return err
	})
}

// CheckoutOf returns the folder in which a branch is checked out, or "".
func (r *Repo) CheckoutOf(ctx context.Context, branch string) (string, error) {
	if !r.mayBeCheckedOut(branch) {
		return "", nil
	}
	out, err := r.Run(ctx, "worktree", "list", "--porcelain", "-z")
	var dir string
	for _, line := range splitNUL(out) {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			dir = filepath.Clean(path)
		} else if line == "branch "+Heads+branch {
			if _, err := os.Stat(dir); err == nil {
				return dir, nil
			}
		}
	}
	return "", err
}

// mayBeCheckedOut spares a process for the branches that no HEAD file names. With reftable,
// those files are stand-ins and say nothing.
func (r *Repo) mayBeCheckedOut(branch string) bool {
	heads := []string{filepath.Join(r.CommonDir, "HEAD")}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, entry := range linked {
		heads = append(heads, filepath.Join(r.CommonDir, "worktrees", entry.Name(), "HEAD"))
	}
	for _, head := range heads {
		content, _ := os.ReadFile(head)
		if ref := strings.TrimSpace(string(content)); ref == "ref: "+Heads+branch || ref == "ref: "+Heads+".invalid" {
			return true
		}
	}
	return false
}

// MoveBranch moves a branch from previous to next. Where the branch is checked out, the files
// follow, and nothing moves if that would touch uncommitted work.
func (r *Repo) MoveBranch(ctx context.Context, branch string, previous, next ID) error {
	dir, err := r.CheckoutOf(ctx, branch)
	if err != nil {
		return err
	}
	if dir == "" {
		return r.Swap(Heads+branch, previous, next)
	}
	if tip, err := r.Tip(branch); err != nil || tip != previous {
		return fmt.Errorf("branch %s moved meanwhile", branch)
	}
	forward, err := r.IsAncestor(ctx, previous, next)
	if err != nil {
		return err
	}
	args := []string{"reset", "-q", "--keep", string(next)}
	if forward {
		args = []string{"merge", "-q", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", "--no-squash", string(next)}
	}
	cmd := r.command(args...)
	cmd.Dir, cmd.Finish = dir, true
	cmd.Env = append(cmd.Env, "GIT_REFLOG_ACTION=sluice", "GIT_LITERAL_PATHSPECS=0")
	_, err = output(ctx, args[0], cmd)
	return err
}

// IsAncestor reports whether commit is in the history of descendant, or is that commit.
func (r *Repo) IsAncestor(ctx context.Context, commit, descendant ID) (bool, error) {
	if commit == descendant {
		return true, nil
	}
	_, err := r.Run(ctx, "merge-base", "--is-ancestor", string(commit), string(descendant))
	if proc.ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// MergeBase returns the best common ancestor of two commits, or "" if they have none.
func (r *Repo) MergeBase(ctx context.Context, a, b ID) (ID, error) {
	out, err := r.Run(ctx, "merge-base", string(a), string(b))
	if proc.ExitCode(err) == 1 {
		return "", nil
	}
	return ID(out), err
}

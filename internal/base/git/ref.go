package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"sluice/internal/base/proc"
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
	return r.updateRef(ref, next, request)
}

// SetRef sets a ref of Sluice's own, wherever it is now. "" removes it.
func (r *Repo) SetRef(ref string, next ID) error {
	if next == "" {
		return r.updateRef(ref, next, fmt.Sprintf("start\ndelete %s\ncommit\n", ref))
	}
	return r.updateRef(ref, next, fmt.Sprintf("start\nupdate %s %s\ncommit\n", ref, next))
}

func (r *Repo) updateRef(ref string, next ID, request string) error {
	r.clearedDeadWrites.Do(r.clearDeadWrites)
	if lock := filepath.Join(r.CommonDir, ref+".lock"); !awaitUnlocked(lock) {
		return lockedError(lock)
	}
	exchange := func(p *proc.Pipe) error {
		if _, err := exchangeLine(p, request); err != nil {
			return err
		}
		_, err := p.Out.ReadString('\n')
		return err
	}
	return r.refNote.while(r.refNotesDir(), ref, next, func() error {
		return r.refs.ask(r, []string{"update-ref", "--create-reflog", "-m", reflogAction, "--stdin"}, exchange)
	})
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

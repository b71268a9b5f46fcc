package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Remote is another repository, by a remote's name or an address. Nothing here asks for a password.
type Remote struct {
	Repo    *Repo
	Address string
}

func (r Remote) run(ctx context.Context, args []string, refs ...string) (string, error) {
	noUpkeep := []string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	cmd := r.Repo.command(slices.Concat(noUpkeep, args, []string{"--", r.Address}, refs)...)
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0")
	return output(ctx, args[0], cmd)
}

// Refs returns its refs under a prefix that ends in a slash.
func (r Remote) Refs(ctx context.Context, prefix string) (map[string]ID, error) {
	out, err := r.run(ctx, []string{"ls-remote", "--refs"}, prefix+"*")
	refs := map[string]ID{}
	for line := range strings.Lines(out) {
		if words := strings.Fields(line); len(words) == 2 {
			refs[words[1]] = ID(words[0])
		}
	}
	return refs, err
}

// Push sets its refs, wherever they are now. "" removes one. The user's hooks are for their own pushes, and do not run.
func (r Remote) Push(ctx context.Context, refs map[string]ID) error {
	var specs []string
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		specs = append(specs, "+"+string(refs[ref])+":"+ref)
	}
	args := []string{"push", "--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"}
	_, err := r.run(ctx, args, specs...)
	return err
}

// PushBranch pushes a branch as the user would, past their pre-push hook. It replaces what
// was pushed there from this clone, and nothing that others have pushed.
func (r *Repo) PushBranch(ctx context.Context, remote, branch string) error {
	refspec := Heads + branch + ":" + Heads + branch
	cmd := r.userCommand("push", "--quiet", "--force-with-lease", "--force-if-includes", "--", remote, refspec)
	_, err := output(ctx, "push", cmd)
	for _, reason := range []string{"(stale info)", "(remote ref updated since checkout)"} {
		if err != nil && strings.Contains(err.Error(), reason) {
			return fmt.Errorf("%w: %w", ErrOthersPushed, err)
		}
	}
	return err
}

// ErrOthersPushed says that a push would have dropped commits that somebody else put on the remote's branch.
var ErrOthersPushed = errors.New("the remote's branch has moved")

// Fetch makes the local refs that match some patterns, each with one *, those of the remote.
func (r Remote) Fetch(ctx context.Context, patterns ...string) error {
	specs := make([]string, len(patterns))
	for i, pattern := range patterns {
		specs[i] = "+" + pattern + ":" + pattern
	}
	args := []string{
		"fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--no-write-fetch-head",
		"--no-recurse-submodules", "--refmap=",
	}
	_, err := r.run(ctx, args, specs...)
	return err
}

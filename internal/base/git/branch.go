package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Branch is a local or a remote-tracking branch.
type Branch struct {
	Name      string
	Tip       ID
	Committed time.Time
}

// Branches returns the local and the remote-tracking branches.
func (r *Repo) Branches(ctx context.Context) ([]Branch, error) {
	return r.branches(ctx, Heads, "refs/remotes/")
}

// BranchesAhead returns the local branches with commits that a history lacks; all of them for "".
func (r *Repo) BranchesAhead(ctx context.Context, of ID) ([]Branch, error) {
	if of == "" {
		return r.branches(ctx, Heads)
	}
	return r.branches(ctx, "--no-merged="+string(of), Heads)
}

// Touching returns the commits on local branches that a history lacks, and that changed a path or come after
// one that did.
func (r *Repo) Touching(ctx context.Context, beyond ID, path string) (map[ID]bool, error) {
	span := []string{"rev-list", "--branches"}
	if beyond != "" {
		span = append(span, "^"+string(beyond))
	}
	changed, err := r.Run(ctx, append(slices.Clip(span), "--full-history", "--", path)...)
	if changed == "" || err != nil {
		return nil, err
	}
	touching := map[ID]bool{}
	for id := range strings.FieldsSeq(changed) {
		touching[ID(id)] = true
	}
	graph, err := r.Run(ctx, append(span, "--parents", "--topo-order", "--reverse")...)
	for line := range strings.Lines(graph) {
		ids := strings.Fields(line)
		if slices.ContainsFunc(ids, func(id string) bool { return touching[ID(id)] }) {
			touching[ID(ids[0])] = true
		}
	}
	return touching, err
}

func (r *Repo) branches(ctx context.Context, which ...string) ([]Branch, error) {
	const format = "--format=%(objectname) %(refname:lstrip=2) %(committerdate:unix)"
	out, err := r.Run(ctx, append([]string{"for-each-ref", format}, which...)...)
	var branches []Branch
	for line := range strings.Lines(out) {
		words := strings.Fields(line)
		if len(words) == 3 {
			seconds, _ := strconv.ParseInt(words[2], 10, 64)
			branches = append(branches, Branch{words[1], ID(words[0]), time.Unix(seconds, 0)})
		}
	}
	return branches, err
}

// Checkout is a folder in which the repository is checked out.
type Checkout struct {
	Dir    string
	Branch string // empty when its HEAD is detached
	Head   ID
}

// Checkouts returns the main checkout and the linked ones whose folders still exist.
func (r *Repo) Checkouts(ctx context.Context) ([]Checkout, error) {
	out, err := r.Run(ctx, "worktree", "list", "--porcelain", "-z")
	var checkouts []Checkout
	for record := range strings.SplitSeq(out, "\x00\x00") {
		facts := map[string]string{}
		for _, line := range splitNUL(record) {
			key, value, _ := strings.Cut(line, " ")
			facts[key] = value
		}
		if _, err := os.Stat(facts["worktree"]); err == nil && facts["HEAD"] != "" {
			branch := strings.TrimPrefix(facts["branch"], Heads)
			checkouts = append(checkouts, Checkout{filepath.Clean(facts["worktree"]), branch, ID(facts["HEAD"])})
		}
	}
	return checkouts, err
}

package git

import (
	"context"
	"fmt"
	"strings"
)

// revList runs rev-list on the commits in a history that none of the other histories has.
func (r *Repo) revList(ctx context.Context, history ID, others []ID, options ...string) ([]string, error) {
	var request strings.Builder
	fmt.Fprintln(&request, history)
	for _, other := range others {
		fmt.Fprintln(&request, "^"+other)
	}
	cmd := r.command(append(append([]string{"rev-list", "--ignore-missing"}, options...), "--stdin")...)
	cmd.Stdin = strings.NewReader(request.String())
	out, err := output(ctx, "rev-list", cmd)
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' }), err
}

// Link is a commit with its parents.
type Link struct {
	Commit  ID
	Parents []ID
}

// OnlyIn returns the commits of a history that none of the others has, parents first.
func (r *Repo) OnlyIn(ctx context.Context, history ID, others ...ID) ([]Link, error) {
	lines, err := r.revList(ctx, history, others, "--parents", "--topo-order", "--reverse")
	links := make([]Link, len(lines))
	for i, line := range lines {
		ids := toIDs(strings.Fields(line))
		links[i] = Link{ids[0], ids[1:]}
	}
	return links, err
}

func toIDs(words []string) []ID {
	ids := make([]ID, len(words))
	for i, word := range words {
		ids[i] = ID(word)
	}
	return ids
}

// ForkPoint returns a commit with all that a history shares with any of the others, or "" if it shares nothing.
// Where it has taken in several of them, that is a scratch merge.
func (r *Repo) ForkPoint(ctx context.Context, history ID, others ...ID) (ID, error) {
	lines, err := r.revList(ctx, history, others, "--boundary")
	if err != nil || len(lines) == 0 {
		return history, err
	}
	var shared []string
	for _, line := range lines {
		if id, isBoundary := strings.CutPrefix(line, "-"); isBoundary {
			shared = append(shared, id)
		}
	}
	if len(shared) == 0 {
		return "", nil
	}
	out, err := r.Run(ctx, append([]string{"merge-base", "--independent"}, shared...)...)
	if err != nil {
		return "", err
	}
	newest := toIDs(strings.Fields(out))
	fork := newest[0]
	for _, other := range newest[1:] {
		merged, err := r.Merge(ctx, fork, other)
		if err == nil {
			fork, err = r.Scratch(merged.Tree, fork, other)
		}
		if err != nil {
			return "", err
		}
	}
	return fork, nil
}

// reflogAction starts the reflog's entry for each move that Sluice makes.
const reflogAction = "sluice"

// Reflog is where a branch has been, newest first.
type Reflog struct {
	Tips []ID
	// BySluice holds those of them that Sluice put there.
	BySluice map[ID]bool
}

// Reflog returns what git remembers of a branch.
func (r *Repo) Reflog(ctx context.Context, branch string) (Reflog, error) {
	out, err := r.Run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", Heads+branch, "--")
	log := Reflog{BySluice: map[ID]bool{}}
	for line := range strings.Lines(out) {
		id, action, _ := strings.Cut(line, " ")
		log.Tips = append(log.Tips, ID(id))
		if strings.HasPrefix(action, reflogAction) {
			log.BySluice[ID(id)] = true
		}
	}
	return log, err
}

// Recommit writes a commit with the author and the message of another.
func (r *Repo) Recommit(ctx context.Context, original, tree, parent ID) (ID, error) {
	const format = "--format=%an%x00%ae%x00%aI%x00%B"
	out, err := r.Run(ctx, "log", "-1", "--no-show-signature", format, string(original), "--")
	if err != nil {
		return "", err
	}
	facts := strings.SplitN(out, "\x00", 4)
	author := []string{"GIT_AUTHOR_NAME=" + facts[0], "GIT_AUTHOR_EMAIL=" + facts[1], "GIT_AUTHOR_DATE=" + facts[2]}
	return r.commitTree(ctx, tree, strings.TrimSpace(facts[3])+"\n", author, parent)
}

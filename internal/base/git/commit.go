package git

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Commit writes a commit as the user would, signed if they sign theirs. No ref moves.
func (r *Repo) Commit(ctx context.Context, tree ID, message string, parents ...ID) (ID, error) {
	message = strings.TrimSpace(r.Secrets.RedactOutput(message)) + "\n"
	// Git is started for whatever it would do beyond the plain form.
	if who := r.plainAuthorship(); who != nil && utf8.ValidString(message) && !strings.Contains(message, "\x00") {
		now := time.Now()
		when := fmt.Sprintf(" %d %s", now.Unix(), now.Format("-0700"))
		return r.writeCommit(tree, slices.Compact(slices.Clone(parents)), who[0]+when, who[1]+when, message)
	}
	return r.commitTree(ctx, tree, message, nil, parents...)
}

func (r *Repo) commitTree(ctx context.Context, tree ID, message string, env []string, parents ...ID) (ID, error) {
	args := []string{"commit-tree", string(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	if r.Enabled("commit.gpgsign") {
		args = append(args, "-S")
	}
	cmd := r.command(args...)
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin = strings.NewReader(message)
	out, err := output(ctx, args[0], cmd)
	return ID(out), err
}

// Scratch wraps a tree in a commit that is never meant for a branch. Equal arguments give an
// equal commit.
func (r *Repo) Scratch(tree ID, parents ...ID) (ID, error) {
	const who = "Sluice <sluice@localhost> 1000000000 +0000"
	return r.writeCommit(tree, parents, who, who, "Scratch\n")
}

func (r *Repo) writeCommit(tree ID, parents []ID, author, committer, message string) (ID, error) {
	text := fmt.Appendf(nil, "tree %s\n", tree)
	for _, parent := range parents {
		text = fmt.Appendf(text, "parent %s\n", parent)
	}
	content := fmt.Appendf(text, "author %s\ncommitter %s\n\n%s", author, committer, message)
	return r.objects.commits.write(r, "commit", content)
}

// readAuthorship returns the author and the committer without a time, or nil if commits need more than those.
func (r *Repo) readAuthorship() (who []string) {
	datesGiven := os.Getenv("GIT_AUTHOR_DATE") != "" || os.Getenv("GIT_COMMITTER_DATE") != ""
	if r.Enabled("commit.gpgsign") || r.Config("i18n.commitencoding") != "" || datesGiven {
		return nil
	}
	for _, variable := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		ident, err := r.Run(context.Background(), "var", variable)
		if err != nil {
			return nil
		}
		who = append(who, ident[:strings.LastIndexByte(ident, '>')+1])
	}
	return who
}

// ScratchEdit is Scratch for a commit's files with some edits, as Edit takes them.
func (r *Repo) ScratchEdit(commit ID, edits map[string]Entry, parents ...ID) (ID, error) {
	tree, err := r.TreeOf(commit)
	if err != nil {
		return "", err
	}
	if tree, err = r.Edit(tree, edits); err != nil {
		return "", err
	}
	return r.Scratch(tree, parents...)
}

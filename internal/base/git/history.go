package git

import (
	"context"
	"strings"

	"sluice/internal/base/proc"
)

// Versions returns every content that the files at a path have had in a commit's history.
func (r *Repo) Versions(ctx context.Context, commit ID, path string) (map[ID]bool, error) {
	out, err := r.Run(ctx, "log", "--format=", "--raw", "--no-abbrev", "--no-renames", "--full-history", "-m",
		string(commit), "--", path)
	versions := map[ID]bool{}
	for line := range strings.Lines(out) {
		words := strings.Fields(line)
		if len(words) > 3 {
			versions[ID(words[3])] = true
		}
	}
	return versions, err
}

// AllRefs stands for every branch and tag, where WrittenIn takes a commit.
const AllRefs = "--all"

// WrittenIn returns the lines that a history's commits added to a file or took from it.
func (r *Repo) WrittenIn(ctx context.Context, history, file string) (string, error) {
	out, err := r.Run(ctx, "log", history, "--format=", "--patch", "--unified=0", "--text", "--no-color",
		"--no-ext-diff", "--no-textconv", "--full-history", "--", file)
	return strings.ReplaceAll(out, "\x00", ""), err // which leaves the ASCII of UTF-16
}

// Ancestry returns every commit of a history with its parents, which are never nil.
func (r *Repo) Ancestry(ctx context.Context, commit ID) (map[ID][]ID, error) {
	out, err := r.Run(ctx, "rev-list", "--parents", string(commit))
	parents := map[ID][]ID{}
	for line := range strings.Lines(out) {
		var ids []ID
		for word := range strings.FieldsSeq(line) {
			ids = append(ids, ID(word))
		}
		parents[ids[0]] = ids[1:]
	}
	return parents, err
}

// Message is a commit's message.
type Message struct {
	Commit ID
	// Written is its author's time, which a rebase keeps.
	Written string
	Text    string
}

// Messages returns those of a history that have a line which one of the patterns matches, children first.
func (r *Repo) Messages(ctx context.Context, commit ID, patterns ...string) ([]Message, error) {
	args := []string{
		"log", "-z", "--date-order", "--no-show-signature", "--encoding=UTF-8", "--format=%H %at %B",
		"--basic-regexp", "--regexp-ignore-case", string(commit),
	}
	for _, pattern := range patterns {
		args = append(args, "--grep="+pattern)
	}
	out, err := r.Run(ctx, append(args, "--")...)
	var messages []Message
	for _, entry := range splitNUL(out) {
		id, text, _ := strings.Cut(entry, " ")
		written, text, _ := strings.Cut(text, " ")
		messages = append(messages, Message{ID(id), written, text})
	}
	return messages, err
}

// InEach returns what each branch holds at a path, or "". One request for all is far quicker than walking each tree.
func (r *Repo) InEach(ctx context.Context, branches []Branch, path string) ([]ID, error) {
	if len(branches) == 0 {
		return nil, nil
	}
	var request strings.Builder
	for _, branch := range branches {
		request.WriteString(string(branch.Tip) + ":" + path + "\n")
	}
	cmd := r.command("cat-file", "--batch-check=%(objectname)", "--buffer")
	cmd.Stdin = strings.NewReader(request.String())
	out, err := output(ctx, "cat-file", cmd)
	ids := make([]ID, len(branches))
	for i, line := range strings.SplitN(out, "\n", len(ids)) {
		if !strings.HasSuffix(line, " missing") {
			ids[i] = ID(line)
		}
	}
	return ids, err
}

// Holds reports whether some file of a commit contains a text of one line.
func (r *Repo) Holds(ctx context.Context, commit ID, text string) (bool, error) {
	// The text may be a secret, so it is no argument, which other users could see.
	cmd := r.command("grep", "--quiet", "--fixed-strings", "--no-recurse-submodules", "-f", "-", string(commit), "--")
	cmd.Stdin = strings.NewReader(text + "\n")
	_, err := output(ctx, "grep", cmd)
	if proc.ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// MessagesOnlyIn returns the messages of the commits that one history has and another lacks.
func (r *Repo) MessagesOnlyIn(ctx context.Context, history, other ID) ([]string, error) {
	out, err := r.Run(ctx, "log", "-z", "--no-show-signature", "--format=%B", string(history), "^"+string(other), "--")
	return splitNUL(out), err
}

package git

import (
	"context"
	"strings"
)

// TagRefs is the prefix of tags' refs.
const TagRefs = "refs/tags/"

// Tag is a tag, with the day on which it was made.
type Tag struct {
	Name   string
	Commit ID
	Date   string
}

// Tags returns all tags.
func (r *Repo) Tags(ctx context.Context) ([]Tag, error) {
	const format = "--format=%(refname:lstrip=2) %(creatordate:short) %(objectname) %(*objectname)"
	out, err := r.Run(ctx, "for-each-ref", format, TagRefs)
	var tags []Tag
	for line := range strings.Lines(out) {
		words := strings.Fields(line)
		if len(words) > 2 {
			tags = append(tags, Tag{words[0], ID(words[len(words)-1]), words[1]})
		}
	}
	return tags, err
}

// Tag makes an annotated tag as the user would, signed if they sign theirs.
func (r *Repo) Tag(ctx context.Context, name string, commit ID, message string) error {
	cmd := r.command("tag", "--annotate", "--cleanup=whitespace", "--file=-", "--", name, string(commit))
	cmd.Stdin = strings.NewReader(r.Secrets.RedactOutput(message))
	_, err := output(ctx, "tag", cmd)
	return err
}

package specops

import (
	"context"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
)

// mergedFile is what a step makes of one file.
type mergedFile struct {
	File
	text  string
	found []string
	kept  []keptItem
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// isTabular reports whether a file is the matrix or one of the model's documents.
func isTabular(name, text string) bool {
	return slices.Contains([]string{
		"use-cases.md", "commands.md", "events.md", "aggregates.md", "domain-model.md",
	}, strings.TrimPrefix(name, "docs/specs/")) ||
		strings.HasSuffix(name, "traceability.md") && slices.ContainsFunc(readPage(text).parts, func(one *part) bool {
			return one.table != nil
		})
}

func (st *step) mergeFile(
	ctx context.Context, name string, doc *document.Document, force bool,
) (file mergedFile, err error) {
	base, had := st.base[name]
	incoming, has := st.incoming[name]
	file.File = File{Path: name, Upstream: change(base, had, incoming, has)}
	if doc == nil {
		file.text, file.Outcome = incoming, Added
		if !has {
			file.Outcome = Unchanged
		} else if file.Upstream == Unchanged && !force && !st.revived[name] {
			file.Outcome = Kept // the project deleted it
		}
		return file, nil
	}
	local := doc.Plain()
	m := &merger{
		label: st.entry.Name() + " " + st.entry.Version, force: force, tabular: isTabular(name, base+incoming),
		shared: st.shared(name), held: st.held, revived: st.revived, asked: func(id string) bool {
			return st.next.Get(id) != nil
		},
	}
	switch {
	case local == incoming && has, file.Upstream == Unchanged && !force && len(st.revived) == 0:
		file.text = local
	case local == base && had && len(m.shared)+len(m.held) == 0:
		file.text = incoming
	case isMarkdown(name):
		file.text, err = m.markdown(ctx, base, local, incoming)
	case has:
		file.text, err = m.lines(ctx, base, local, incoming)
	case local != base:
		file.text, m.kept = local, []keptItem{{name, "the file"}}
	case len(m.shared) > 0, m.held[name]:
		file.text = local
	}
	file.found, file.kept = m.found, m.kept
	switch {
	case m.conflict:
		file.Outcome = Conflict
	case !has && file.text == "" && (local != "" || len(m.shared) == 0):
		file.Outcome = Removed
	case file.text == local && (local == incoming || !has && isMarkdown(name) && len(m.kept) == 0):
		file.Outcome = Unchanged
	case file.text == local:
		file.Outcome = Kept
	case m.overwrote:
		file.Outcome = Overwritten
	case local == base:
		file.Outcome = Updated
	default:
		file.Outcome = Merged
	}
	return file, err
}

func change(base string, had bool, incoming string, has bool) Outcome {
	switch {
	case !had:
		return Added
	case !has:
		return Removed
	case base != incoming:
		return Updated
	}
	return Unchanged
}

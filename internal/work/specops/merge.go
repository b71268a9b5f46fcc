package specops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/git"
)

// merger brings what changed between two versions of a pack's file into the project's file. Its
// texts have plain line ends, and a file that is not there is an empty text.
type merger struct {
	label string // of the pack's side in a conflict
	force bool   // the pack's version replaces local edits
	// tabular says that the file is there for its tables, which all packs share.
	tabular bool
	// shared has the fingerprints of what is also the project's or another pack's.
	shared map[string]bool
	// held has the keys of what stays although the pack drops it.
	held map[string]bool
	// revived has the requirements and files that come back although the project deleted them.
	revived map[string]bool
	// asked reports whether the new version has a requirement.
	asked func(id string) bool

	conflict, overwrote bool
	kept                []keptItem
	found               []string // fingerprints of what the pack brings and was there already
}

// keptItem is something that the pack dropped and the project had edited.
type keptItem struct{ key, name string }

func (m *merger) lines(ctx context.Context, base, local, incoming string) (string, error) {
	switch {
	case local == base, local == incoming:
		return incoming, nil
	case m.force:
		m.overwrote = true
		return incoming, nil
	case incoming == base:
		return local, nil
	}
	texts := git.TextMerge{Base: base, Ours: local, Theirs: incoming, OursLabel: "project", TheirsLabel: m.label}
	merged, conflict, err := git.MergeText(ctx, texts)
	if conflict {
		texts.Ours = paddedLike(base, local)
		merged, conflict, err = git.MergeText(ctx, texts)
	}
	if err != nil {
		return "", fmt.Errorf("merge the pack's lines with the project's: %w", err)
	}
	m.conflict = m.conflict || conflict
	return merged, nil
}

// paddedLike takes back the white space that an editor added or trimmed at the ends of lines and
// of the text, which is not worth a conflict.
func paddedLike(base, text string) string {
	const space = " \t\n"
	written := map[string]string{}
	for line := range strings.Lines(base) {
		written[strings.TrimRight(line, space)] = line
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(cmp.Or(written[strings.TrimRight(line, space)], line))
	}
	before, content, _ := cutBlankLines(out.String())
	return before + content
}

// markdown merges part by part, so that what others wrote next to the pack's text is no conflict.
func (m *merger) markdown(ctx context.Context, baseText, localText, incomingText string) (string, error) {
	base := readPage(baseText)
	local := readPage(localText)
	incoming := readPage(incomingText)
	origin := pair(incoming.parts, base.parts, (*part).likeness)
	here := pair(base.parts, local.parts, (*part).likeness)
	counterpart := m.alreadyThere(incoming, local, origin, here)
	for next, old := range origin {
		if one := here[old]; one != nil && (old.table != nil || !m.shared[old.fingerprint()] || next.text == old.text) {
			counterpart[next] = one
		}
	}
	m.mergeRows(base, local, incoming, counterpart)
	parts, at := slices.Clone(local.parts), len(local.parts)
	if len(counterpart) > 0 && baseText != "" {
		at = slices.IndexFunc(parts, func(one *part) bool { return hasValue(counterpart, one) })
	}
	for _, next := range incoming.parts {
		old, one := origin[next], counterpart[next]
		if one == nil && (old == nil || old.text != next.text || m.force || m.revived[next.owner]) {
			for at < len(parts) && parts[at].level > next.level && !hasValue(counterpart, parts[at]) {
				at++
			}
			if next.key == "" { // further down, it would read as the end of another section
				parts = slices.Insert(parts, 0, next)
			} else {
				parts = slices.Insert(parts, at, next)
			}
			at++
		}
		if one == nil {
			continue
		}
		if baseText != "" || m.tabular {
			at = slices.Index(parts, one) + 1
		}
		if err := m.mergePart(ctx, old, one, next); err != nil {
			return "", err
		}
	}
	m.keepAdditions(base, local, here)
	for _, old := range slices.Backward(base.parts) {
		if one := here[old]; one != nil && !hasValue(origin, old) && m.withdraws(old, one, parts) {
			parts = slices.DeleteFunc(parts, func(other *part) bool { return other == one })
		}
	}
	if len(parts) == 0 {
		return "", nil
	}
	return local.with(parts), nil
}

// alreadyThere pairs the parts that are new to the pack with those that the project has anyway.
func (m *merger) alreadyThere(incoming, local page, origin, here map[*part]*part) map[*part]*part {
	fresh := slices.DeleteFunc(slices.Clone(incoming.parts), func(next *part) bool { return origin[next] != nil })
	spare := slices.DeleteFunc(slices.Clone(local.parts), func(one *part) bool { return hasValue(here, one) })
	there := pair(fresh, spare, func(next, one *part) int {
		if next.key == one.key && (m.tabular || next.owner != "" || next.text == one.text && next.title == one.title) {
			return next.likeness(one)
		}
		return 0
	})
	for i, next := range fresh {
		// The project's table has its own heading.
		if m.tabular && there[next] == nil && next.table == nil && i+1 < len(fresh) && fresh[i+1].table != nil &&
			there[fresh[i+1]] != nil {
			there[next] = there[fresh[i+1]]
		}
		if there[next] != nil && next.owner == "" {
			m.found = append(m.found, next.fingerprint())
		}
	}
	return there
}

func (m *merger) mergePart(ctx context.Context, old, one, next *part) (err error) {
	switch {
	case old == nil, m.shared[old.fingerprint()] && old.table == nil:
	case one.table == nil:
		one.text, err = m.lines(ctx, old.text, one.text, next.text)
	case !slices.Equal(old.table.columns, next.table.columns):
		one.table = nil
		one.text, err = m.lines(ctx, old.text, one.text, next.text)
	}
	return err
}

// keepAdditions counts a subsection of the project's as an edit of the dropped requirement that it is in.
func (m *merger) keepAdditions(base, local page, here map[*part]*part) {
	for _, one := range local.parts {
		if one.owner != "" && !m.asked(one.owner) && !hasValue(here, one) &&
			slices.ContainsFunc(base.parts, func(old *part) bool { return old.owner == one.owner }) {
			m.kept = append(m.kept, keptItem{one.owner, "the section " + one.name()})
		}
	}
}

// withdraws reports whether a part that the pack dropped leaves the project.
func (m *merger) withdraws(old, one *part, parts []*part) bool {
	after := parts[slices.Index(parts, one)+1:]
	switch {
	case m.shared[old.fingerprint()], m.held[old.owner]:
		return false
	case one.table != nil:
		return one.table.String() == one.table.head && slices.Equal(one.table.columns, old.table.columns)
	case len(after) > 0 && (after[0].table != nil || m.tabular && after[0].level > one.level):
		return false // it introduces rows that stay
	case len(after) > 0 && after[0].owner == "" && after[0].level > max(one.level, 2) && after[0].level < belowHeadings:
		return false // its subsection would join the requirement above
	case one.text != old.text:
		m.kept = append(m.kept, keptItem{old.owner, "the section " + one.name()})
		return false
	}
	return true
}

func hasValue[T comparable](pairs map[T]T, value T) bool {
	for _, v := range pairs {
		if v == value {
			return true
		}
	}
	return false
}

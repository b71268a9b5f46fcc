package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/document"
)

// Merge merges two edits of a board task by task, and returns the tasks that it marked as conflicts or that retention
// removed. It returns no board if both sides changed what stands around the tasks, which only a text merge can join.
func Merge(base, ours, theirs *Board) (merged *Board, conflicts, evicted []string) {
	merged, other := Parse(ours.doc), theirs
	if frame := theirs.Frame(); frame != base.Frame() && frame != ours.Frame() {
		if ours.Frame() != base.Frame() {
			return nil, nil, nil
		}
		merged.parse(theirs.text)
		other = ours
	}
	before := base.byKey()
	incoming := other.byKey()
	clashes := map[string]bool{}
	// Each completion goes to the top, so the oldest goes first.
	keys := slices.Concat(other.keys(), base.keys())
	done := len(other.Tasks) - len(other.in(Completed))
	slices.Reverse(keys[done:len(other.Tasks)])
	for i, key := range keys {
		was := before[key]
		mine := merged.byKey()[key]
		yours := incoming[key]
		if i >= len(other.Tasks) && yours != nil || same(was, yours) || same(mine, yours) {
			continue
		}
		wanted, agreed := yours, same(was, mine)
		if !agreed {
			wanted, agreed = mergeTask(was, mine, yours)
		}
		if !agreed {
			clashes[key], wanted = true, cmp.Or(mine, yours)
		}
		if merged.replace(mine, wanted) != nil {
			return nil, nil, nil
		}
	}
	if !slices.EqualFunc(merged.in(Completed), ours.in(Completed), same) &&
		!slices.EqualFunc(merged.in(Completed), theirs.in(Completed), same) && len(clashes) == 0 {
		merged.sortCompleted()
		for _, t := range merged.evict() {
			evicted = append(evicted, t.Name())
		}
	}
	return merged, merged.mark(clashes, ours.byKey(), theirs.byKey()), evicted
}

// Frame returns what stands around the tasks.
func (b *Board) Frame() string {
	lines := slices.Clone(b.lines)
	for _, t := range slices.Backward(b.Tasks) {
		lines = slices.Delete(lines, t.Line-1, t.Line-1+len(t.lines))
	}
	return document.Written(slices.DeleteFunc(lines, document.Line.Blank))
}

// keys identifies each task: by its id or else its title, and by how many like it came before.
func (b *Board) keys() []string {
	keys := make([]string, len(b.Tasks))
	seen := map[string]int{}
	for i, t := range b.Tasks {
		name := cmp.Or(strings.ToUpper(t.ID), t.Title)
		keys[i] = fmt.Sprint(name, "\x00", seen[name])
		seen[name]++
	}
	return keys
}

func (b *Board) byKey() map[string]*Task {
	tasks := map[string]*Task{}
	for i, key := range b.keys() {
		tasks[key] = b.Tasks[i]
	}
	return tasks
}

func same(a, b *Task) bool {
	return a == b || a != nil && b != nil && a.Section == b.Section && a.Text() == b.Text()
}

func (b *Board) replace(old, t *Task) error {
	switch {
	case old == nil && t == nil:
	case old == nil:
		return b.insert(t)
	case t == nil:
		b.Remove(old)
	default:
		return b.put(old, t)
	}
	return nil
}

// mergeTask joins two edits of one task field by field.
func mergeTask(was, mine, yours *Task) (merged *Task, agreed bool) {
	switch {
	case was == nil:
		return nil, false // two tasks took one id
	case mine == nil || yours == nil:
		return nil, cmp.Or(mine, yours).Done // a completion that the other side's retention removed
	}
	section, sectionOK := pick(was.Section, mine.Section, yours.Section)
	bare, bareOK := pick(was.bare(), mine.bare(), yours.bare())
	if !sectionOK || !bareOK {
		return nil, false
	}
	merged = mine
	if bare != mine.bare() {
		merged = yours
	}
	for _, field := range slices.Concat(mine.Fields, yours.Fields) {
		name := field.Name
		value, ok := pick(was.written(name), mine.written(name), yours.written(name))
		switch {
		case ok:
		case name == Updated:
			value = max(mine.written(name), yours.written(name))
		case name == Note:
			value = strings.Trim(mine.written(name)+" "+strings.TrimPrefix(yours.written(name), was.written(name)), " ")
		default:
			return nil, false
		}
		merged = merged.With(Set(name, value))
	}
	merged = merged.ticked(section == Completed)
	merged = merged.rewritten(merged.Text())
	merged.Section = section
	return merged, !merged.breaches().Since(slices.Concat(mine.breaches(), yours.breaches())).Failed()
}

func pick[T comparable](was, mine, yours T) (T, bool) {
	if mine == was {
		return yours, true
	}
	return mine, yours == was || yours == mine
}

func (t *Task) written(name string) string {
	if at := t.field(name); at >= 0 {
		return t.Fields[at].Value
	}
	return ""
}

// bare returns what the entry says beside its box and the first field of each name.
func (t *Task) bare() string {
	lines := slices.Clone(t.lines)
	for i, field := range slices.Backward(t.Fields) {
		if t.field(field.Name) == i {
			lines = slices.Delete(lines, field.line-t.Line, field.line-t.Line+field.lines)
		}
	}
	return lines[0].Content + "\n" + document.Written(lines[1:])
}

// sortCompleted puts the newest first, if all are dated.
func (b *Board) sortCompleted() {
	done := b.in(Completed)
	if slices.ContainsFunc(done, func(t *Task) bool { return t.updated() == "" }) {
		return
	}
	sorted := slices.SortedStableFunc(slices.Values(done), func(x, y *Task) int {
		return strings.Compare(y.updated(), x.updated())
	})
	for i, place := range slices.Backward(done) {
		if sorted[i] != place {
			b.splice(place.Line-1, place.Line-1+len(place.lines), sorted[i].Text())
		}
	}
}

// mark puts both sides of each clashing task between git's markers, each with its section.
func (b *Board) mark(clashes map[string]bool, ours, theirs map[string]*Task) []string {
	side := func(t *Task) (state Section, text string) {
		if t == nil {
			return "removed", ""
		}
		return t.Section, t.Text()
	}
	var names []string
	tasks := b.Tasks
	for i, key := range slices.Backward(b.keys()) {
		if clashes[key] {
			oursState, oursText := side(ours[key])
			theirsState, theirsText := side(theirs[key])
			t := tasks[i]
			b.splice(t.Line-1, t.Line-1+len(t.lines),
				fmt.Sprintf("<<<<<<< ours: %s\n%s=======\n%s>>>>>>> theirs: %s\n", oursState, oursText, theirsText,
					theirsState))
			names = append(names, t.Name())
		}
	}
	return names
}

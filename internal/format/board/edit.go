package board

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Editable returns why tasks cannot be written to this board, or nil.
func (b *Board) Editable() error {
	switch {
	case b.doc == nil:
		return finding.New("no_board", "there is no "+TodoFile, "sluice board init")
	case b.Tracker() != "":
		return finding.New("external_board", "the tasks are kept in "+finding.Line(b.Tracker(), 100),
			"change them there").At(TodoFile, 0)
	}
	return nil
}

// Open is Read for a board that is to be edited.
func Open(source document.Source) (*Board, error) {
	b, err := Read(source)
	return b, cmp.Or(err, b.Editable())
}

// Add puts a new task at the end of Pending.
func (b *Board) Add(id, title string, fields ...Field) error {
	title = oneLine(title)
	if title == "" {
		return finding.Usage("usage", "the title is empty", `sluice board add "What is to be done"`)
	}
	t := readTask(document.Lines("- [ ] " + id + " — " + title + "\n")).With(fields...)
	t.Section = Pending
	if err := t.breaches().Err(); err != nil {
		return unplaced(err)
	}
	return b.insert(t)
}

// Move puts a task in a section with some fields set, and drops the fields that do not hold there.
// It refuses what would break the section's rules. Completing returns the entries that retention removed.
func (b *Board) Move(id string, to Section, fields ...Field) (evicted []*Task, err error) {
	old, err := b.Find(id)
	if err != nil {
		return nil, err
	}
	t := old.With(slices.Concat(lapsing(old, to), fields)...).ticked(to == Completed)
	t = t.rewritten(t.Text())
	t.Section = to
	// What was wrong with it before is for lint to report.
	if fresh := t.breaches().Since(old.breaches()); fresh.Failed() {
		return nil, unplaced(fresh)
	}
	if err := b.put(old, t); err != nil || to != Completed {
		return nil, err
	}
	return b.evict(), nil
}

func unplaced(err error) finding.List {
	var found finding.List
	for _, f := range finding.From(err) {
		if f.Severity == finding.Error {
			found = append(found, f.At("", 0))
		}
	}
	return found
}

// lapsing returns the edits that take away what no longer holds for a task in a section.
func lapsing(t *Task, to Section) []Field {
	var edits []Field
	drop := func(when bool, names ...string) {
		for _, name := range names {
			if when && t.Get(name) != "" {
				edits = append(edits, Set(name, ""))
			}
		}
	}
	drop(to == Pending || to == Deferred, Agent, Scope, Base)
	drop(to != Blocked, BlockedBy)
	drop(to != Deferred && t.Section == Deferred, Reason, ResumeWhen)
	drop(to != ReadyToLand && to != Blocked, Landing)
	drop(to != Completed, Landed)
	drop(to == Completed, Base)
	if to == Completed && t.Scope().held() {
		edits = append(edits, Set(Scope, Released))
	}
	return edits
}

// Remove deletes a task, as when it is cancelled.
func (b *Board) Remove(t *Task) {
	b.remove([]*Task{t})
}

// remove deletes tasks, given in the board's order, and reads the board again only once.
func (b *Board) remove(tasks []*Task) {
	var kept []document.Line // from the end
	end := len(b.lines)
	keep := func(from int) {
		for ; end > from; end-- {
			kept = append(kept, b.lines[end-1])
		}
	}
	for _, t := range slices.Backward(tasks) {
		keep(t.Line - 1 + len(t.lines))
		end = t.Line - 1
		if end > 0 && b.lines[end-1].Blank() && (len(kept) == 0 || kept[len(kept)-1].Blank()) {
			end--
		}
	}
	keep(0)
	slices.Reverse(kept)
	b.parse(document.Written(kept))
}

// put writes t in old's place, or at its place in another section.
func (b *Board) put(old, t *Task) error {
	if old.Section == t.Section {
		b.splice(old.Line-1, old.Line-1+len(old.lines), t.Text())
		return nil
	}
	if _, err := b.home(t); err != nil {
		return err
	}
	b.Remove(old)
	return b.insert(t)
}

// home returns the heading that a task belongs under: that of its workstream where the section has those.
func (b *Board) home(t *Task) (heading, error) {
	under := slices.DeleteFunc(slices.Clone(b.headings), func(h heading) bool { return h.section != t.Section })
	if len(under) == 0 {
		return heading{}, finding.New("board_heading_missing", fmt.Sprintf("the board has no section %q", t.Section),
			"sluice board migrate").At(TodoFile, 0)
	}
	for _, group := range []string{cmp.Or(t.Get(Workstream), t.group), "General"} {
		at := slices.IndexFunc(under, func(h heading) bool {
			return h.level == 3 && fold(h.title) == fold(group)
		})
		if at >= 0 && t.Section != Completed {
			return under[at], nil
		}
	}
	return under[0], nil
}

// insert adds a task after the others under its heading, or before them if it is the newest completion.
func (b *Board) insert(t *Task) error {
	h, err := b.home(t)
	if err != nil {
		return err
	}
	siblings := slices.DeleteFunc(slices.Clone(b.Tasks), func(other *Task) bool {
		return other.Line <= h.line || other.Line > h.end
	})
	gap := ""
	if len(siblings) > 1 && b.lines[siblings[1].Line-2].Blank() {
		gap = "\n"
	}
	switch {
	case len(siblings) == 0:
		at := h.end
		for b.lines[at-1].Blank() {
			at--
		}
		if at == h.end && at < len(b.lines) {
			gap = "\n"
		}
		b.splice(at, at, "\n"+t.Text()+gap)
	case t.Section == Completed:
		b.splice(siblings[0].Line-1, siblings[0].Line-1, t.Text()+gap)
	default:
		last := siblings[len(siblings)-1]
		b.splice(last.Line-1+len(last.lines), last.Line-1+len(last.lines), gap+t.Text())
	}
	if !slices.ContainsFunc(b.in(t.Section), func(written *Task) bool { return written.Text() == t.Text() }) {
		return finding.New("board_unclosed", "a task written here would not be read as one",
			"close the code block or the comment that is open in this section").At(TodoFile, h.line+1)
	}
	return nil
}

// evict removes the oldest completions beyond the retention.
func (b *Board) evict() []*Task {
	done := slices.DeleteFunc(b.in(Completed), func(t *Task) bool { return !t.Done })
	overflow := done[min(b.retention(), len(done)):]
	if len(overflow) > 0 {
		b.remove(overflow)
	}
	return overflow
}

// splice replaces the lines from one index up to another.
func (b *Board) splice(from, to int, text string) {
	offset := func(index int) int {
		if index == len(b.lines) {
			return len(b.text)
		}
		return b.lines[index].Start
	}
	b.parse(b.text[:offset(from)] + text + b.text[offset(to):])
}

package board

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Entry is a specification, a decision, a handoff or a part of the archive.
type Entry struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`

	under  string // the heading that it stands under
	lines  int
	headed bool // it starts with a heading of its own
}

// Notes is the board's documents beside todo.md.
type Notes struct{ Specs, Decisions, Handoffs []Entry }

// ReadNotes reads those of the documents that exist.
func ReadNotes(source document.Source) (Notes, error) {
	specs, specsErr := readEntries(source, SpecsFile)
	decisions, decisionsErr := readEntries(source, DecisionsFile)
	handoffs, handoffsErr := readEntries(source, HandoffFile)
	return Notes{specs, decisions, handoffs}, slices.Concat(finding.From(specsErr), finding.From(decisionsErr),
		finding.From(handoffsErr)).Err()
}

func readEntries(source document.Source, name string) ([]Entry, error) {
	doc, err := document.Read(source, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return entriesOf(name, document.Lines(doc.Plain())), doc.Conflicts().Err()
}

// entriesOf takes a heading with an id for one entry, with all that is under it. So is any section
// outside specs.md; elsewhere each list item and each paragraph is one.
func entriesOf(name string, lines []document.Line) []Entry {
	var entries []Entry
	under := ""
	for i := 0; i < len(lines); {
		line, end := lines[i], i+1
		id, title := splitID(line.Content)
		switch {
		case line.IsHeading() && (id != "" || line.Level == 2 && name != SpecsFile && !holdsIDs(lines[end:])):
			end = document.SectionEnd(lines, i)
		case line.IsHeading():
			under, i = line.Content, end
			continue
		case line.Blank() || line.Kind == document.Hidden:
			i = end
			continue
		case line.Item && line.Kind == document.Prose:
			end = entryEnd(lines, i)
		default:
			for end < len(lines) && continuesParagraph(lines[end]) {
				end++
			}
		}
		entries = append(entries, Entry{
			File: name, Line: line.Number, ID: id, Title: finding.Line(title, 100), Text: document.Join(lines[i:end]),
			under: under, lines: end - i, headed: line.IsHeading(),
		})
		i = end
	}
	return entries
}

func continuesParagraph(line document.Line) bool {
	startsItem := line.Item && line.Indent == 0
	return line.Kind == document.Code || !line.Blank() && !line.IsHeading() && !startsItem
}

// holdsIDs reports whether the next heading is a deeper one with an id.
func holdsIDs(lines []document.Line) bool {
	at := slices.IndexFunc(lines, document.Line.IsHeading)
	if at < 0 || lines[at].Level <= 2 {
		return false
	}
	id, _ := splitID(lines[at].Content)
	return id != ""
}

// Get returns the value of the entry's first "Name: value" line with that name.
func (e Entry) Get(name string) string {
	for _, line := range document.Lines(e.Text) {
		if field, ok := readField(line); ok && strings.EqualFold(field.Name, name) {
			return field.Value
		}
	}
	return ""
}

const (
	status       = "Status"
	supersedes   = "Supersedes"
	supersededBy = "Superseded by"
)

func (e Entry) superseded() bool { return strings.HasPrefix(fold(e.Get(status)), "superseded") }

var anyID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z]+(?:-[A-Z0-9]+)*-[0-9]+\b`) })

// idsIn returns the ids of tasks, specifications and decisions that a text mentions, in capitals.
func idsIn(text string) []string { return anyID().FindAllString(strings.ToUpper(text), -1) }

func find(entries []Entry, id string) int {
	return slices.IndexFunc(entries, func(e Entry) bool { return e.ID != "" && strings.EqualFold(e.ID, id) })
}

// lintHeadings reports the headings within an entry that would start one of their own but for a space.
func (e Entry) lintHeadings() finding.List {
	var found finding.List
	for _, line := range document.Lines(e.Text) {
		if meant, slipped := line.Meant(); slipped && meant.Level > 0 {
			if id, _ := splitID(meant.Content); id != "" {
				found = append(found, finding.Warn("board_heading_unread", "the heading of "+id+" is not read as one",
					"put a space after the #").At(e.File, e.Line))
			}
		}
	}
	return found
}

func (n Notes) lint(b *Board) finding.List {
	var found finding.List
	for _, entries := range [][]Entry{n.Specs, n.Decisions, n.Handoffs} {
		first := map[string]int{}
		for _, e := range entries {
			found = append(found, e.lintHeadings()...)
			if line := first[e.ID]; line > 0 && e.ID != "" && e.headed {
				found = append(found, finding.New("board_duplicate_id",
					fmt.Sprintf("%s is also on line %d", e.ID, line),
					"join them, or give one a new id").At(e.File, e.Line))
			} else if e.headed {
				first[e.ID] = e.Line
			}
		}
	}
	decided := map[string]bool{}
	for _, e := range n.Decisions {
		decided[strings.ToUpper(e.ID)] = true
	}
	for _, e := range n.Decisions {
		successors := idsIn(e.Get(supersededBy))
		if e.superseded() && len(successors)+len(idsIn(e.Get(status))) == 0 ||
			slices.ContainsFunc(successors, func(id string) bool { return !decided[id] }) {
			found = append(found, finding.Warn("board_superseded", e.ID+" is superseded by no decision that is here",
				`name one after "Superseded by:"`).At(e.File, e.Line))
		}
	}
	tasks := map[string]*Task{}
	holdsTasks := len(n.Handoffs) > 0 && b.doc != nil && b.Tracker() == ""
	for _, t := range slices.Backward(b.Tasks) {
		tasks[strings.ToUpper(t.ID)] = t
	}
	delete(tasks, "")
	for _, e := range n.Handoffs {
		if t := tasks[strings.ToUpper(e.ID)]; t != nil && t.Done || t == nil && ValidID(e.ID) && holdsTasks {
			found = append(found, finding.Warn("board_handoff_obsolete",
				e.ID+" is no open task, and still has a handoff",
				"sluice board handoff "+e.ID+" --clear").At(e.File, e.Line))
		}
	}
	return found
}

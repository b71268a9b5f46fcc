// Package board reads and edits CSDD's shared state in .csdd/: who works on what, and the durable
// specifications and decisions. It reads whatever people wrote, and reports what breaks the rules.
// Paths are relative to the checkout's root, and what other checkouts hold arrives as values.
package board

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// The board's files.
const (
	Dir           = ".csdd"
	TodoFile      = Dir + "/todo.md"
	SpecsFile     = Dir + "/specs.md"
	DecisionsFile = Dir + "/decisions.md"
	HandoffFile   = Dir + "/handoff.md"
	ArchiveDir    = Dir + "/archive"
)

// Section is a heading of todo.md, and so the state of the tasks under it.
type Section string

// The sections that the rules know.
const (
	InProgress  Section = "In Progress"
	ReadyToLand Section = "Ready to Land"
	Blocked     Section = "Blocked"
	Pending     Section = "Pending"
	Deferred    Section = "Deferred"
	Completed   Section = "Recently Completed"
)

var sections = []Section{InProgress, ReadyToLand, Blocked, Pending, Deferred, Completed}

// Active reports whether a task in this section is under way.
func (s Section) Active() bool { return s == InProgress || s == ReadyToLand || s == Blocked }

// Rank returns its place among the six, or -1.
func (s Section) Rank() int { return slices.Index(sections, s) }

func (s Section) known() bool { return slices.Contains(sections, s) }

// ParseSection reads a section's name, or its first word, in any letter case.
func ParseSection(name string) (Section, error) {
	for _, section := range sections {
		first, _, _ := strings.Cut(string(section), " ")
		if fold(name) == fold(string(section)) ||
			fold(name) == fold(first) {
			return section, nil
		}
	}
	return "", finding.Usage("usage", strconv.Quote(name)+" is no section of the board",
		"use in-progress, ready, blocked, pending or deferred")
}

// Board is todo.md.
type Board struct {
	Tasks []*Task

	doc      *document.Document // nil where there is no file
	text     string             // with plain line ends, and with the edits so far
	lines    []document.Line
	headings []heading
}

// heading is a section or a workstream within one. Its body ends at the next of either.
type heading struct {
	level     int
	title     string
	section   Section
	line, end int // indexes of lines
}

// Read reads todo.md. Where there is none, the board is empty.
func Read(source document.Source) (*Board, error) {
	doc, err := document.Read(source, TodoFile)
	if errors.Is(err, fs.ErrNotExist) {
		return &Board{}, nil
	}
	if err == nil {
		err = doc.Within(mostMegabytes, "move some tasks to "+ArchiveDir)
	}
	if err != nil {
		return &Board{}, err
	}
	b, text := &Board{doc: doc}, doc.Plain()
	lines := document.Lines(text)
	if err := checkSize(doc, lines); err != nil {
		return &Board{}, err
	}
	b.take(text, lines)
	return b, nil
}

// Parse reads the text of a todo.md.
func Parse(doc *document.Document) *Board {
	b := &Board{doc: doc}
	b.parse(doc.Plain())
	return b
}

// Equal reports whether two boards say the same, however they were saved.
func (b *Board) Equal(other *Board) bool { return b.text == other.text }

// Unfinished returns the open tasks of the board that a task depends on.
func (b *Board) Unfinished(t *Task) []*Task {
	var open []*Task
	for _, id := range idsIn(t.Get(DependsOn)) {
		if parent := b.Task(id); parent != nil && !parent.Done {
			open = append(open, parent)
		}
	}
	return open
}

// Today returns the date as the board writes it.
func Today() string { return time.Now().Format(time.DateOnly) }

// Bytes returns the file with its edits, in the encoding that it was saved in.
func (b *Board) Bytes() ([]byte, error) { return b.doc.Rewrite(b.text) }

func (b *Board) parse(text string) { b.take(text, document.Lines(text)) }

func startsTask(line document.Line) bool { return line.HasBox() && line.Indent == 0 }

func (b *Board) take(text string, lines []document.Line) {
	b.text, b.lines, b.Tasks, b.headings = text, lines, nil, nil
	var section Section
	var group string
	for i := 0; i < len(b.lines); i++ {
		switch line := b.lines[i]; {
		case line.IsHeading() && line.Level > 1 && line.Indent < 4:
			group = line.Content
			if line.Level == 2 {
				section, group = sectionNamed(line.Content), ""
			}
			if n := len(b.headings); n > 0 {
				b.headings[n-1].end = i
			}
			b.headings = append(b.headings, heading{line.Level, line.Content, section, i, len(b.lines)})
		case startsTask(line):
			task := readTask(b.lines[i:entryEnd(b.lines, i)])
			task.Section, task.group = section, group
			b.Tasks = append(b.Tasks, task)
			i = i + len(task.lines) - 1
		}
	}
}

func sectionNamed(title string) Section {
	if at := slices.IndexFunc(sections, func(s Section) bool { return fold(title) == fold(string(s)) }); at >= 0 {
		return sections[at]
	}
	return Section(title)
}

// entryEnd returns the index after the last line that is indented under a task.
func entryEnd(lines []document.Line, start int) int {
	end := start + 1
	for i := end; i < len(lines); i++ {
		switch line := lines[i]; {
		case line.Blank():
		case line.Indent > 0 && !line.IsHeading(), line.Block != nil && line.Block == lines[end-1].Block:
			end = i + 1
		default:
			return end
		}
	}
	return end
}

// Task returns the first task with an id, in any letter case, or nil.
func (b *Board) Task(id string) *Task {
	at := slices.IndexFunc(b.Tasks, func(t *Task) bool {
		return t.ID != "" && strings.EqualFold(t.ID, id)
	})
	if at >= 0 {
		return b.Tasks[at]
	}
	return nil
}

// Find is Task for an id that a person typed, which must name exactly one.
func (b *Board) Find(id string) (*Task, error) {
	t := b.Task(id)
	if t == nil {
		return nil, finding.Usage("unknown_task", "the board has no task "+strconv.Quote(id),
			"`sluice board list` shows the tasks")
	}
	twin := slices.IndexFunc(b.Tasks, func(other *Task) bool {
		return other != t && strings.EqualFold(other.ID, id)
	})
	if twin >= 0 {
		return nil, duplicate(b.Tasks[twin], t)
	}
	return t, nil
}

func (b *Board) in(section Section) []*Task {
	return slices.DeleteFunc(slices.Clone(b.Tasks), func(t *Task) bool { return t.Section != section })
}

func (b *Board) sectionHeadings() []heading {
	return slices.DeleteFunc(slices.Clone(b.headings), func(h heading) bool { return h.level != 2 })
}

// labelled returns the lines outside any task that read "label: value".
func (b *Board) labelled(label string) []Field {
	var found []Field
	for _, line := range b.lines {
		if field, ok := readField(line); ok && line.Indent == 0 && line.Mark == 0 && fold(field.Name) == fold(label) {
			found = append(found, field)
		}
	}
	return found
}

const defaultRetention = 5

func (b *Board) retention() int {
	for _, field := range b.labelled("Retention") {
		if n, err := strconv.Atoi(field.Value); err == nil && n > 0 {
			return n
		}
	}
	return defaultRetention
}

// Tracker names the tracker that holds the tasks in place of the board, or is "".
func (b *Board) Tracker() string {
	if !slices.ContainsFunc(b.labelled("Mode"), func(f Field) bool { return fold(f.Value) == "external" }) {
		return ""
	}
	return append(b.labelled("Tracker"), Field{Value: "an external tracker"})[0].Value
}

// fold makes names comparable: lower case, with only letters and digits.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

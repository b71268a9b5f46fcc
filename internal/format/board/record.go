package board

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// page is one of the documents beside todo.md, open for an edit.
type page struct {
	doc     *document.Document
	lines   []document.Line
	entries []Entry
}

func openPage(source document.Source, name string) (*page, error) {
	doc, err := document.Read(source, name)
	if errors.Is(err, fs.ErrNotExist) {
		doc, err = document.Decode(name, Fresh()[name])
	}
	if err == nil {
		err = doc.Conflicts().Err()
	}
	if err != nil {
		return nil, err
	}
	p := &page{doc: doc}
	p.parse(doc.Plain())
	return p, nil
}

func (p *page) parse(text string) {
	p.lines = document.Lines(text)
	p.entries = entriesOf(p.doc.Name, p.lines)
}

// splice replaces lines with a block that stands between blank lines.
func (p *page) splice(from, to int, block string) {
	parts := []string{
		strings.TrimRight(document.Written(p.lines[:from]), "\n"), strings.TrimSpace(block),
		strings.Trim(document.Written(p.lines[to:]), "\n"),
	}
	p.parse(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n")
}

// bytes returns the file, unless the entry that was written cannot be read back.
func (p *page) bytes(written string) ([]byte, error) {
	if written != "" && find(p.entries, written) < 0 {
		return nil, finding.New("board_unclosed", "an entry written here would not be read as one",
			"close the code block or the comment that is open").At(p.doc.Name, 0)
	}
	return p.doc.Rewrite(document.Written(p.lines))
}

func bullets(fields ...Field) string {
	var text strings.Builder
	for _, field := range fields {
		if value := oneLine(field.Value); value != "" {
			fmt.Fprintf(&text, "- %s: %s\n", field.Name, value)
		}
	}
	return text.String()
}

// paragraphs keeps a text from opening a heading, a code block or a comment of the document's.
func paragraphs(text string) string {
	return document.EscapeBlocks(strings.TrimSpace(finding.Plain(text)))
}

// Decision is a direction that was taken, proposed or rejected.
type Decision struct {
	Title, Status                                            string
	Context, Decision, Rationale, Consequences, Alternatives string
	// Scope is a Scope field's value, by which Context finds the decision.
	Scope      string
	Supersedes []string
}

// DecisionPrefix returns how the ids in decisions.md start.
func DecisionPrefix(source document.Source) string {
	entries, _ := readEntries(source, DecisionsFile) // RecordDecision reports one that cannot be read
	for _, e := range slices.Backward(entries) {
		if ids := idsIn(e.ID); len(ids) == 1 {
			return strings.TrimRight(e.ID, "0123456789")
		}
	}
	return "DEC-"
}

// RecordDecision returns decisions.md with a decision added, and linked both ways to those that it supersedes.
func RecordDecision(source document.Source, id, date string, d Decision) ([]byte, error) {
	p, err := openPage(source, DecisionsFile)
	if err != nil {
		return nil, err
	}
	d.Status = strings.ToLower(cmp.Or(d.Status, "accepted"))
	switch {
	case oneLine(d.Title) == "":
		return nil, finding.Usage("usage", "the title is empty", "say in a line what was decided")
	case !slices.Contains([]string{"accepted", "proposed", "rejected"}, d.Status):
		return nil, finding.Usage("usage", fmt.Sprintf("a new decision cannot be %q", d.Status),
			"use accepted, proposed or rejected")
	case d.Status != "accepted" && len(d.Supersedes) > 0:
		return nil, finding.Usage("usage", "only an accepted decision supersedes another",
			"leave out --status or --supersedes")
	}
	for _, old := range d.Supersedes {
		if err := p.supersede(old, id); err != nil {
			return nil, err
		}
	}
	marks := "##"
	at := slices.IndexFunc(p.entries, func(e Entry) bool { return e.ID != "" })
	if at >= 0 &&
		p.lines[p.entries[at].Line-1].Level > 2 {
		marks = "###"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s — %s\n\n%s", marks, id, oneLine(d.Title),
		bullets(Set(status, d.Status), Set("Date", date), Set(Scope, d.Scope),
			Set(supersedes, strings.ToUpper(strings.Join(d.Supersedes, ", ")))))
	for _, part := range []Field{
		Set("Context", d.Context), Set("Decision", cmp.Or(d.Decision, d.Title)), Set("Rationale", d.Rationale),
		Set("Consequences", d.Consequences), Set("Alternatives Considered", d.Alternatives),
	} {
		if body := paragraphs(part.Value); body != "" {
			fmt.Fprintf(&text, "\n%s# %s\n\n%s\n", marks, part.Name, body)
		}
	}
	p.splice(len(p.lines), len(p.lines), text.String())
	return p.bytes(id)
}

func (p *page) supersede(old, by string) error {
	at := find(p.entries, old)
	if at < 0 {
		return finding.Usage("unknown_decision", fmt.Sprintf("there is no decision %q", old),
			"name one of "+DecisionsFile)
	}
	e := p.entries[at]
	if e.superseded() {
		return finding.New("superseded_already", e.ID+" is superseded already",
			"supersede "+cmp.Or(e.Get(supersededBy), "its successor")).At(e.File, e.Line)
	}
	var text strings.Builder
	linked := false
	for i, line := range p.lines {
		field, isField := readField(line)
		switch within := i >= e.Line && i < e.Line-1+e.lines && isField; {
		case within && !linked && strings.EqualFold(field.Name, status):
			label := strings.TrimSuffix(strings.TrimRight(line.Text, " \t"), field.Value)
			text.WriteString(label + "superseded\n" + strings.Replace(label, field.Name, supersededBy, 1) + by + "\n")
			linked = true
		case within && strings.EqualFold(field.Name, supersededBy) && len(idsIn(field.Value)) == 0:
		case i == e.Line-1 && e.Get(status) == "":
			text.WriteString(line.Text + "\n\n" + bullets(Set(status, "superseded"), Set(supersededBy, by)))
			linked = true
		default:
			text.WriteString(line.Text + "\n")
		}
	}
	p.parse(text.String())
	return nil
}

// Specification is something that must stay true of the project.
type Specification struct {
	Title, Text, Scope string
	// Section is its heading in specs.md, by default Requirements.
	Section string
}

// RecordSpecification returns specs.md with a specification at the end of its section.
func RecordSpecification(source document.Source, id string, s Specification) ([]byte, error) {
	p, err := openPage(source, SpecsFile)
	if err != nil {
		return nil, err
	}
	if oneLine(s.Title) == "" {
		return nil, finding.Usage("usage", "the title is empty", "say in a line what must be true")
	}
	section := cmp.Or(oneLine(s.Section), "Requirements")
	text := strings.TrimSpace(fmt.Sprintf("### %s — %s\n\n%s", id, oneLine(s.Title), bullets(Set(Scope, s.Scope)))) +
		"\n\n" + paragraphs(s.Text)
	at := slices.IndexFunc(p.lines, func(line document.Line) bool {
		return line.IsHeading() && line.Level == 2 && strings.HasPrefix(fold(line.Content), fold(section))
	})
	end := len(p.lines)
	if at < 0 {
		text = "## " + section + "\n\n" + text
	} else {
		end = document.SectionEnd(p.lines, at)
	}
	p.splice(end, end, text)
	return p.bytes(id)
}

// Handoff is what the next one to take up a task would get wrong without being told.
type Handoff struct{ Checkpoint, Risk, Next string }

// RecordHandoff returns handoff.md with a task's entry written, in place of any that it had.
func RecordHandoff(source document.Source, id, title, date string, h Handoff) ([]byte, error) {
	if oneLine(h.Checkpoint) == "" || oneLine(h.Risk) == "" {
		return nil, finding.Usage("usage", "a handoff needs the point where work stopped, and a risk in resuming it",
			"give --checkpoint and --risk; with no such risk, a Note on the task is enough")
	}
	p, err := openPage(source, HandoffFile)
	if err != nil {
		return nil, err
	}
	from, to := p.span(id)
	p.splice(from, to, fmt.Sprintf("## %s — %s\n\n%s", id, oneLine(title),
		bullets(Set(Updated, date), Set("Checkpoint", h.Checkpoint), Set("Risk", h.Risk), Set("Next", h.Next))))
	return p.bytes(id)
}

// ClearHandoff returns handoff.md without a task's entry, and that entry. Both are empty if it has none.
func ClearHandoff(source document.Source, id string) (content []byte, removed string, err error) {
	p, err := openPage(source, HandoffFile)
	if err != nil || find(p.entries, id) < 0 {
		return nil, "", err
	}
	from, to := p.span(id)
	removed = document.Written(p.lines[from:to])
	p.splice(from, to, "")
	content, err = p.bytes("")
	return content, removed, err
}

// span returns the lines of an entry, or the end of the page.
func (p *page) span(id string) (from, to int) {
	if at := find(p.entries, id); at >= 0 {
		return p.entries[at].Line - 1, p.entries[at].Line - 1 + p.entries[at].lines
	}
	return len(p.lines), len(p.lines)
}

// Complete returns the files with a task completed: its scope released, retention applied and its
// handoff cleared. removed holds the entries that went.
func Complete(
	source document.Source, id string, fields ...Field,
) (files map[string][]byte, removed []string, err error) {
	b, err := Open(source)
	if err != nil {
		return nil, nil, err
	}
	evicted, err := b.Move(id, Completed, fields...)
	if err != nil {
		return nil, nil, err
	}
	for _, t := range evicted {
		removed = append(removed, t.Text())
	}
	files = map[string][]byte{}
	handoffs, handoff, err := ClearHandoff(source, id)
	if err != nil {
		return nil, nil, err
	}
	if handoffs != nil {
		files[HandoffFile] = handoffs
		removed = append(removed, handoff)
	}
	files[TodoFile], err = b.Bytes()
	return files, removed, err
}

package board

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// The fields that the rules know.
const (
	Owner        = "Owner"
	Agent        = "Agent"
	Scope        = "Scope"
	Updated      = "Updated"
	Target       = "Target"
	Base         = "Base"
	DependsOn    = "Depends on"
	BlockedBy    = "Blocked by"
	Workstream   = "Workstream"
	Issue        = "Issue"
	Note         = "Note"
	Landing      = "Landing"
	Verification = "Verification"
	Landed       = "Landed"
	Reason       = "Reason"
	ResumeWhen   = "Resume when"
)

var fieldNames = []string{
	Owner, Agent, Scope, Updated, Target, Base, DependsOn, BlockedBy, Workstream, Issue, Note, Landing, Verification,
	Landed, Reason, ResumeWhen,
}

// Released is the scope of a task that holds none any more.
const Released = "released"

// Task is an entry of todo.md.
type Task struct {
	ID, Title string
	Section   Section
	Done      bool
	Fields    []Field
	Line      int

	group string // the workstream heading above it
	lines []document.Line
}

// Field is a "Name: value" bullet. In an edit, an empty value removes it.
type Field struct {
	Name, Value string

	line, lines int
}

// Set returns a field for an edit.
func Set(name, value string) Field { return Field{Name: name, Value: value} }

func readTask(lines []document.Line) *Task {
	t := &Task{Done: lines[0].Ticked(), Line: lines[0].Number, lines: lines}
	t.ID, t.Title = splitID(lines[0].Content)
	indent, open := 0, false
	for _, line := range lines[1:] {
		if indent == 0 && line.Item && line.Kind == document.Prose {
			indent = line.Indent
		}
		switch field, isField := readField(line); {
		case line.Blank():
		case line.Item && line.Indent <= indent && line.Kind == document.Prose:
			open = isField && line.Mark == 0
			if open {
				t.Fields = append(t.Fields, field)
			}
		case open && line.Kind == document.Prose:
			last, glue := &t.Fields[len(t.Fields)-1], " "
			if line.Item && last.Value != "" {
				glue = ", "
			}
			last.Value = strings.TrimSpace(last.Value + glue + line.Content)
			last.lines = line.Number - last.line + 1
		default:
			open = false
		}
	}
	return t
}

func readField(line document.Line) (Field, bool) {
	const longestName = 30
	name, value, found := strings.Cut(line.Content, ":")
	if strings.HasPrefix(name, "**") && !strings.HasSuffix(name, "**") {
		value = strings.TrimPrefix(value, "**")
	}
	name = strings.Trim(name, "*_ ")
	if at := slices.IndexFunc(fieldNames, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
		name = fieldNames[at]
	}
	return Field{name, strings.TrimSpace(value), line.Number, 1}, found && name != "" && len(name) <= longestName &&
		line.Kind == document.Prose && line.Level == 0
}

var leadingID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[*` + "`" + `\[]*([A-Za-z]+(?:-[A-Za-z0-9]+)*-[0-9]+)[*` + "`" +
		`\]]*(?:[\s\x{a0}:.–—-]+|$)`)
})

// splitID parts "T-001 — Title". A foreign id, such as "GitHub #21", is known by the dash after it and a digit in it.
func splitID(text string) (id, title string) {
	const longestID = 40
	if match := leadingID().FindStringSubmatch(text); match != nil && !strings.HasPrefix(text[len(match[0]):], "/") {
		return match[1], text[len(match[0]):]
	}
	id, title, found := strings.Cut(text, " — ")
	if found && len(id) <= longestID &&
		strings.ContainsAny(id, "0123456789") {
		return strings.Trim(id, "*` "), strings.TrimSpace(title)
	}
	return "", text
}

// Get returns a field's value, or "" if it has none or only a dash.
func (t *Task) Get(name string) string {
	if at := t.field(name); at >= 0 && strings.Trim(t.Fields[at].Value, "-–— ") != "" {
		return t.Fields[at].Value
	}
	return ""
}

func (t *Task) field(name string) int {
	return slices.IndexFunc(t.Fields, func(f Field) bool { return strings.EqualFold(f.Name, name) })
}

// Name returns its id, or else the start of its title.
func (t *Task) Name() string {
	if t.ID == "" {
		return strconv.Quote(finding.Line(t.Title, 40))
	}
	return t.ID
}

// Text returns the entry as it is written, with plain line ends.
func (t *Task) Text() string { return document.Written(t.lines) }

// Remarks returns the entry's lines that are neither its title nor a field, each after a line break.
func (t *Task) Remarks() string {
	var text strings.Builder
	for _, line := range t.lines[1:] {
		if !slices.ContainsFunc(t.Fields, func(f Field) bool {
			return f.line <= line.Number && line.Number < f.line+f.lines
		}) {
			text.WriteString("\n" + line.Text)
		}
	}
	return text.String()
}

// Claims reports whether the task holds a scope. One under a foreign heading may.
func (t *Task) Claims() bool {
	return !t.Done && (t.Section.Active() || !t.Section.known()) && t.Scope().held()
}

// Scope returns what the task says that it writes to.
func (t *Task) Scope() Extent { return ParseScope(t.Get(Scope)) }

// With returns the task with some fields set. Its other lines stay as they are.
func (t *Task) With(fields ...Field) *Task {
	for _, field := range fields {
		t = t.withField(field.Name, oneLine(field.Value))
	}
	return t
}

func (t *Task) withField(name, value string) *Task {
	bullet := "  - "
	from := len(t.lines)
	to := len(t.lines)
	if n := len(t.Fields); n > 0 {
		first := t.lines[t.Fields[0].line-t.Line]
		last := t.Fields[n-1]
		bullet, _, _ = strings.Cut(first.Text, first.Content)
		from = last.line - t.Line + last.lines
		// A new field goes before the first that usually follows it.
		if rank := slices.Index(fieldNames, name); rank >= 0 {
			later := slices.IndexFunc(t.Fields, func(f Field) bool {
				return slices.Index(fieldNames, f.Name) > rank
			})
			if later >= 0 {
				from = t.Fields[later].line - t.Line
			}
		}
		to = from
	}
	if at := t.field(name); at >= 0 {
		if t.Fields[at].Value == value {
			return t
		}
		from = t.Fields[at].line - t.Line
		to = from + t.Fields[at].lines
	}
	line := ""
	if value != "" {
		line = bullet + name + ": " + value + "\n"
	}
	return t.rewritten(document.Written(t.lines[:from]) + line + document.Written(t.lines[to:]))
}

func (t *Task) ticked(done bool) *Task {
	if t.Done == done {
		return t
	}
	text := []byte(t.Text())
	mark := byte(' ')
	if done {
		mark = 'x'
	}
	text[t.lines[0].MarkAt-t.lines[0].Start] = mark
	return t.rewritten(string(text))
}

func (t *Task) rewritten(text string) *Task {
	edited := readTask(document.Lines(text))
	edited.Section, edited.group = t.Section, t.group
	return edited
}

// oneLine keeps a text from becoming a field, a task or a comment of its own.
func oneLine(text string) string {
	return strings.NewReplacer("<!--", `<\!--`, "-->", `--\>`).
		Replace(strings.Join(strings.Fields(finding.Plain(text)), " "))
}

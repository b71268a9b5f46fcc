package board

import (
	"cmp"
	"embed"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Shape is what a checkout holds at .csdd.
type Shape string

// Shapes, in the order in which they are told apart.
const (
	Ambiguous Shape = "ambiguous"
	Absent    Shape = "absent"
	Current   Shape = "initialized"
	Older     Shape = "older"
	Partial   Shape = "partial"
	Malformed Shape = "malformed"
)

//go:embed templates
var templates embed.FS

var allFiles = []string{SpecsFile, TodoFile, DecisionsFile, HandoffFile}

// Fresh returns the four files of a new board.
func Fresh() map[string][]byte {
	files := map[string][]byte{}
	for _, name := range allFiles {
		files[name], _ = templates.ReadFile("templates/" + path.Base(name)) // they are embedded
	}
	return files
}

// Classify tells what a .csdd that is absent or a folder holds, and why it is partial or malformed.
func Classify(source document.Source) (Shape, finding.List) {
	if !source.Exists(Dir) {
		return Absent, nil
	}
	b, err := Read(source)
	faults := finding.From(err)
	if b.doc != nil {
		faults = slices.DeleteFunc(b.lintShape(), func(f finding.Finding) bool { return f.Code == "board_group" })
	}
	switch missing := b.missingFiles(source); {
	case len(missing) > 0:
		return Partial, missing
	case len(faults) == 0:
		return Current, nil
	case b.older():
		return Older, nil
	}
	return Malformed, faults
}

// missingFiles allows for the later shapes, in which the handoff is local and the tasks may be elsewhere.
func (b *Board) missingFiles(source document.Source) finding.List {
	later := source.Exists(Dir+"/.gitignore") || b.Tracker() != ""
	var found finding.List
	for _, name := range allFiles {
		if !source.Exists(name) && (!later || name == SpecsFile || name == DecisionsFile) {
			found = append(found, finding.New("board_file_missing", "this file of the board is missing",
				"restore it from git, or have `sluice board migrate` create it").At(name, 0))
		}
	}
	return found
}

// older recognises v0.1: its template's four sections, or none of today's and a sign of its own.
func (b *Board) older() bool {
	var have []Section
	for _, h := range b.sectionHeadings() {
		have = append(have, h.section)
	}
	if slices.Equal(have, []Section{InProgress, Pending, Blocked, Completed}) {
		return true
	}
	return b.Tracker() == "" && !slices.ContainsFunc(have, Section.known) &&
		(len(have) > 0 && len(b.Tasks) > 0 || slices.Contains(have, "Icebox") || strings.Contains(b.text, "v0.1"))
}

// Migrate returns the files that bring an older, partial or misordered board to the current shape.
// It drops no text, and invents no state.
func Migrate(source document.Source) (map[string][]byte, error) {
	files := map[string][]byte{}
	b, err := Read(source)
	for _, missing := range b.missingFiles(source) {
		files[missing.File] = Fresh()[missing.File]
	}
	if err != nil || b.doc == nil || b.Tracker() != "" {
		return files, err
	}
	before := b.text
	if err := b.migrate(); err != nil || b.text == before {
		return files, err
	}
	files[TodoFile], err = b.Bytes()
	return files, err
}

func (b *Board) migrate() error {
	var strays []*Task
	for _, t := range b.Tasks {
		if !t.Section.known() {
			strays = append(strays, t)
		}
	}
	if len(b.lintShape()) > 0 {
		b.reorder()
	}
	// Tasks under other headings now stand at the end of Pending, and their boxes and fields say where they belong.
	for _, stray := range slices.Backward(strays) {
		old := b.Tasks[slices.IndexFunc(b.Tasks, func(t *Task) bool { return t.Text() == stray.Text() })]
		t := old.rewritten(old.Text())
		t.Section = Pending
		switch {
		case t.Done:
			t.Section = Completed
		case t.Get(BlockedBy) != "":
			t.Section = Blocked
		case t.Get(Agent) != "" || t.Scope().held():
			t.Section = InProgress
		}
		if err := b.put(old, t); err != nil {
			return err
		}
	}
	at := slices.IndexFunc(b.headings, func(h heading) bool { return h.section == Completed })
	if at < 0 {
		return finding.New("board_unclosed", "a heading written at the end would not be read as one",
			"close the code block or the comment that is open").At(TodoFile, 0)
	}
	if line := b.headings[at].line + 1; len(b.labelled("Retention")) == 0 {
		gap := ""
		if line < len(b.lines) && !b.lines[line].Blank() {
			gap = "\n"
		}
		b.splice(line, line, "\nRetention: 5\n"+gap)
	}
	return nil
}

// reorder writes the six sections in their order. Any other heading stays as a line in bold.
func (b *Board) reorder() {
	headings := b.sectionHeadings()
	bodies := map[Section][]string{}
	others := []string{}
	block := func(from, to int) string { return strings.Trim(document.Written(b.lines[from:to]), "\n") }
	headings = append(headings, heading{line: len(b.lines)})
	for i, h := range headings[:len(headings)-1] {
		if body := block(h.line+1, headings[i+1].line); h.section.known() {
			bodies[h.section] = append(bodies[h.section], body)
		} else {
			others = append(others, "**"+h.title+"**", body)
		}
	}
	bodies[Pending] = append(bodies[Pending], others...)
	blocks := []string{cmp.Or(block(0, headings[0].line), "# TODO")}
	for _, section := range sections {
		blocks = append(append(blocks, "## "+string(section)), bodies[section]...)
	}
	b.parse(strings.Join(slices.DeleteFunc(blocks, func(text string) bool { return text == "" }), "\n\n") + "\n")
}

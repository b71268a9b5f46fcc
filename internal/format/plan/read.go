package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// file is a Markdown file that may be a plan.
type file struct {
	source document.Source
	name   string
	text   string
	lines  []document.Line
	format Format
}

func open(source document.Source, name string) (*file, error) {
	doc, err := document.Read(source, name)
	if err == nil {
		err = doc.Within(mostMegabytes, "split it")
	}
	if err != nil {
		return nil, err
	}
	f := &file{source: source, name: name, text: plainSpaces(doc.Text), lines: document.Lines(doc.Text)}
	for i, line := range f.lines {
		if line.Kind == document.Prose {
			f.lines[i].Text, f.lines[i].Content = plainSpaces(line.Text), plainSpaces(line.Content)
		}
	}
	return f, nil
}

// plainSpaces replaces the no-break spaces of pasted text, which part words for people but not for patterns or sh.
func plainSpaces(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

func (f *file) trust() trust {
	if f.format == Sluice {
		return inOwnFormat
	}
	return inVerification
}

// Read reads a plan file, or the plans in a folder. Its error is a finding.List, and a plan that
// it returns has tasks.
func Read(source document.Source, name string) (*Plan, error) {
	name = path.Clean(name)
	var files []*file
	switch f, err := open(source, name); {
	case err == nil:
		f.format, files = formatOf(f), []*file{f}
	case !errors.Is(err, fs.ErrNotExist):
		return nil, finding.From(err)
	default:
		files, err = plansIn(source, name)
		if err != nil {
			return nil, finding.From(err)
		}
	}
	var parts []*Plan
	var faults finding.List
	for _, f := range files {
		part, err := f.read()
		parts = append(parts, part)
		faults = append(faults, finding.From(err)...)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	linkPhases(source, parts)
	p := merge(parts, name)
	p.complete(source)
	return p, nil
}

func (f *file) read() (*Plan, error) {
	if f.format == "" {
		return nil, finding.New("unknown_plan_format", "this is not a plan in a format that Sluice reads",
			`give each task three lines: "# Plan: <name>", "Outcome: <what is then true>" and "Verification: <a `+
				`command in backticks>"; or use a GSD, mstar, superpowers, Spec Kit, OpenSpec or Kiro plan`).
			At(f.name, 1)
	}
	reader := readerOf(f.format)
	if err := f.checkSize(reader.startsTask); err != nil {
		return nil, err
	}
	if err := f.mistyped(reader.startsTask); err != nil {
		return nil, err
	}
	p := reader.read(f)
	if err := cmp.Or(f.swallowed(reader.startsTask, p.Tasks), p.checkPaths(f.name)); err != nil {
		return nil, err
	}
	if len(p.Tasks) == 0 {
		return nil, finding.New("no_tasks", fmt.Sprintf("this %s plan has no tasks", f.format),
			"write a task as "+reader.example).At(f.name, 1)
	}
	p.Format = f.format
	p.Files = append([]string{f.name}, p.Files...)
	for _, t := range p.Tasks {
		t.File, t.format = f.name, f.format
		if t.Title == "" && t.text != "" {
			t.Title = finding.Line(t.text, 80)
		}
	}
	return p, nil
}

// mistyped reports the first task or step that would be left out for a space too many or too few.
func (f *file) mistyped(startsTask func(document.Line) bool) error {
	boxesAreSteps := f.format == Sluice || f.format == Mstar || f.format == Superpowers
	for _, line := range f.lines {
		if meant, slipped := line.Meant(); slipped && (startsTask(meant) || meant.HasBox() && boxesAreSteps) {
			fix := `start it with "- [ ] " or "- [x] ", with one plain space in each place`
			if meant.Level > 0 {
				fix = "put a space after the #"
			}
			return finding.New("mistyped_task", "this looks like a task or a step, but is not read as one",
				fix).At(f.name, line.Number)
		}
	}
	return nil
}

// swallowed reports a task that a fence hides by mistake. A bare fence that was left open is closed
// by the next one, so that only the last in the file is seen to be open.
func (f *file) swallowed(startsTask func(document.Line) bool, tasks []*Task) error {
	endsOpen := slices.ContainsFunc(f.lines, func(line document.Line) bool {
		return line.Number == len(f.lines) && line.Block != nil && line.Block.Unclosed && line.Block.Language == ""
	})
	for _, line := range f.lines {
		if line.Kind != document.Code || !startsTask(line) {
			continue
		}
		next, read := slices.BinarySearchFunc(tasks, line.Number,
			func(t *Task, number int) int { return t.Line - number })
		if !read && (line.Block.Unclosed || endsOpen && line.Block.Language == "" || fillsGap(line, tasks, next)) {
			return finding.New("unclosed_fence",
				fmt.Sprintf("this code fence is not closed, and hides the task on line %d", line.Number),
				"close it, with a longer fence around code that holds fences itself").At(f.name, line.Block.Line)
		}
	}
	return nil
}

// fillsGap reports whether a heading has the number that is missing between two tasks.
func fillsGap(line document.Line, tasks []*Task, next int) bool {
	match := taskHeading().FindStringSubmatch(line.Content)
	if match == nil || line.Level == 0 || next == 0 || next == len(tasks) {
		return false
	}
	missing := numbersAfter(tasks[next-1].label, tasks[next].label)
	return len(missing) > 1 && missing[0] == match[1]
}

// plansIn returns the plans in a folder. Where files have a plan's usual name, the others are the
// notes and specs that go with them.
func plansIn(source document.Source, folder string) ([]*file, error) {
	names, err := source.List(folder)
	if err != nil || !source.Exists(folder) && len(names) == 0 {
		return nil, finding.New("plan_not_found", "there is no such plan",
			"name a plan file or a folder of plans, inside the project").At(folder, 0)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !among(strings.ToLower(path.Ext(name)), ".md .markdown") ||
			strings.Contains("/"+strings.TrimPrefix(name, folder), "/archive/")
	})
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(padNumbers(a), padNumbers(b)) })
	var files []*file
	var faults finding.List
	for _, name := range names {
		f, err := open(source, name)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				faults = append(faults, finding.From(err)...)
			}
			continue
		}
		f.format = formatOf(f)
		if f.format != "" && f.belongsInFolder() {
			files = append(files, f)
		}
	}
	if slices.ContainsFunc(files, (*file).hasUsualName) {
		files = slices.DeleteFunc(files, func(f *file) bool { return !f.hasUsualName() && f.format != Sluice })
		faults = slices.DeleteFunc(faults, func(fault finding.Finding) bool {
			return !isTaskList(fault.File) && !isGSDName(fault.File)
		})
	}
	if len(files) == 0 && len(faults) == 0 {
		return nil, finding.New("no_tasks", "this folder holds no plan in a format that Sluice reads",
			"name the plan's file, to be told what it lacks").At(folder, 0)
	}
	return files, faults.Err()
}

var number = pattern(`\d+`)

// padNumbers makes "2" sort before "10".
func padNumbers(name string) string {
	return number().ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%012s", digits) })
}

// merge makes one plan of a folder's. What a file in another format says of its whole binds only
// its own tasks.
func merge(parts []*Plan, name string) *Plan {
	p := &Plan{Format: parts[0].Format}
	var goals, constraints, criteria []string
	for _, part := range parts {
		if len(parts) > 1 && part.Format != Sluice {
			part.narrow()
		}
		for _, t := range part.Tasks {
			t.kind = cmp.Or(t.kind, part.Type)
		}
		p.Tasks = append(p.Tasks, part.Tasks...)
		p.Files = append(p.Files, part.Files...)
		p.faults = append(p.faults, part.faults...)
		goals = append(goals, part.Goal)
		constraints = append(constraints, part.Constraints)
		p.Forbidden = append(p.Forbidden, part.Forbidden...)
		if len(parts) == 1 || slices.ContainsFunc(part.Tasks, isOpen) {
			criteria = append(criteria, part.Criteria)
			p.Verify = append(p.Verify, part.Verify...)
		}
	}
	p.Goal = paragraphs(unique(goals)...)
	p.Constraints = paragraphs(unique(constraints)...)
	p.Criteria = paragraphs(unique(criteria)...)
	p.Title = stem(name)
	if len(parts) == 1 {
		p.Title = cmp.Or(parts[0].Title, stem(parts[0].Files[0]))
	}
	return p
}

// narrow hands a file's goal and constraints to its tasks, and sets their ids apart from other files'.
func (p *Plan) narrow() {
	for _, t := range p.Tasks {
		t.cites = append(t.cites, citation{"Goal", p.Goal}, citation{"Constraints", p.Constraints})
		t.Forbidden = append(t.Forbidden, p.Forbidden...)
		if p.Format != GSD {
			t.ID = slug(stem(t.File)) + "-" + t.label
			t.lane = t.File + t.lane
		}
	}
	p.Goal, p.Constraints, p.Forbidden = "", "", nil
}

// stem names a plan after its file, or after its folder if the file's name says nothing.
func stem(name string) string {
	base := strings.TrimSuffix(path.Base(name), ".md")
	if among(strings.ToLower(base), "tasks plan") && path.Dir(name) != "." {
		return path.Base(path.Dir(name))
	}
	return base
}

func isOpen(t *Task) bool { return !t.Done }

func (p *Plan) fault(err error, file string, line int) {
	for _, f := range finding.From(err) {
		p.faults = append(p.faults, f.At(file, line))
	}
}

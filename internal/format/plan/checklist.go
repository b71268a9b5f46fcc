package plan

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

const largestTiny = 1200 // bytes of a checkbox's text

var (
	itemNumber = pattern(`^(?:\\?\*\s+)?(?:\*\*)?(?:task\s+)?(t?\d+[a-z]?(?:\.\d+[a-z]?)*)(?:[.:)]?\*\*[.:]?|` +
		`[.:)]\\?\*?|\\?\*|\s|$)\s*(.*)`)
	optionalMark  = pattern(`^\\?\*\s+`)
	sectionNumber = pattern(`^[^\pL\pN]*(?:(?:phase|task|section|step|group)\s+)?\d+[a-z]?(?:\.\d+)*\b`)
	needsClause   = pattern(`[(\[_](?:depends(?: on)?|after|requires|blocked by):?\s+((?:tasks?\s+)?t?\d[^)\]_;]*)|` +
		`\bdepends on:?\s+((?:tasks?\s+|t)\d[^)\];]*)`)
)

func isCheckbox(line document.Line) bool { return line.Mark != 0 }

// item is a checkbox that is a task, with what surrounds it.
type item struct {
	*Task
	head     document.Line
	body     []document.Line
	headings []*heading // outermost first
}

// heading is a heading of a checklist, and the lines between it and its first task.
type heading struct {
	document.Line
	intro []document.Line
	told  *citation // what its tasks are told of it, once one has asked
}

func (h *heading) title() string { return plainTitle(sectionNumber().ReplaceAllString(h.Content, "")) }

// checklist splits a file into its tasks and the other lines.
func checklist(f *file, isTask func(document.Line) bool) (items []*item, outside []document.Line) {
	var headings []*heading
	var nest []*item // the items that a line may be nested in
	fresh := false   // no task has followed the last heading
	for i, line := range f.lines {
		switch {
		case line.IsHeading():
			headings = slices.DeleteFunc(slices.Clone(headings), func(h *heading) bool { return h.Level >= line.Level })
			headings = append(headings, &heading{Line: line})
			nest = nil
			fresh = true
		case line.HasBox() && isTask(line):
			it := &item{
				Task: &Task{Line: line.Number, Done: line.Ticked(), boxes: []int{line.MarkAt}}, head: line,
				headings: headings,
			}
			it.label, it.Title = splitNumber(line.Content)
			for len(nest) > 0 && !nest[len(nest)-1].holds(it) {
				nest = nest[:len(nest)-1]
			}
			if len(nest) > 0 {
				nest[len(nest)-1].adopt(it.Task)
			}
			items = append(items, it)
			nest = append(nest, it)
			fresh = false
			continue
		case line.Kind == document.Prose && !line.Blank() && len(nest) > 0 &&
			(f.lines[i-1].Blank() || line.Item || !continues(line)):
			// A bullet that follows a task without a gap is its detail, indented or not.
			detail := line.Item && line.Mark == 0 && !f.lines[i-1].Blank() &&
				line.Indent == nest[len(nest)-1].head.Indent
			for len(nest) > 0 && line.Indent <= nest[len(nest)-1].head.Indent && !detail && !citesCriteria(line) {
				nest = nest[:len(nest)-1]
			}
		}
		if len(nest) > 0 {
			nest[len(nest)-1].body = append(nest[len(nest)-1].body, line)
			continue
		}
		outside = append(outside, line)
		if fresh && !line.IsHeading() {
			headings[len(headings)-1].intro = append(headings[len(headings)-1].intro, line)
		}
	}
	return items, outside
}

// holds reports whether an item is a child of this one, by its indentation or by its number.
func (it *item) holds(other *item) bool {
	if it.label != "" && strings.HasPrefix(other.label, it.label+".") {
		return true
	}
	return other.head.Indent > it.head.Indent+1
}

func splitNumber(content string) (label, text string) {
	if match := specKitID().FindStringSubmatch(content); match != nil {
		return strings.ToUpper(match[2][:1]) + match[2][1:], strings.TrimSpace(match[1] + plainTitle(match[3]))
	}
	if match := itemNumber().FindStringSubmatch(content); match != nil {
		return match[1], plainTitle(match[2])
	}
	return "", optionalMark().ReplaceAllString(content, "")
}

// readChecklist reads what the checkbox formats share. Their paths are only mentions in prose, so
// their tasks run in order.
func readChecklist(f *file, isTask func(document.Line) bool) (*Plan, []*item) {
	items, outside := checklist(f, isTask)
	p := &Plan{Title: path.Base(path.Dir(f.name))}
	if p.Title == "." {
		p.Title = titleOf(outside)
	}
	// A section that holds tasks is not the plan's own, whatever its name.
	holdsTasks := map[int]bool{}
	unnumbered := map[*Task]int{}
	for _, it := range items {
		if it.label == "" {
			unnumbered[it.parent]++
			it.label = "item-" + strconv.Itoa(unnumbered[it.parent])
			if it.parent != nil {
				it.label = it.parent.label + "-" + strconv.Itoa(unnumbered[it.parent])
			}
		}
		for _, h := range it.headings {
			holdsTasks[h.Number] = h.Level > 1
		}
		it.read(f)
		p.Tasks = append(p.Tasks, it.Task)
	}
	var whole []document.Line
	within := false
	for _, line := range outside {
		if line.IsHeading() {
			within = holdsTasks[line.Number]
		}
		if within {
			line = document.Line{Level: line.Level}
		}
		whole = append(whole, line)
	}
	p.readWhole(f, whole)
	return p, items
}

func (it *item) read(f *file) {
	first := document.Line{Number: it.head.Number, Text: it.Title, Content: it.Title, Item: true, Mark: ' '}
	lines := append([]document.Line{first}, it.body...)
	prose := statements(lines)
	it.text = strings.TrimSpace(it.Title + "\n" + document.Join(it.body))
	if len(prose) > 0 {
		it.Title = finding.Line(prose[0], 120)
	}
	it.tiny = len(it.text) <= largestTiny
	it.inOrder = true

	it.readFiles(it.body)
	if len(it.Paths) == 0 {
		it.Paths = slices.DeleteFunc(mentionedPaths(prose), func(file string) bool {
			return path.Dir(file) == path.Dir(f.name) && path.Dir(file) != "." ||
				among(file,
					"spec.md plan.md tasks.md design.md proposal.md requirements.md research.md "+
						"data-model.md quickstart.md")
		})
	}
	it.readOwnLimits(lines)
	it.readNumberedNeeds(it.body)
	for _, match := range needsClause().FindAllStringSubmatch(withoutSpans(it.text), -1) {
		// A bare number, as in "(after 30 seconds)", is a task's only in a list of nothing else.
		it.needs = append(it.needs, numbersIn(match[1]+match[2])...)
		if strings.Contains(match[1], ".") && onlyNumbers().MatchString(match[1]) {
			it.needs = append(it.needs, numbersInList(match[1])...)
		}
	}
	checks, _ := field(it.body, "verification", "verify", "validation")
	it.Verify = append(commandsIn(lines, inSteps), commandsIn(checks, inVerification)...)

	it.Manual = forPerson(withoutTags(it.Title))
	if len(it.headings) > 0 {
		it.placeUnder(it.headings[len(it.headings)-1], f)
	}
	if parent := it.parent; parent != nil {
		it.Manual = it.Manual || parent.Manual && !writesSomething().MatchString(it.Title)
		it.cites = append(it.cites, citation{partOf + parent.Title, ""})
		it.section = parent.section
		if parent.section == "" {
			it.section = parent.Title
		}
	}
}

// placeUnder puts a task in a section, whose opening lines it is told.
func (it *item) placeUnder(h *heading, f *file) {
	const longestIntro = 800
	it.cites = nil
	if h.Level > 1 {
		it.section = h.title()
		if h.told == nil {
			h.told = &citation{
				"Section: " + cmp.Or(it.section, h.Content), bounded(document.Join(h.intro), longestIntro, f.name),
			}
		}
		it.cites = []citation{*h.told}
		it.Manual = it.Manual || forPerson(it.section) && !writesSomething().MatchString(withoutTags(it.Title))
	}
}

// beside opens a file in the plan's folder, and lists it among the plan's. A spec that is missing
// or unreadable has no lines: the tasks can be built without it.
func (p *Plan) beside(f *file, name string) *file {
	name = path.Join(path.Dir(f.name), name)
	other, err := open(f.source, name)
	if err != nil {
		return &file{name: name}
	}
	p.Files = append(p.Files, name)
	return other
}

// pointTo tells every task which of these files stand beside the plan.
func (p *Plan) pointTo(f *file, names ...string) {
	var found []string
	for _, name := range names {
		name = path.Join(path.Dir(f.name), name)
		if f.source.Exists(name) {
			found = append(found, name)
		}
	}
	p.Files = append(p.Files, found...)
	for _, t := range p.Tasks {
		t.cites = append(t.cites, citation{"Read if needed", strings.Join(found, ", ")})
	}
}

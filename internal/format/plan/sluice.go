package plan

import (
	"cmp"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

var planHeading = pattern(`^\W*plan(?:\s+\d+)?\W*?\s*[:：]\s*(.*)`)

func isPlanHeading(line document.Line) bool {
	return line.Level > 0 && planHeading().MatchString(line.Content)
}

// readSluice reads Sluice's own format, in which each "# Plan: name" is a task.
func readSluice(f *file) *Plan {
	p := &Plan{}
	var outside []document.Line
	for i := 0; i < len(f.lines); {
		if !f.lines[i].IsHeading() || !isPlanHeading(f.lines[i]) {
			outside, i = append(outside, f.lines[i]), i+1
			continue
		}
		end := i + 1
		for end < len(f.lines) && !endsPlan(f.lines[i], f.lines[end]) {
			end++
		}
		p.Tasks = append(p.Tasks, p.readPlanTask(f, f.lines[i], f.lines[i+1:end]))
		i = end
	}
	isPart := func(line document.Line) bool {
		return line.Level > 0 && isLabel(line, "goal", "global constraints", "success criteria", "type")
	}
	p.Title = titleOf(slices.DeleteFunc(slices.Clone(outside), isPart))
	for i := range outside { // here a "# Goal" ends at "## Global Constraints"
		if isPart(outside[i]) {
			outside[i].Level = 1
		}
	}
	p.readWhole(f, outside)
	// The title becomes a line of the changelog.
	var titles []string
	for _, t := range p.Tasks {
		titles = append(titles, t.Title)
	}
	goal, _, _ := strings.Cut(p.Goal, "\n\n")
	p.Title = cmp.Or(p.Title, strings.TrimSuffix(finding.Line(goal, 120), "."), finding.Some(titles, 3))
	var err error
	p.Type, err = parseType(fieldText(outside, "type"))
	if err != nil {
		p.fault(err, f.name, 1)
	}
	return p
}

func endsPlan(head, line document.Line) bool {
	return line.IsHeading() && (isPlanHeading(line) || line.Level <= head.Level && !isOwnSection(line))
}

func (p *Plan) readPlanTask(f *file, head document.Line, body []document.Line) *Task {
	title := plainTitle(planHeading().FindStringSubmatch(head.Content)[1])
	t := &Task{label: cmp.Or(slug(title), "plan"), Title: title, Line: head.Number, text: document.Join(body)}
	declared := withoutRemarks(body)
	t.readFiles(declared)
	t.Requirements = spec.IDsIn(fieldText(declared, "requirements", "requirement"))
	t.readBoxes(body)
	t.hasOutcome = fieldText(body, "outcome") != ""

	verification, _ := field(body, "verification")
	t.hasCheck = document.Join(verification) != ""
	t.Verify = commandsIn(verification, inOwnFormat)
	constraints, _ := field(body, "constraints")
	t.Forbidden = forbiddenIn(constraints)

	needs, _ := field(declared, "depends on")
	for _, line := range needs {
		if line.Kind == document.Prose && !line.Blank() {
			t.stated = true
			if !saysNone(line.Content) {
				t.needs = append(t.needs, line.Content)
			}
		}
	}
	t.inOrder = !t.stated && len(t.Paths) == 0

	kind := fieldText(declared, "type")
	t.Manual = forPerson(title)
	if among(strings.ToLower(kind), "manual checkpoint") {
		t.Manual, kind = true, ""
	}
	var err error
	t.kind, err = parseType(kind)
	if err != nil {
		p.fault(err, f.name, t.Line)
	}
	return t
}

// withoutRemarks blanks the bullets of the sections that hold prose, where "- File: a.go" or
// "- Type: Store" is a fact for the builder and declares nothing.
func withoutRemarks(body []document.Line) []document.Line {
	body = slices.Clone(body)
	inProse := false
	for i, line := range body {
		if line.IsHeading() || !line.Item && isLabel(line, "files", "depends on", "requirements") {
			inProse = isOwnSection(line) || isLabel(line, "context")
		}
		if inProse && line.Item {
			body[i] = document.Line{}
		}
	}
	return body
}

func isOwnSection(line document.Line) bool {
	return isLabel(line, "outcome", "context the executor needs", "constraints", "verification", "done means")
}

func saysNone(text string) bool {
	all := words(text)
	return len(all) == 0 || among(all[0], "none nothing") && (len(all) == 1 || strings.ContainsAny(text, "(—–;.")) ||
		strings.Join(all, " ") == "n a"
}

func parseType(text string) (spec.Type, error) {
	if all := words(text); len(all) > 0 {
		return spec.ParseType(all[0])
	}
	return "", nil
}

// readBoxes makes a task done when it has checkboxes and all are ticked.
func (t *Task) readBoxes(body []document.Line) {
	for _, line := range body {
		if line.HasBox() && !line.Ticked() {
			t.boxes = append(t.boxes, line.MarkAt)
		}
	}
	t.Done = len(t.boxes) == 0 && slices.ContainsFunc(body, document.Line.HasBox)
}

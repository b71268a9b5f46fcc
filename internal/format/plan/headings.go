package plan

import (
	"slices"

	"sluice/internal/base/document"
)

var (
	taskHeading      = pattern(`^[^\pL\pN]*(?:task|任务|タスク)\s*#?(\d+(?:[.-]\d+)*[a-z]?)\b(.*)`)
	shortTaskHeading = pattern(`^[^\pL\pN]*(t-?\d+(?:\.\d+)*[a-z]?)\b(.*)`)
	onlyNumbers      = pattern(`^(?:[\d\s.,#&–-]|and)+$`)
)

func isTaskHeading(line document.Line) bool {
	return line.Level > 0 && taskHeading().MatchString(line.Content)
}

func isShortTaskHeading(line document.Line) bool {
	return line.Level > 0 && shortTaskHeading().MatchString(line.Content)
}

// readHeadings reads mstar and superpowers plans, whose tasks are headings and whose checkboxes
// are steps.
func readHeadings(f *file) *Plan {
	heading := taskHeading()
	if !slices.ContainsFunc(f.lines, func(line document.Line) bool { return line.IsHeading() && isTaskHeading(line) }) {
		heading = shortTaskHeading()
	}
	p := &Plan{}
	var outside []document.Line
	var above []*Task // the tasks whose sections are still open
	for i := 0; i < len(f.lines); {
		head := f.lines[i]
		if head.IsHeading() {
			above = slices.DeleteFunc(above, func(t *Task) bool { return f.lines[t.Line-1].Level >= head.Level })
		}
		if !head.IsHeading() || !heading.MatchString(head.Content) {
			outside, i = append(outside, head), i+1
			continue
		}
		end := i + 1
		for ; end < len(f.lines); end++ {
			line := f.lines[end]
			if line.IsHeading() && (heading.MatchString(line.Content) ||
				line.Level <= head.Level && !stepStart().MatchString(line.Content)) {
				break
			}
		}
		match := heading.FindStringSubmatch(head.Content)
		t := &Task{label: match[1], Title: plainTitle(match[2]), Line: head.Number}
		t.readSteps(f.lines[i+1 : end])
		if len(above) > 0 {
			parent := above[len(above)-1]
			parent.adopt(t)
			t.cites = append(t.cites, citation{partOf + parent.Title, bounded(parent.text, longestCitation, f.name)})
		}
		p.Tasks = append(p.Tasks, t)
		above = append(above, t)
		i = end
	}
	for _, t := range slices.Backward(p.Tasks) {
		if len(t.children) > 0 && len(t.boxes) == 0 {
			t.Done = t.Done || !slices.ContainsFunc(t.children, isOpen)
		}
	}
	p.Title = titleOf(outside)
	p.readWhole(f, outside)
	p.Goal = paragraphs(p.Goal, bounded(fieldText(outside, "architecture"), longestGoal, f.name))
	return p
}

func (t *Task) adopt(child *Task) {
	t.children, child.parent = append(t.children, child), t
}

func (t *Task) readSteps(body []document.Line) {
	t.text = document.Join(body)
	t.Manual = forPerson(t.Title)
	t.readFiles(body)
	t.readBoxes(body)
	t.readNumberedNeeds(body)
	t.inOrder = !t.stated && len(t.Paths) == 0
	t.readOwnLimits(body)

	checks, found := field(body, "verification", "verify", "validation", "acceptance criteria", "acceptance",
		"done when")
	t.hasCheck = found
	// Tests that a later task makes pass fail now, whether or not each step says so.
	if !testsFirst().MatchString(t.Title) {
		t.Verify = append(commandsIn(body, inSteps), commandsIn(checks, inVerification)...)
	}
}

var testsFirst = pattern(`^\W*(?:(?:write|add|create) (?:the |a )?)?failing\b.*\btests?\b[^+&]*$|` +
	`(?-i:^\W*RED\b[^G]*$|\(RED\))`)

// readOwnLimits reads what a task's prose forbids. A rule about a file that the task itself lists
// is about a part of that file, or about one step.
func (t *Task) readOwnLimits(body []document.Line) {
	t.Forbidden = slices.DeleteFunc(forbiddenIn(body), func(rule string) bool { return forbidsAny(rule, t.Paths) })
}

// readNumberedNeeds reads a label such as "Depends on: Tasks 1, 3". One that lists libraries, or
// another plan's tasks, says nothing of the order here.
func (t *Task) readNumberedNeeds(body []document.Line) {
	text := fieldText(body, "depends on", "depends", "dependencies", "dependency", "blocked by", "prerequisites",
		"prerequisite")
	switch list := afterPaths().Split(remark().ReplaceAllString(text, ""), 2)[0]; {
	case text == "" || slices.Contains(words(list), "plan"):
	case saysNone(text):
		t.stated = true
	case onlyNumbers().MatchString(list):
		t.needs = numbersInList(list)
	default:
		t.needs = numbersIn(sentenceEnd().Split(list, 2)[0])
	}
	t.stated = t.stated || len(t.needs) > 0
}

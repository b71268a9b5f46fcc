package plan

import (
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/document"
)

// labelOf splits a line such as "**Files:** a.go", "- Create: a.go" or "## Files" into its name,
// in lower case, and the rest.
func labelOf(line document.Line) (name, rest string) {
	if line.Kind != document.Prose {
		return "", ""
	}
	text := strings.Replace(line.Content, "：", ":", 1)
	name, rest, found := strings.Cut(text, ":")
	bold := strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**")
	if !found && line.Level == 0 && !bold || strings.HasPrefix(rest, "//") {
		return "", ""
	}
	if lead := name[:len(name)-len(strings.TrimLeft(name, "*_"))]; lead != "" && !strings.HasSuffix(name, lead) {
		if after, ok := strings.CutPrefix(rest, lead); ok {
			rest = after
		} else {
			rest = strings.TrimSuffix(rest, lead)
		}
	}
	name, _, _ = strings.Cut(name, "(")
	parts := words(strings.TrimLeftFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }))
	if len(parts) > 5 || strings.Contains(name, "`") {
		return "", ""
	}
	return strings.Join(parts, " "), strings.TrimSpace(rest)
}

// field returns what stands under the headings and after the labels that have one of the names.
func field(lines []document.Line, names ...string) (content []document.Line, found bool) {
	for i := 0; i < len(lines); i++ {
		name, rest := labelOf(lines[i])
		if name == "" || lines[i].Mark != 0 || !slices.Contains(names, name) {
			continue
		}
		found = true
		if rest != "" {
			content = append(content, document.Line{
				Number: lines[i].Number, Text: rest, Content: rest, Indent: lines[i].Indent,
			})
		}
		end := fieldEnd(lines, i, rest != "")
		content = append(append(content, lines[i+1:end]...), document.Line{})
		i = end - 1
	}
	return content, found
}

// fieldText returns a field as text.
func fieldText(lines []document.Line, names ...string) string {
	content, _ := field(lines, names...)
	return document.Join(content)
}

// fieldEnd returns the index after a heading's section, or after the list or the paragraph that
// belongs to a label.
func fieldEnd(lines []document.Line, at int, filled bool) int {
	head := lines[at]
	if head.Level > 0 {
		return document.SectionEnd(lines, at)
	}
	for i := at + 1; i < len(lines); i++ {
		line := lines[i]
		if line.Blank() || line.Kind != document.Prose || line.Indent > head.Indent && line.Level == 0 {
			filled = filled || !line.Blank()
			continue
		}
		name, _ := labelOf(line)
		gap := filled && lines[i-1].Blank()
		if head.Item || line.Level > 0 || strings.HasPrefix(name, "step") || gap && (!line.Item || line.Mark != 0) ||
			!line.Item && name != "" && name != "run" && name != "expected" {
			return i
		}
		filled = true
	}
	return len(lines)
}

// titleOf returns the text of the first top-level heading.
func titleOf(lines []document.Line) string {
	for _, line := range lines {
		if line.IsHeading() && line.Level == 1 {
			return plainTitle(line.Content)
		}
	}
	return ""
}

// readWhole reads what the lines outside a plan's tasks say of all of them.
func (p *Plan) readWhole(f *file, outside []document.Line) {
	p.Goal = bounded(fieldText(outside, "goal", "objective"), longestGoal, f.name)
	constraints, _ := field(outside, "global constraints", "constraints")
	p.Constraints = document.Join(constraints)
	p.Forbidden = forbiddenIn(constraints)
	criteria, _ := field(outside, "success criteria", "acceptance criteria", "definition of done",
		"final verification", "verification")
	p.Criteria = document.Join(criteria)
	p.Verify = commandsIn(criteria, f.trust())
}

// readFiles reads the files that a task lists under a label.
func (t *Task) readFiles(body []document.Line) {
	files, _ := field(body, "files", "file", "files to modify", "files to change", "files touched", "files modified",
		"target files", "対象ファイル", "文件")
	t.Paths, t.Creates = declaredPaths(files)
	fresh, _ := field(body, "files to create", "new files")
	created, _ := declaredPaths(fresh)
	t.Paths = append(t.Paths, created...)
	t.Creates = append(t.Creates, slices.DeleteFunc(created, isVague)...)
}

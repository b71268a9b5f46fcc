package plan

import (
	"slices"
	"strconv"
	"strings"

	"sluice/internal/base/document"
)

var (
	specKitID    = pattern(`^((?:\[\w+\]\s*)*?)[*_'\[]*(t\d+[a-z]*(?:[.-](?:\d+[a-z]?|[a-z]\b))*)[*_'\]]*(.*)`)
	leadingTags  = pattern(`^(?:\[(?:p|us[\w ,/+-]*)\]\s*)+`)
	storyTag     = pattern(`\bus-?(\d+)\b`)
	storyHeading = pattern(`\buser story (\d+)\b`)
	specID       = pattern(`(?-i)\b(?:N?FR|SC)-\d+[a-z]?\b`)
	phaseHeading = pattern(`^\W*phase\b`)
)

func isSpecKitTask(line document.Line) bool {
	return line.Mark != 0 && specKitID().MatchString(line.Content)
}

func withoutTags(title string) string { return leadingTags().ReplaceAllString(title, "") }

// readSpecKit reads a Spec Kit tasks.md. Neighbours that are marked [P] under one heading may run
// together; all else runs in order, which keeps the phases apart.
func readSpecKit(f *file) *Plan {
	p, items := readChecklist(f, isSpecKitTask)
	spec := p.beside(f, "spec.md")
	passages := specKitPassages(spec)
	for _, it := range items {
		tags := leadingTags().FindString(it.text)
		it.Title = withoutTags(it.Title)
		it.text = it.text[len(tags):]
		if strings.Contains(strings.ToUpper(tags), "[P]") && len(it.Paths) > 0 && !it.Manual {
			it.inOrder = false
			if len(it.headings) > 0 {
				it.lane = strconv.Itoa(it.headings[len(it.headings)-1].Number)
			}
		}
		for _, h := range slices.Backward(it.headings) {
			if phaseHeading().MatchString(h.Content) {
				it.placeUnder(h, f)
				break
			}
		}
		var cited []string
		for _, match := range append(storyTag().FindAllStringSubmatch(tags, -1),
			storyHeading().FindAllStringSubmatch(it.section, -1)...) {
			cited = append(cited, "US"+match[1])
		}
		for _, id := range append(cited, specID().FindAllString(it.text, -1)...) {
			it.cites = append(it.cites, citation{"From " + spec.name, passages[id]})
		}
	}
	p.Criteria = paragraphs(p.Criteria, fieldText(spec.lines, "success criteria"))
	p.pointTo(f, "plan.md", "data-model.md", "research.md")
	return p
}

// specKitPassages returns a spec's stories and requirements by id, such as "US1" and "FR-003".
func specKitPassages(spec *file) map[string]string {
	passages := map[string]string{}
	for i, line := range spec.lines {
		if line.Kind != document.Prose || line.Level == 0 && !line.Item && !strings.HasPrefix(line.Content, "**") {
			continue
		}
		id := specID().FindString(line.Content)
		if match := storyHeading().FindStringSubmatch(line.Content); match != nil && line.Level > 0 {
			id = "US" + match[1]
		} else if !strings.HasPrefix(strings.TrimLeft(line.Content, "*_[`"), id) {
			continue
		}
		if id != "" && passages[id] == "" {
			passages[id] = bounded(document.Join(spec.lines[i:passageEnd(spec.lines, i)]), longestCitation, spec.name)
		}
	}
	return passages
}

// passageEnd returns the index after a heading's section, or after an item and what is nested in it.
func passageEnd(lines []document.Line, at int) int {
	if lines[at].Level > 0 {
		return document.SectionEnd(lines, at)
	}
	_, end := statementAt(lines, at)
	for end < len(lines) && (lines[end].Blank() || lines[end].Indent > lines[at].Indent) {
		end++
	}
	return end
}

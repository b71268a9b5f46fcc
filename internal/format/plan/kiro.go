package plan

import (
	"strconv"
	"strings"

	"sluice/internal/base/document"
)

var (
	kiroNumber = pattern(`^(?:\\?\*\s+)?\d+\.\s`)
	// The label may be in any language, so any italic one before a list of numbers counts.
	criteriaLabel = pattern(`(?:\brequirements?\W*[:：]|\bvalidates\W+requirements?|^[_*][^\x00-\x7f]+[:：]|` +
		`^[_*](?:requi|exig|anford)\pL+\s*:)(.*\d.*)`)
	criterionNumber    = pattern(`(\d+)(?:\.(\d+)(?:\s*[–-]\s*(?:\d+\.)?(\d+))?)?`)
	requirementHeading = pattern(`^[^\pL\pN]*(?:\pL+[\s-]*)?(\d+)(?:$|[^\d.]|\.(?:\s|$))`)
	criterionLine      = pattern(`^\s*(?:[-*]\s+)?\**(?:\d+\.)?(\d+)[.)]?\**\s`)
)

func isKiroTask(line document.Line) bool {
	return line.Mark != 0 && kiroNumber().MatchString(line.Content)
}

func citesCriteria(line document.Line) bool {
	return line.Mark == 0 && strings.HasPrefix(line.Content, "_") && criteriaLabel().MatchString(line.Content)
}

// readKiro reads a Kiro tasks.md, with the acceptance criteria that its tasks cite.
func readKiro(f *file) *Plan {
	p, items := readChecklist(f, isCheckbox)
	spec := p.beside(f, "requirements.md")
	passages := kiroPassages(spec)
	for _, it := range items {
		switch {
		case it.parent != nil && it.parent.parent == nil:
			it.section = it.parent.Title
		case it.parent != nil:
			it.section = it.parent.section
		case len(it.children) == 0 && strings.Count(it.text, "\n") > 1:
			it.tiny = false // Kiro sizes a top-level task for one session
		}
		for line := range strings.Lines(it.text) {
			if match := criteriaLabel().FindStringSubmatch(strings.TrimLeft(line, " \t-")); match != nil {
				for _, id := range criteriaIn(match[1]) {
					it.cites = append(it.cites, citation{"From " + spec.name, passages[id]})
				}
			}
		}
	}
	if p.Goal == "" {
		p.Goal = bounded(fieldText(spec.lines, "introduction"), longestGoal, spec.name)
	}
	p.pointTo(f, "design.md")
	return p
}

// criteriaIn spells out a list such as "1.2, 2.1-2.3, 4".
func criteriaIn(list string) []string {
	var ids []string
	for _, match := range criterionNumber().FindAllStringSubmatch(list, -1) {
		if match[2] == "" {
			ids = append(ids, match[1])
			continue
		}
		for _, criterion := range append([]string{match[2]}, numbersAfter(match[2], match[3])...) {
			ids = append(ids, match[1]+"."+criterion)
		}
	}
	return ids
}

// kiroPassages returns each requirement under its number, and each criterion under one like "1.2".
func kiroPassages(spec *file) map[string]string {
	passages := map[string]string{}
	for i, line := range spec.lines {
		if !line.IsHeading() || line.Level == 1 {
			continue
		}
		match := requirementHeading().FindStringSubmatch(line.Content)
		if match == nil || passages[match[1]+".1"] != "" {
			continue
		}
		section := spec.lines[i:document.SectionEnd(spec.lines, i)]
		passages[match[1]] = bounded(document.Join(section), longestCitation, spec.name)
		count := 0 // a list may number every item 1
		for j := 1; j < len(section); j++ {
			if section[j].Kind == document.Prose && criterionLine().MatchString(section[j].Text) {
				end := passageEnd(section, j)
				count++
				id := match[1] + "." + strconv.Itoa(count)
				text := criterionLine().ReplaceAllString(document.Join(section[j:end]), "")
				passages[id] = id + ": " + bounded(text, longestCitation, spec.name)
				j = end - 1
			}
		}
	}
	return passages
}

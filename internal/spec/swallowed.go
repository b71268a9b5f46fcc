package spec

import (
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

// swallowedStep returns the line of a step that a typo turned into prose, or 0. After "Scenaro:"
// the parser takes all that follows as a description, and reports nothing.
func swallowedStep(text string, parsed *messages.Feature) int {
	type described struct {
		text string
		at   *messages.Location
	}
	descriptions := []described{{parsed.Description, parsed.Location}}
	addStepless := func(scenario *messages.Scenario) {
		if scenario != nil && len(scenario.Steps) == 0 {
			descriptions = append(descriptions, described{scenario.Description, scenario.Location})
		}
	}
	for _, child := range parsed.Children {
		addStepless(child.Scenario)
		if child.Rule != nil {
			descriptions = append(descriptions, described{child.Rule.Description, child.Rule.Location})
			for _, inner := range child.Rule.Children {
				addStepless(inner.Scenario)
			}
		}
	}
	for _, description := range descriptions {
		if step := firstStepIn(description.text, parsed.Language); step != "" {
			from := int(description.at.Line)
			return from + 1 + slices.IndexFunc(strings.Split(text, "\n")[from:], func(line string) bool { return strings.TrimSpace(line) == step })
		}
	}
	return 0
}

// firstStepIn returns the first step of a description that has a Then after a Given or a When.
// One such word alone starts many an honest sentence.
func firstStepIn(description, language string) string {
	if description == "" {
		return ""
	}
	keywords := gherkin.DialectsBuiltin().GetDialect(language).Keywords
	startsWith := func(line string, kinds ...string) bool {
		return slices.ContainsFunc(kinds, func(kind string) bool {
			return slices.ContainsFunc(keywords[kind], func(word string) bool {
				return word != "* " && strings.HasPrefix(strings.ToLower(line), strings.ToLower(word))
			})
		})
	}
	first := ""
	for line := range strings.Lines(description) {
		switch line = strings.TrimSpace(line); {
		case first == "" && startsWith(line, "given", "when"):
			first = line
		case first != "" && startsWith(line, "then"):
			return first
		}
	}
	return ""
}

package pack

import (
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

// feature is a parsed feature file or template.
type feature struct {
	*messages.Feature
	scenarios []scenario
	// capitalsLine is the first line that spells a step's keyword in capitals, or 0.
	capitalsLine int
}

type scenario struct {
	*messages.Scenario
	background int // steps
}

// parseFeature reads Gherkin, with GIVEN taken for Given. Its faults are those that validate would
// find in a project.
func parseFeature(name, text string) (*feature, finding.List) {
	text, capitalsLine, faults := spec.ReadGherkin(name, text)
	f := parseGherkin(text)
	if f == nil || faults.Failed() {
		return nil, faults
	}
	f.capitalsLine = capitalsLine
	return f, nil
}

func parseGherkin(text string) *feature {
	parsed, err := gherkin.ParseGherkinDocument(strings.NewReader(text), func() string { return "" })
	if err != nil || parsed.Feature == nil {
		return nil
	}
	f := &feature{Feature: parsed.Feature}
	add := func(steps int, background *messages.Background, s *messages.Scenario) int {
		if s != nil {
			f.scenarios = append(f.scenarios, scenario{s, steps})
		} else if background != nil {
			steps += len(background.Steps)
		}
		return steps
	}
	shared := 0
	for _, child := range f.Children {
		shared = add(shared, child.Background, child.Scenario)
		if child.Rule != nil {
			ofRule := shared
			for _, inner := range child.Rule.Children {
				ofRule = add(ofRule, inner.Background, inner.Scenario)
			}
		}
	}
	return f
}

// stepsOf returns the steps of one type, with the Ands and Buts that follow them.
func (s scenario) stepsOf(wanted messages.StepKeywordType) []*messages.Step {
	var steps []*messages.Step
	var current messages.StepKeywordType
	for _, step := range s.Steps {
		if step.KeywordType != messages.StepKeywordType_CONJUNCTION {
			current = step.KeywordType
		}
		if current == wanted {
			steps = append(steps, step)
		}
	}
	return steps
}

// taggedIDs returns the requirements that Gherkin text names in tags, each once.
func taggedIDs(text string) []string { return tagsThat(isRequirementID, text) }

func tagsThat(fit func(string) bool, text string) []string {
	var ids []string
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "@") {
			continue
		}
		for word := range strings.FieldsSeq(strings.ToUpper(line)) {
			if id, ok := strings.CutPrefix(word, "@"); ok && fit(id) && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func isRequirementID(text string) bool { return slices.Equal(spec.IDsIn(text), []string{text}) }

func isScenarioID(text string) bool {
	rest, ok := strings.CutPrefix(text, "SCN-")
	return ok && isRequirementID("REQ-"+rest)
}

// taggedScenario returns the first scenario id that Gherkin text gives a requirement and that is free, or "".
func taggedScenario(text, requirement string, free func(id string) bool) string {
	f := parseGherkin(text)
	shared := len(taggedIDs(text)) > 1
	if f == nil {
		return ""
	}
	for _, s := range f.scenarios {
		var tags []string
		for _, tag := range slices.Concat(s.Tags, f.Tags) {
			tags = append(tags, strings.ToUpper(strings.TrimPrefix(tag.Name, "@")))
		}
		for _, id := range tags {
			if (!shared || slices.Contains(tags, requirement)) && isScenarioID(id) && free(id) {
				return id
			}
		}
	}
	return ""
}

package pack

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"sluice/internal/base/finding"
)

var (
	quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|<[^>]*>`) })
	vagueWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b((it|everything|should) works?|works$|is fine|be fine|as expected|` +
			`correctly|properly|somehow|something|stuff|etc|tbd)\b|\.\.\.|…`)
	})
	emptyTitle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^((test|scenario|example|case|untitled|happy path|success|it works|` +
			`works)\W*)*\d*$`)
	})
)

func (l linter) scenarios() {
	for _, s := range l.Scenarios {
		text, known := l.templates[s.Template]
		if !known {
			continue
		}
		if s.Target != "" && path.Ext(s.Target) != ".feature" {
			l.fail(s.lineOf("target"), "pack_not_a_feature", s.Target+" would not be read as Gherkin",
				"end the target in .feature")
		}
		name := path.Clean(s.Template)
		f, faults := parseFeature(name, strings.ReplaceAll(text, "{{LANG}}", l.Metadata.Language))
		l.List = append(l.List, faults...)
		if f == nil {
			continue
		}
		if f.capitalsLine > 0 {
			l.add(finding.Warn("pack_keyword_case",
				"Cucumber takes a step in capitals for a description, and would run none of these",
				"write Given, When and Then, not GIVEN, WHEN and THEN").At(name, f.capitalsLine))
		}
		if len(f.scenarios) == 0 {
			l.weak(name, int(f.Location.Line), "pack_scenario_missing", "this feature has no scenario",
				"add one, with Given, When and Then")
		} else if title := f.scenarios[0].Name; len(f.scenarios) == 1 && s.Scenario != "" && title != s.Scenario {
			l.weak(File, s.lineOf("scenario"), "pack_scenario_title",
				fmt.Sprintf("the template calls this scenario %q", title), "use one title in both places")
		}
		outlines := gherkin.DialectsBuiltin().GetDialect(f.Language).ScenarioOutlineKeywords()
		for _, one := range f.scenarios {
			l.scenario(name, one, slices.Contains(outlines, one.Keyword))
		}
	}
}

func (l linter) scenario(file string, s scenario, outline bool) {
	const fewestSteps = 3
	line := int(s.Location.Line)
	if outline && !slices.ContainsFunc(s.Examples, func(e *messages.Examples) bool { return len(e.TableBody) > 0 }) {
		l.add(finding.New("pack_outline_without_examples", "this outline has no examples to run with",
			`add "Examples:" and a table with a header and a row`).At(file, line))
	}
	if emptyTitle().MatchString(s.Name) {
		l.weak(file, line, "pack_scenario_title", fmt.Sprintf("the title %q does not say what happens", s.Name),
			"name the behaviour that the scenario shows")
	}
	// A step that starts with * may be of any type.
	typed := len(s.stepsOf(messages.StepKeywordType_UNKNOWN)) == 0
	switch steps := s.background + len(s.Steps); {
	case typed && len(s.stepsOf(messages.StepKeywordType_OUTCOME)) == 0:
		l.weak(file, line, "pack_scenario_thin", "this scenario has no Then, so it cannot fail",
			"add a Then with a result that can be observed")
	case typed && len(s.stepsOf(messages.StepKeywordType_ACTION)) == 0:
		l.weak(file, line, "pack_scenario_thin", "this scenario has no When, so nothing is tried",
			"add a When with the action")
	case steps < fewestSteps:
		l.weak(file, line, "pack_scenario_thin", "this scenario has only "+finding.Count(steps, "step"),
			"add a Given with the state that it starts from")
	}
	for _, step := range s.Steps {
		if word := vagueWords().FindString(quotedText().ReplaceAllString(step.Text, `""`)); word != "" {
			l.weak(file, int(step.Location.Line), "pack_step_vague",
				fmt.Sprintf("%q gives a test nothing to check", word), "state a value or a result that can be observed")
		}
	}
}

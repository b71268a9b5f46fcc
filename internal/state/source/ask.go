package source

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

var askRecipe = change.Recipe{Source: "ask"}

// asks are texts that a person gave to be delivered.
type asks struct{ unmarked }

func askItem(selection Selection) Item {
	text := strings.TrimSpace(selection.Ask)
	said := readPrefix(text)
	objective := change.Objective{
		Title: firstLine(said.rest), Ask: text,
		Type: cmp.Or(selection.Type, said.kind), Breaking: selection.Breaking || said.breaking,
		// A prefix does not raise the color, since "fix: a typo in the README" is still about prose.
		MinColor: leastColor(selection.Type),
	}
	id := changeID("ask", text, text)
	return Item{ID: id, Objective: objective, Recipe: forAsk(askRecipe, objective), Named: true}
}

// forAsk has a reviewer read what comes back as documents alone, unless documents were asked for.
func forAsk(recipe change.Recipe, objective change.Objective) change.Recipe {
	if objective.Type != spec.Docs && !asksForDocuments(readPrefix(objective.Ask).rest) {
		recipe.Reviews = change.ReviewAlways
	}
	return recipe
}

var (
	clauseEnd     = regexp.MustCompile(`(?i)[.,;!?]\s|\n|\s(?:and|then|so|as|that|which|like|per|from|with)\s`)
	documentWords = regexp.MustCompile(`(?i)^document\b|\b(?:readme|changelog|docs|documentation|guide|tutorial` +
		`|manual|faq|adr|typos?|spelling|wording|notes)\b|\.(?:md|markdown|rst|adoc)\b`)
	codeWords = regexp.MustCompile(`(?i)(?:^|\s)--\w|\b(?:flag|option|command|endpoint|function|button|generat\w+` +
		`|pars\w+|render\w*|implement\w*|support\w*)\b`)
)

// asksForDocuments goes by an ask's first clause, since "add a flag and say so in the README" asks for code. In
// doubt it says no, which costs one review.
func asksForDocuments(ask string) bool {
	clause := clauseEnd.Split(ask, 2)[0]
	if strings.HasPrefix(strings.ToLower(clause), "document ") {
		return true
	}
	return documentWords.MatchString(clause) && !codeWords.MatchString(clause)
}

// Hotfix returns the ask that fixes what a version broke. what says how it failed, and notes what it brought.
func Hotfix(version, what, notes string) Item {
	ask := fmt.Sprintf("%s. Find the cause and fix it. That version brought:\n\n%s", what, finding.Head(notes, 4000))
	return Item{
		ID: "hotfix-" + strings.NewReplacer("/", "-", ".", "-", " ", "-").Replace(version),
		Objective: change.Objective{
			Title: "Fix the fault of " + version, Ask: ask, Type: spec.Fix, MinColor: risk.Yellow, Hotfix: version,
		},
		Recipe: askRecipe,
	}
}

func (asks) Brief(_ *project.View, c *change.Change, _ *change.Task) (Brief, error) {
	return Brief{Text: c.Ask}, nil
}

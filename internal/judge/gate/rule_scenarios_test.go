package gate

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// specified returns the files of two requirements. Each text holds the titles of scenarios, with their tags before them.
func specified(first, second []string, more files) files {
	feature := func(scenarios []string) string {
		text := "Feature: Sums\n"
		for _, scenario := range scenarios {
			if strings.HasPrefix(scenario, "@") {
				tag, title, _ := strings.Cut(scenario, " ")
				text, scenario = text+tag+"\n", title
			}
			text += "Scenario: " + scenario + "\n  Given a sum\n"
		}
		return text
	}
	all := files{
		"spec.md": "# Spec\n\n## REQ-001 — Sums\n\nIt sums.\n\n## REQ-002 — More\n\nIt does more.",
		spec.MatrixFile: "| Requirement | Scenario ID | Feature file | Technical artifact | Test artifact | Status |\n" +
			"|---|---|---|---|---|---|\n" +
			"| REQ-001 | SCN-001 | `features/a.feature` | `code` | `tests/own.txt`, `tests/shared.txt` | Draft |\n" +
			"| REQ-002 | SCN-002 | `features/b.feature` | `code` | `tests/shared.txt` | Draft |",
		"features/a.feature": feature(first), "features/b.feature": feature(second),
	}
	maps.Copy(all, more)
	return all
}

// delivering has a rule judge a change to some of the base's requirements, after Gained as in the merge gate.
func delivering(rule Rule, ids ...string) Rule {
	return func(ctx context.Context, e *Evidence) ([]proof.Failure, error) {
		view, err := e.Project.At(e.Base)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			e.Requirements = append(e.Requirements, view.Spec().Get(id))
		}
		for _, suite := range e.Suites {
			suite.values = e.valuesFor(suite.settings.Run)[0]
		}
		if _, err := someTestIsGained(ctx, e); err != nil {
			return nil, err
		}
		return rule(ctx, e)
	}
}

func matched(want ...proof.Match) func(*proof.Report) bool {
	return func(r *proof.Report) bool {
		return slices.EqualFunc(r.Scenarios, want, func(s proof.Scenario, match proof.Match) bool {
			hasNone := match == "" || match == proof.Manual || match == proof.Waived
			return s.Match == match && (len(s.Tests) == 0) == hasNone
		})
	}
}

// tested is new code with some new tests that need it.
func tested(names ...string) files {
	return files{"code": "add sub", "tests/new_test.txt": strings.Join(names, " sub\n") + " sub"}
}

func mapping(rounds ...string) Request {
	var request Request
	for _, text := range rounds {
		request.Mappings = proof.WithMappings(request.Mappings, []string{text})
	}
	return request
}

var other = []string{"Multiplies two numbers"}

func TestScenariosHaveTests(t *testing.T) {
	const name, builder, gain, command = proof.ByName, proof.ByBuilder, proof.ByGain, proof.ByCommand
	titles := []string{"Takes one away", "Goes below zero — at last"}
	one, two := specified(titles[:1], other, nil), specified(titles, other, nil)
	first, both := tested("takes_one_away", "negative"), tested("takes_one_away", "goes_below_zero_at_last")
	second := fails(`owed: no passing test for 1 of 2 scenarios: REQ-001#2 "Goes below zero — at last"`)
	neither := fails("owed: no passing test for 2 of 2")
	check := func(line string) string { return withReport + "[checks]\nscenarios = '" + line + "'\n" }
	testRule(t, delivering(scenariosHaveTests, "REQ-001"), map[string]change{
		"one, and any gain":       {base: one, head: feature, noted: matched(gain)},
		"one, by the row's id":    {base: one, head: tested("scn_001"), noted: matched(name)},
		"one, and no gain needed": {base: one, request: Request{Type: spec.Refactor}, noted: matched("")},
		"one, held by an old test": {
			base:    specified(titles[:1], other, files{"tests/a.txt": "req_001 add"}),
			request: Request{Type: spec.Refactor}, noted: matched(proof.ByRequirement),
		},
		"both named":            {base: two, head: both, noted: matched(name, name)},
		"one of two":            {base: two, head: first, want: second, noted: matched(name, "")},
		"the requirement's ids": {base: two, head: tested("req_001_a", "scn_001_b"), want: neither},
		"their own ids": {
			base: specified([]string{"@SCN-001 A", "SCN-007 B"}, other, nil), head: tested("scn_001", "TestSCN007"),
			noted: matched(name, name),
		},
		"an example is skipped": {
			base: specified(titles[:1], other, nil), want: fails("owed: no passing test for 1 of 1"),
			head: files{"code": "add sub no-x", "tests/a.txt": "takes_one_away[1] sub\ntakes_one_away[2] x"},
		},
		"one title twice": {
			base: specified([]string{titles[0], titles[0]}, other, nil), head: first, want: neither,
		},
		"another requirement's old test": {
			base: specified(titles, titles[1:], files{"tests/a.txt": "goes_below_zero_at_last add"}), head: first, want: second,
		},
		"another requirement's longer title": {
			base: specified(titles, []string{titles[1] + " again"}, nil), want: second,
			head: tested("takes_one_away", "goes_below_zero_at_last_again"),
		},
		"mapped by title": {
			base: two, head: first, request: mapping("goes below zero — at last — `negative`"), noted: matched(name, builder),
		},
		"mapped by place":   {base: two, head: first, request: mapping("REQ-001#2 -> negative"), noted: matched(name, builder)},
		"mapped to nothing": {base: two, head: first, request: mapping("REQ-001#2 — positive"), want: second},
		"mapped as a whole": {base: two, head: first, request: mapping("REQ-001 — negative"), want: second},
		"mapped to a skipped test": {
			base: two, request: mapping("REQ-001#2 — negative"), want: second,
			head: files{"code": "add sub no-x", "tests/a.txt": "takes_one_away sub\nnegative x"},
		},
		"mapped anew": {
			base: two, head: first, request: mapping("REQ-001#2 — adds", titles[1]+" — negative"),
			noted: func(r *proof.Report) bool { return slices.Equal(r.Scenarios[1].Tests, []string{"negative"}) },
		},
		"manual": {
			base: specified([]string{titles[0], "@manual Looks right"}, other, nil), head: first,
			noted: matched(name, proof.Manual),
		},
		"waived": {base: two, head: first, request: waiving("scenario:REQ-001#2"), noted: matched(name, proof.Waived)},
		"exit code": {
			settings: exitCode, base: two, head: both,
			noted: func(r *proof.Report) bool { return matched(name, name)(r) && r.Scenarios[0].Unreported },
		},
		"exit code, one of two": {settings: exitCode, base: two, head: first, want: second},
		"exit code, mapped": {
			settings: exitCode, base: two, head: first, request: mapping("REQ-001#2 — negative"), noted: matched(name, builder),
		},
		"a check runs the file": {
			settings: check("behave {feature_file}"), base: two, head: feature, noted: matched(command, command),
		},
		"a check picks by the requirement": {settings: check("pytest -k {req}"), base: two, head: feature, want: neither},
		"a check picks by a tag": {
			settings: check("cucumber --tags @{req}"), head: feature, want: second, noted: matched(command, ""),
			base: specified([]string{"@REQ-001 " + titles[0], titles[1]}, other, nil),
		},
		"a report shows what the command ran": {
			settings: strings.Replace(withReport, "run-tests", "run-tests {feature_file}", 1),
			base:     two, head: first, want: second,
		},
	})
	testRule(t, delivering(scenariosHaveTests, "REQ-001", "REQ-002"), map[string]change{
		"a plan with a test for each": {base: one, head: tested("a", "b"), noted: matched(gain, gain)},
		"a plan with one test for two": {
			base: one, head: tested("takes_one_away"), want: fails(`owed: no passing test for 1 of 2 scenarios: SCN-002`),
		},
	})
}

func TestOnlyManualScenariosMayBeSkipped(t *testing.T) {
	skipping := files{"code": "add no-x", "tests/a.txt": "looks_right_in_print x"}
	testRule(t, delivering(requirementTestsPass, "REQ-001"), map[string]change{
		"manual": {base: specified([]string{"@manual Looks right in print"}, other, nil), head: skipping},
		"any other": {
			base: specified([]string{"Looks right in print"}, other, nil), head: skipping,
			want: fails("owed: named after the requirement"),
		},
	})
}

func TestOwnTestFilesPass(t *testing.T) {
	// The fake runner reports no files, so a test is known by its name in quotes.
	with := func(file, test string) files {
		return specified([]string{"Subtracts"}, other, files{file: test + " mul\n'" + test + "' add"})
	}
	const start = "owed: in a test file that the requirement names, and "
	own, shared := with("tests/own.txt", "twice"), with("tests/shared.txt", "twice")
	testRule(t, delivering(eachSuite(ownTestFilesPass), "REQ-001"), map[string]change{
		"passing":           {base: own, head: files{"code": "add mul"}},
		"still failing":     {base: own, head: feature, want: fails(start + "failing: twice")},
		"never waived":      {base: own, head: feature, request: waiving("twice"), want: fails(start + "failing")},
		"skipped":           {base: own, head: files{"code": "add no-mul"}, want: fails(start + "skipped or removed")},
		"removed":           {base: own, head: files{"tests/own.txt": removed}, want: fails(start + "skipped or removed")},
		"in another file":   {base: with("tests/a.txt", "twice"), head: feature},
		"a pending id":      {base: with("tests/shared.txt", "req_002_twice"), head: feature},
		"a pending title":   {base: with("tests/shared.txt", "multiplies_two_numbers/by_2"), head: feature},
		"shared":            {base: shared, head: feature, want: fails(start + "still failing: twice")},
		"shared and waived": {base: shared, head: feature, request: waiving("twice")},
	})
}

package pack

import (
	"strings"
	"testing"
)

func TestLint(t *testing.T) {
	const lend, text = "templates/lend.feature.tpl", "templates/spec.md.tpl"
	const never, strictly, always = 0, 1, 2 // when it fails
	for _, c := range []struct {
		want  string
		fails int
		edits []string
	}{
		{"", never, nil},
		{"", never, []string{lend, `"already lent"`, `"something went wrong..."`}},
		{"", never, []string{lend, "Then the drill", "* the drill"}},
		{"", never, []string{lend, "Feature: Lending", "# language: de\nFunktionalität: Leihen\nSzenario: Eine Woche\nAngenommen a\nWenn b\nDann c\n\"\"\"", lend, `lent"`, "lent\"\n\"\"\"", File, "A tool on the shelf is lent for seven days", "Eine Woche"}},
		{lend + ":4 pack_keyword_case", never, []string{lend, "Given", "GIVEN", lend, "When", "WHEN", lend, "Then", "THEN"}},
		{"pack.yaml:16 pack_unknown_key", never, []string{File, "priority:", "priorty:"}},
		{text + ":3 pack_variable_undeclared", never, []string{text, "Neighbours", "{{TOWN}}"}},
		{text + ":1 pack_variable_misspelled", strictly, []string{text, "{{PROJECT_NAME}}", "{{ project_name }}"}},
		{lend + ":3 pack_scenario_thin", strictly, []string{lend, "Then the drill", "And the drill"}},
		{lend + ":3 pack_scenario_thin", strictly, []string{lend, "    Given the drill is on the shelf\n", ""}},
		{lend + ":6 pack_step_vague", strictly, []string{lend, "is due on 2030-03-08", "is handled correctly"}},
		{lend + ":8 pack_scenario_title", strictly, []string{lend, "A lent tool is refused", "Test 2"}},
		{"pack.yaml:15 pack_todo", strictly, []string{File, "Lend a tool for a week", "TODO: say"}},
		{text + ":3 pack_stack_specific", strictly, []string{text, "Neighbours", "{{STACK}}"}},
		{lend + ":4 pack_stack_specific", strictly, []string{lend, "the shelf\n", "a JPA table\n"}},
		{"pack.yaml:73 pack_stack_specific", strictly, []string{File, "target: spec.md", "target: pom.xml"}},
		{"pack.yaml:26 pack_requirement_uncovered", strictly, []string{File, "\nscenarios:", "  - {id: REQ-9, title: More}\nscenarios:"}},
		{"pack.yaml:26 bad_requirement_id", always, []string{File, "\nscenarios:", "  - {id: FR-9, title: More}\nscenarios:"}},
		{"pack.yaml:56 pack_dangling_reference", always, []string{File, "LendTool, use_case: UC-LOAN-001", "LendTool, use_case: UC-9"}},
		{lend + ":8 pack_outline_without_examples", always, []string{lend, "Scenario: A lent", "Scenario Outline: A lent"}},
		{lend + ":5 gherkin_syntax", always, []string{lend, "When member 12", "Wen member 12"}},
	} {
		source := edited(t, c.edits...)
		lax, strict := Lint(source, false), Lint(source, true)
		if codes(strict) != c.want || lax.Failed() != (c.fails == always) || strict.Failed() != (c.fails != never) {
			t.Errorf("%q gives %+v, want %s", c.edits, strict, c.want)
		}
	}
}

func TestGraph(t *testing.T) {
	source := edited(t, File, "emits: [ToolLent]", `emits: ['Tool "Gone"']`)
	for notation, want := range map[Notation][]string{
		Mermaid: {`n1["REQ-LOAN-001"]`, `n7["UC-LOAN-001 Borrow a tool"]`, "n1 --> n7\n", `n16["missing event: Tool #quot;Gone#quot;"]:::missing`, "n7 --> n16\n"},
		DOT:     {`n16 [label="missing event: Tool \"Gone\"", color=red`, "n7 -> n16;"},
	} {
		graph, found := Graph(source, notation)
		if codes(found) != "pack.yaml:51 pack_dangling_reference" {
			t.Errorf("the findings are %v", found)
		}
		for _, part := range want {
			if strings.Count(graph, part) != 1 {
				t.Errorf("want %q once in\n%s", part, graph)
			}
		}
	}
}

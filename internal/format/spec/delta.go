package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// checkDelta checks a proposed change to a capability, as csda keeps them in
// docs/specs/changes/CHANGE/specs/CAPABILITY/spec.md. Any other document passes.
func checkDelta(source document.Source, doc *document.Document) finding.List {
	rest, inChanges := strings.CutPrefix(doc.Name, specsDir+"/changes/")
	change, capability, _ := strings.Cut(rest, "/specs/")
	if !inChanges || !strings.HasSuffix(capability, "/spec.md") || change == "archive" ||
		strings.Contains(change, "/") {
		return nil
	}
	var found finding.List
	fault := func(code string, line int, message, fix string) {
		found = append(found, finding.New(code, message, fix).At(doc.Name, line))
	}
	current, known := capabilityKeys(source, specsDir+"/capabilities/"+capability)
	headings := doc.Outline().Headings
	section := ""
	says := false
	seen := map[string]bool{}
	for i, heading := range headings {
		key := deltaKey(heading)
		switch {
		case heading.Level == 2:
			section = strings.TrimSuffix(fold(heading.Title), "requirements")
			says = says || section == "purpose"
			if !slices.Contains([]string{"purpose", "added", "modified", "removed"}, section) {
				fault("delta_unknown_section", heading.Line, fmt.Sprintf("a delta has no section %q", heading.Title),
					"use Purpose, or ADDED, MODIFIED or REMOVED Requirements")
			}
		case isScenario(heading) && doc.Slice(heading.Body) == "":
			fault("scenario_without_steps", heading.Line, "this scenario has no steps",
				"list its GIVEN, WHEN and THEN steps")
		case key == "":
		case seen[key]:
			fault("duplicate_requirement", heading.Line, "this requirement stands twice in the delta",
				"keep one of them")
		case known && section == "added" && current[key]:
			fault("requirement_already_exists", heading.Line, "the capability has this requirement already",
				"move it to MODIFIED Requirements")
		case known && section != "added" && !current[key]:
			fault("unknown_requirement", heading.Line, "the capability has no such requirement",
				"name it as the capability does, or move it to ADDED Requirements")
		case section != "removed" && (i+1 == len(headings) || !isScenario(headings[i+1])):
			fault("requirement_without_scenario", heading.Line, "this requirement has no scenario",
				`add one under "#### Scenario:"`)
		}
		seen[key], says = true, says || key != ""
	}
	if !says {
		fault("delta_empty", 1, "this delta changes nothing",
			"add a requirement under ADDED Requirements, or remove the file")
	}
	return found
}

func capabilityKeys(source document.Source, name string) (keys map[string]bool, known bool) {
	doc, err := document.Read(source, name)
	if err != nil {
		return nil, false
	}
	keys = map[string]bool{}
	for _, heading := range doc.Outline().Headings {
		keys[deltaKey(heading)] = true
	}
	return keys, true
}

// deltaKey identifies the requirement in a heading such as "### Requirement: REQ-001 — Title", or returns "".
func deltaKey(heading document.Heading) string {
	kind, name, _ := strings.Cut(heading.Title, ":")
	if heading.Level != 3 || fold(kind) != "requirement" {
		return ""
	}
	id, _, _ := cutID(name)
	return cmp.Or(id, strings.ToLower(words(name)))
}

func isScenario(heading document.Heading) bool {
	return heading.Level == 4 && strings.HasPrefix(fold(heading.Title), "scenario")
}

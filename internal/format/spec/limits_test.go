package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/format/spec"
)

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

const (
	shortHeader = "| Requirement | Feature file | Status |\n|-|-|-|\n"
	oneFeature  = "features/a.feature"
)

func TestWhatIsTooLargeOrMistypedIsAFault(t *testing.T) {
	scenarios := numbered("Scenario: %d\nGiven a\n", 1001)
	for name, c := range map[string]struct {
		project files
		code    string
	}{
		"sections":       {files{spec.TextFile: numbered("## REQ-001\n%d\n", 101)}, "too_large"},
		"files in a row": {files{spec.MatrixFile: shortHeader + "| REQ-001 |" + numbered("%d.feature,", 101) + "| Draft |\n"}, "too_large"},
		"tag lines":      {files{oneFeature: numbered("@a%d\n", 1001) + "Feature: A\n"}, "too_large"},
		"inherited text": {files{oneFeature: "Feature: A\n" + numbered("text %d\n", 1000) + scenarios}, "too_large"},
		"pairs":          {files{spec.MatrixFile: shortHeader + numbered("| REQ-%d | "+oneFeature+" | Draft |\n", 1000), oneFeature: "Feature: A\n" + scenarios}, "too_large"},
		"no space":       {files{spec.TextFile: "## REQ-001 A\n\n##REQ-002 B\n"}, "bad_heading"},
		"no-break space": {files{spec.TextFile: "## REQ-001 A\n\n##\u00a0REQ-002 B\n"}, "bad_heading"},
		"joined files":   {files{spec.TextFile: "## REQ-001 A\n\n\ufeff## REQ-002 B\n"}, "bad_heading"},
		"pasted steps":   {files{oneFeature: "Feature: A\nScenario: B\nGiven\u00a0a\nThen\u00a0b\n"}, "gherkin_syntax"},
	} {
		if faults := spec.Load(c.project).Faults; len(faults) != 1 || faults[0].Code != c.code || faults[0].Line == 0 {
			t.Errorf("%s: got %v, want %s", name, faults, c.code)
		}
	}
}

func TestTenThousandRequirementsAreWithinTheLimits(t *testing.T) {
	const n = 10_000
	loaded := spec.Load(files{
		spec.TextFile:   numbered("## REQ-%d — A\n\nText.\n\n", n),
		spec.MatrixFile: shortHeader + numbered("| REQ-%d | "+oneFeature+" | Draft |\n", n),
		oneFeature:      "Feature: A\n" + numbered("@REQ-%d\nScenario: B\nGiven c\n", n),
	})
	if len(loaded.Faults) > 0 || len(loaded.Requirements) != n || len(loaded.Get("REQ-77").Scenarios) != 1 {
		t.Errorf("%d requirements, and %v", len(loaded.Requirements), loaded.Faults)
	}
}

package gate

import (
	"testing"

	"sluice/internal/spec"
	"sluice/internal/testreport"
)

func TestOwedTestsAreFoundByName(t *testing.T) {
	r := &spec.Requirement{ID: "REQ-001", Rows: []*spec.Row{{ScenarioID: "SCN-7"}}, Scenarios: []*spec.Scenario{{Name: "Adds two numbers"}, {Name: "Login"}}}
	owes := (&trial{Request: Request{Kind: Merge, Requirements: []*spec.Requirement{r}}}).owedMatcher()
	for name, want := range map[string]bool{
		"REQ-001 totals": true, "test_req_001": true, "TestREQ001Total": true, "scn 7: 2 items": true,
		"TestAddsTwoNumbers": true, "test_adds_two_numbers[1-2]": true, "TestCalc/adds_two_numbers": true, "test_login": true,
		"REQ-0011": false, "freq 001": false, "SCN-70": false, "adds two numbers with carry": false, "rejects a bad login": false,
	} {
		if got := owes(testreport.Case{Name: name}); got != want {
			t.Errorf("%q: owed is %v", name, got)
		}
	}
}

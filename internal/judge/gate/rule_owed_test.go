package gate

import (
	"testing"

	"sluice/internal/base/testreport"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

var requirements = []*spec.Requirement{{
	ID:        "REQ-001",
	Rows:      []*spec.Row{{ScenarioID: "SCN-7"}},
	Scenarios: []*spec.Scenario{{Name: "Adds two numbers"}, {Name: "Login"}},
}}

func TestOwedTestsAreFoundByName(t *testing.T) {
	isOwed := namedAfter(requirements)
	for name, want := range map[string]bool{
		"REQ-001 totals": true, "test_req_001": true, "TestREQ001Total": true, "scn 7: 2 items": true,
		"TestAddsTwoNumbers": true, "test_adds_two_numbers[1-2]": true, "TestCalc/adds_two_numbers": true,
		"test_login": true, "REQ-0011": false, "freq 001": false, "SCN-70": false,
		"adds two numbers with carry": false, "rejects a bad login": false,
	} {
		if got := isOwed(Test{Case: testreport.Case{Name: name}}); got != want {
			t.Errorf("%q: owed is %v", name, got)
		}
	}
}

func TestRequirementTestsPass(t *testing.T) {
	request := Request{Requirements: requirements}
	named := files{"tests/req_test.txt": "test_req_001 sub"}
	testRule(t, requirementTestsPass, map[string]change{
		"passing":       {request: request, base: named, head: feature},
		"still failing": {request: request, base: named, want: fails("owed: named after the requirement, and failing")},
		"none is named": {request: request, head: feature},
		"exit code":     {settings: exitCode, request: request, base: named, head: feature},
	})
}

func TestGainedTestsStillPass(t *testing.T) {
	landing := func(gained string) Request { return Request{Kind: Land, MustPass: []string{gained}} }
	lost := fails("owed: gained by the change or owed to a scenario, and not passing")
	testRule(t, gainedTestsStillPass, map[string]change{
		"passing":                  {request: landing("subtracts"), head: feature},
		"gone":                     {request: landing("subtracts"), want: lost},
		"a varying number":         {request: landing("at_17"), head: tested("at_18")},
		"a varying word":           {request: landing("saves_kxq"), head: tested("saves_abd")},
		"its sibling is left":      {request: Request{Kind: Land, MustPass: []string{"at_17", "at_18"}}, head: tested("at_18"), want: lost},
		"a name that is spelt out": {request: landing("at_17"), head: tested("at_18", "spells 'at_18'"), want: lost},
		"a longer name":            {request: landing("adds with carry"), want: lost},
		"exit code":                {settings: exitCode, request: landing("the test command with tests/a"), head: feature},
	})
}

func TestPromisedFilesExist(t *testing.T) {
	request := Request{MustExist: []string{"tests/new_test.txt"}}
	testRule(t, promisedFilesExist, map[string]change{
		"created": {request: request, head: feature},
		"missing": {request: request, want: fails("owed: the task is to create files that are not there")},
	})
}

func TestVerificationsPass(t *testing.T) {
	request := Request{Verify: []string{"lint"}}
	testRule(t, verificationsPass, map[string]change{
		"passing": {request: request},
		"failing": {request: request, head: oneFinding, want: fails("owed: the verification `lint` exits 1")},
	})
}

func TestHiddenTestsPass(t *testing.T) {
	const hiding = "[protect]\nhidden = ['tests/hidden']\n"
	request := Request{Requirements: requirements}
	hidden := files{"tests/hidden/a_test.txt": "multiplies mul"}
	failing := fails("owed: tests that you cannot see fail")
	testRule(t, hiddenTestsPass, map[string]change{
		"passing": {settings: withReport + hiding, request: request, base: hidden, head: files{"code": "add mul"}},
		"failing": {
			settings: withReport + hiding, request: request, base: hidden, head: feature, want: failing,
			noted: func(r *proof.Report) bool { return r.Failures[0].Private == "multiplies" },
		},
		"failing before, and not owed": {settings: withReport + hiding, base: hidden, head: feature},
		"never run": {
			settings: withReport + "[protect]\nhidden = ['secret']\n",
			base:     files{"secret/a_test.txt": "multiplies mul"},
			want:     fails("stuck owed: the test command runs none of the hidden tests"),
		},
		"exit code, passing": {
			settings: exitCode + hiding, request: request, base: hidden, head: files{"code": "add mul"},
		},
		"exit code, failing": {
			settings: exitCode + hiding, request: request, base: hidden, head: feature, want: failing,
		},
	})
}

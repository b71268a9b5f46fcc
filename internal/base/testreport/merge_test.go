package testreport_test

import (
	"slices"
	"testing"

	"sluice/internal/base/testreport"
)

func TestMerge(t *testing.T) {
	got := testreport.Merge([]testreport.Case{
		{Name: "b", Outcome: testreport.Passed},
		{Name: "a", Outcome: testreport.Skipped},
		{Name: "b", Outcome: testreport.Failed, Detail: "why"},
		{Name: "a", Outcome: testreport.Passed},
		{Group: "g", Name: "a", Outcome: testreport.Passed},
		{Name: "b", File: "other", Outcome: testreport.Passed},
	})
	want := []testreport.Case{
		{Name: "b", Outcome: testreport.Failed, Detail: "why", Namesakes: testreport.Namesakes{Passed: 1, Failed: 1}},
		{Name: "a", Outcome: testreport.Skipped, Namesakes: testreport.Namesakes{Passed: 1}},
		{Group: "g", Name: "a", Outcome: testreport.Passed},
		{Name: "b", File: "other", Outcome: testreport.Passed},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

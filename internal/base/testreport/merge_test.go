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
	})
	want := []testreport.Case{
		{Name: "b", Outcome: testreport.Failed, Detail: "why"},
		{Name: "a", Outcome: testreport.Skipped},
		{Group: "g", Name: "a", Outcome: testreport.Passed},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

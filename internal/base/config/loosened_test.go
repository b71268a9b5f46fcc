package config_test

import (
	"slices"
	"testing"

	"sluice/internal/base/config"
)

func TestOpeningReadsAndSkippingHooksLoosens(t *testing.T) {
	var strict, loose config.Settings
	loose.Sandbox.Readable, loose.Hooks.Skip = []string{"~/.aws"}, []string{"pre-commit"}
	want := []string{"jobs may now read ~/.aws", "the hook pre-commit is now skipped"}
	got := loose.LoosenedSince(&strict)
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	got = strict.LoosenedSince(&loose)
	if got != nil {
		t.Errorf("tightening gives %q", got)
	}
}

package source

import "testing"

func TestAsksForDocuments(t *testing.T) {
	for ask, want := range map[string]bool{
		"Fix the typo in the README":                        true,
		"Document the --quiet flag":                         true,
		"docs: explain the cache":                           true,
		"Add an example to docs/usage.md":                   true,
		"Add a --quiet flag to the CLI":                     false,
		"Add a quiet mode and describe it in the README":    false,
		"Make export work as the README says":               false,
		"Implement the retry policy described in design.md": false,
		"Add a command that prints the changelog":           false,
	} {
		if got := asksForDocuments(ask); got != want {
			t.Errorf("%q: got %v", ask, got)
		}
	}
}

package specops

import (
	"strings"
	"testing"
)

func TestSecretsLeaveAnAddress(t *testing.T) {
	for address, want := range map[string]string{
		"https://ann:secret@example.com/p.git":    "https://example.com/p.git",
		"https://secret@example.com:8443/p.git":   "https://example.com:8443/p.git",
		"https://ann:secret/x@example.com/p.git":  "https://example.com/p.git",
		"https://example.com/p.git?token=secret":  "https://example.com/p.git",
		"ssh://git:secret@example.com/p.git":      "ssh://git@example.com/p.git",
		"git@example.com:p.git":                   "git@example.com:p.git",
		"https://example.com:8443/@scope/p@1.git": "https://example.com:8443/@scope/p@1.git",
	} {
		if got := withoutSecrets(address); got != want {
			t.Errorf("%s became %s", address, got)
		}
		if said := scrub("cannot reach "+address, address); strings.Contains(said, "secret") {
			t.Errorf("a message has %q", said)
		}
	}
}

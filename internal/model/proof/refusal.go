package proof

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
)

// Refusal is something that a commit must not add: a secret, or a stray file.
type Refusal struct {
	Path string `json:"path"` // from the repository's root
	Line int    `json:"line,omitempty"`
	What string `json:"what"`
	// Digest tells this very content from other content in the same place. It is empty for a real secret.
	Digest string `json:"digest,omitempty"`
	// Real marks one of the user's own secrets, which nobody can let through.
	Real bool `json:"real,omitempty"`
	// In names the commit that adds it, if a later one takes it out again.
	In git.ID `json:"in,omitempty"`
	// AdmittedBy names the person who let it through.
	AdmittedBy string `json:"admittedBy,omitempty"`
}

func (r Refusal) String() string {
	place := r.Path
	if r.Line > 0 {
		place = fmt.Sprintf("%s:%d", r.Path, r.Line)
	}
	if r.In != "" {
		place += " of commit " + r.In.Short()
	}
	return fmt.Sprintf("%s (%s)", place, r.What)
}

// Refusals is several of them.
type Refusals []Refusal

func (all Refusals) String() string {
	names := make([]string, len(all))
	for i, r := range all {
		names[i] = r.String()
	}
	return finding.Some(slices.Compact(names), 10)
}

// Admissible reports whether a person can let them all through.
func (all Refusals) Admissible() bool {
	return !slices.ContainsFunc(all, func(r Refusal) bool { return r.Real })
}

// Cover reports whether a person who admitted these has admitted another. One without a digest covers its whole file.
func (all Refusals) Cover(other Refusal) bool {
	return !other.Real && slices.ContainsFunc(all, func(r Refusal) bool {
		return r.Path == other.Path && (r.Digest == "" || r.Digest == other.Digest)
	})
}

const guardWaiverPrefix = "guard: "

// Waiver returns how a proof records that it was let through.
func (r Refusal) Waiver() Waiver {
	return Waiver{Name: guardWaiverPrefix + r.Path, Reason: "it may hold " + r.What, GrantedBy: r.AdmittedBy}
}

// AdmittedBy returns the files that some waivers let through.
func AdmittedBy(waivers []Waiver) Refusals {
	var admitted Refusals
	for _, waiver := range waivers {
		if path, forGuard := strings.CutPrefix(waiver.Name, guardWaiverPrefix); forGuard {
			admitted = append(admitted, Refusal{Path: path})
		}
	}
	return admitted
}

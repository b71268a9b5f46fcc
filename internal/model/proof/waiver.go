package proof

import "strings"

// GainedWaiver is the name under which the Gained rule is waived.
const GainedWaiver = "gained"

// Waiver excuses a test from Kept, or a change from Gained.
type Waiver struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
	// Tests names what the waiver turned out to cover.
	Tests []string `json:"tests,omitempty"`
	// GrantedBy is "reviewer" or a person's name; empty while it is only asked for.
	GrantedBy string `json:"grantedBy,omitempty"`
	// Channel is how a person granted it.
	Channel string `json:"channel,omitempty"`
}

// Is reports whether the waiver has this name, give or take letter case and spacing.
func (w Waiver) Is(name string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(w.Name), " "), strings.Join(strings.Fields(name), " "))
}

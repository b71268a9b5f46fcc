package change

import (
	"fmt"
	"strings"

	"sluice/internal/base/finding"
)

// Feedback is why a task's last attempt did not get through.
type Feedback struct {
	// Text is what went wrong. With FromReview, it is the reviewers' own words.
	Text       string `json:"text,omitempty"`
	FromReview bool   `json:"fromReview,omitempty"`
	// Conflicts names the files in which the work has since come to conflict with the branch ConflictsWith.
	Conflicts     []string `json:"conflicts,omitempty"`
	ConflictsWith string   `json:"conflictsWith,omitempty"`
}

// String words the feedback for a builder. It is "" if there is none.
func (f Feedback) String() string {
	text := f.Text
	if f.FromReview {
		text = "The tests passed, but the reviewer refused the change:\n\n" + text
	}
	if len(f.Conflicts) == 0 {
		return text
	}
	return strings.TrimSpace(fmt.Sprintf("The work was merged with what is now on %s, and conflicts in: %s\n"+
		"Resolve the conflicts, keeping what both sides meant, and remove the markers.\n\n%s",
		f.ConflictsWith, finding.Some(f.Conflicts, 30), text))
}

// Line words the feedback for a person who watches the run.
func (f Feedback) Line() string {
	if f.FromReview {
		return finding.Line("the reviewer refused the change: "+f.Text, 200)
	}
	return finding.Line(f.String(), 200)
}

// tellOfConflicts adds to the closing task's feedback that the change conflicts with its target.
func (c *Change) tellOfConflicts(files []string) {
	feedback := &c.Closing().Feedback
	feedback.Conflicts = files
	feedback.ConflictsWith = c.Target
}

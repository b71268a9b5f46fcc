package record

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sluice/internal/finding"
	"sluice/internal/spec"
)

// CommitMessage returns the message for a task's work.
func (c *Change) CommitMessage(t *Task) string {
	if c.Conventional {
		return c.ConventionalSubject(t.Title) + "\n\nTask: " + t.ID
	}
	return t.ID + ": " + finding.Line(t.Title, 120)
}

// ConventionalSubject words a title as Conventional Commits would, with the change's type.
func (c *Change) ConventionalSubject(title string) string {
	kind := "feat"
	if c.Type != "" && c.Type != spec.Feature {
		kind = string(c.Type)
	}
	return conventional(kind, title)
}

// ChoreMessage returns the message for a commit of Sluice's own bookkeeping.
func (c *Change) ChoreMessage(subject string) string {
	if c.Conventional {
		return conventional("chore", subject)
	}
	return subject
}

// ProofMessage returns the message for the commit that adds the proof.
func (c *Change) ProofMessage() string { return c.ChoreMessage("Prove "+c.ID) + "\n\n" + c.Trailers() }

func conventional(kind, subject string) string {
	const longest = 72
	first, size := utf8.DecodeRuneInString(subject)
	subject = string(unicode.ToLower(first)) + strings.TrimRight(subject[size:], ". ")
	return finding.Line(kind+": "+subject, longest)
}

// TestsMessage returns the message for a tester's work.
func (c *Change) TestsMessage() string {
	const subject = "Write the tests first"
	if c.Conventional {
		return conventional("test", subject)
	}
	return c.ID + ": " + subject
}

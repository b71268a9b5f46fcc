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
		return AsChore(subject)
	}
	return subject
}

// AsChore words the subject of a commit of bookkeeping as Conventional Commits would.
func AsChore(subject string) string { return conventional("chore", subject) }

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

// PlannedMessages returns the messages of the commits that the change will make on its branch.
func (c *Change) PlannedMessages() []string {
	messages := []string{c.ProofMessage()}
	for _, t := range c.Tasks {
		if !t.Manual {
			messages = append(messages, c.CommitMessage(t))
		}
	}
	return messages
}

// Package commitmsg words the commits that Sluice makes for a change, in the style that the repository takes.
package commitmsg

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/changelog"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
)

// Messages words the commits of one change.
type Messages struct {
	change       *change.Change
	conventional bool
}

// Of returns the messages of a change, in the style that was found for it.
func Of(c *change.Change) Messages { return InStyle(c, c.Conventional) }

// InStyle returns the messages of a change as Conventional Commits, or as plain ones.
func InStyle(c *change.Change, conventional bool) Messages { return Messages{c, conventional} }

// Work returns the message for a builder's work on a task.
func (m Messages) Work(t *change.Task) string {
	if m.conventional {
		return m.conventionalSubject(t.Title) + "\n\nTask: " + t.ID
	}
	return t.ID + ": " + finding.Line(t.Title, 120)
}

// Tests returns the message for a tester's work.
func (m Messages) Tests() string {
	const subject = "Write the tests first"
	if m.conventional {
		return conventional("test", subject)
	}
	return m.change.ID + ": " + subject
}

// Chore returns the message for a commit of Sluice's own bookkeeping.
func (m Messages) Chore(subject string) string {
	if m.conventional {
		return AsChore(subject)
	}
	return subject
}

// Proof returns the message for the commit that adds the proof.
func (m Messages) Proof() string { return m.Chore("Prove "+m.change.ID) + "\n\n" + m.trailers() }

// Planned returns the messages of the commits that the change will make on its branch.
func (m Messages) Planned() []string {
	messages := []string{m.Proof()}
	for _, t := range m.change.Tasks {
		if !t.Manual {
			messages = append(messages, m.Work(t))
		}
	}
	return messages
}

// AsChore words the subject of a commit of bookkeeping as Conventional Commits would.
func AsChore(subject string) string { return conventional("chore", subject) }

// conventionalSubject words a title as Conventional Commits would, with the change's type.
func (m Messages) conventionalSubject(title string) string {
	kind := m.change.Type
	if kind == "" || kind == spec.Feature {
		return conventional("feat", title)
	}
	return conventional(string(kind), title)
}

func conventional(kind, subject string) string {
	const longest = 72
	first, size := utf8.DecodeRuneInString(subject)
	subject = string(unicode.ToLower(first)) + strings.TrimRight(subject[size:], ". ")
	return finding.Line(kind+": "+subject, longest)
}

// trailers ends the messages of the proof and of the merge, so that the changelog finds the change however it
// reached main.
func (m Messages) trailers() string {
	c := m.change
	entry := changelog.Entry{Section: changelogSection(c), Line: c.Title, Breaking: c.Breaking}
	if m.conventional {
		entry.Line = finding.Line(c.Title, 80) // their checkers allow 100 characters a line
	}
	return entry.Trailers(c.Project)
}

// changelogSection returns the Keep a Changelog section, or "" for what users do not notice.
func changelogSection(c *change.Change) string {
	asksForFix := c.Type == "" && c.Color != risk.Green && strings.HasPrefix(strings.ToLower(c.Ask), "fix ")
	switch {
	case c.Type == spec.Fix, asksForFix:
		return "Fixed"
	case c.Breaking || c.Type.AddsBehaviour() && c.Redone:
		return "Changed"
	case c.Type.AddsBehaviour() && c.Color != risk.Green:
		return "Added"
	}
	return ""
}

package record

import (
	"fmt"
	"maps"
	"slices"

	"sluice/internal/finding"
	"sluice/internal/git"
)

// HoldRefused has a person look at what Guard refused in a task's work.
func (c *Change) HoldRefused(t *Task) {
	detail := "Guard refuses " + t.Refused.String()
	if t.Uncut != "" {
		detail += fmt.Sprintf("\nTo see it: git diff %s %s", c.WorkOf(t).Base.Short(), t.Uncut.Short())
	}
	if t.Uncut == c.WorkOf(t).Head {
		detail += "\nIt is in a commit on " + c.Branch() + ", which you may rewrite."
	}
	t.Replan = nil
	t.Wait(Refused, "guard: it adds "+t.Refused.String(), detail)
}

// Admit lets through what Guard refused in a task's work. If that work is still at hand, it is judged as it was.
func (c *Change) Admit(t *Task, person string, atHand bool) {
	for _, refusal := range t.Refused {
		refusal.AdmittedBy = person
		c.Admitted = append(c.Admitted, refusal)
	}
	c.AddNote(fmt.Sprintf("%s let this through Guard: %s", person, t.Refused))
	t.Failure = "A person has allowed this, so put it back: " + t.Refused.String()
	if atHand {
		c.SetHead(t, t.Uncut)
		t.Failure = ""
	}
	t.resetAttempts()
	t.Built, t.Hold, t.Refused, t.Uncut = atHand, nil, nil, ""
}

// IgnoredSources holds the content of each source file that a builder wrote and git ignores, by its path.
type IgnoredSources map[string]git.ID

// Described names each file with the command that shows it.
func (files IgnoredSources) Described() []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		names = append(names, fmt.Sprintf("%s (`git show %s`)", name, files[name].Short()))
	}
	return names
}

// ignoredNote returns the inbox's line on the ignored files that the finished work lacks, or "".
func (c *Change) ignoredNote() string {
	all := IgnoredSources{}
	for _, t := range c.Tasks {
		maps.Copy(all, t.IgnoredSources)
	}
	if len(all) == 0 {
		return ""
	}
	return "Written by the builder and not committed, as git ignores them: " + finding.Some(all.Described(), 20)
}

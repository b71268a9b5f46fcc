package change

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/secret"
	"sluice/internal/model/proof"
)

// LeftOut is what of a builder's files is not in its commit.
type LeftOut struct {
	Ignored        []string
	IgnoredSources IgnoredSources
	// Refused is what Guard took out, and Uncut a commit that still holds it.
	Refused proof.Refusals
	Uncut   git.ID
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

// sendBackRefused tells a builder what was taken out of its work. If it puts the same back, a person decides.
func (c *Change) sendBackRefused(t *Task, left LeftOut) {
	isNew := func(now proof.Refusal) bool {
		return !slices.ContainsFunc(t.Refused, func(was proof.Refusal) bool { return was.Path == now.Path })
	}
	insists := !slices.ContainsFunc(left.Refused, isNew)
	t.Refused, t.Uncut = left.Refused, left.Uncut
	text := fmt.Sprintf("[guard] This must not be committed: %s\n"+
		"Such files were left out, and each secret was replaced by %s. Do without them: read secrets from the "+
		"environment, and have tests make their own keys.", left.Refused, secret.Mark)
	if left.Refused.Admissible() {
		text += "\nIf it is made up and the work needs it, put it back, and a person will be asked."
	}
	c.sendBack(t, "guard: it adds "+left.Refused.String(), Feedback{Text: text})
	if insists || t.Hold != nil || t.Phase == Replanning {
		c.holdRefused(t)
	}
}

// holdRefused has a person look at what Guard refused in a task's work.
func (c *Change) holdRefused(t *Task) {
	detail := "Guard refuses " + t.Refused.String()
	if t.Uncut != "" {
		detail += fmt.Sprintf("\nTo see it: git diff %s %s", t.Base.Short(), t.Uncut.Short())
	}
	if t.Uncut == t.Head {
		detail += "\nIt is in a commit on " + c.Branch() + ", which you may rewrite."
	}
	c.skipPlanner(t)
	t.hold(Refused, "guard: it adds "+t.Refused.String(), detail)
}

// admit lets through what Guard refused in a task's work. If that work is still at hand, it is judged as it was.
func (c *Change) admit(t *Task, person string, atHand bool) {
	for _, refusal := range t.Refused {
		refusal.AdmittedBy = person
		c.Admitted = append(c.Admitted, refusal)
	}
	c.note(fmt.Sprintf("%s let this through Guard: %s", person, t.Refused))
	t.Feedback = Feedback{Text: "A person has allowed this, so put it back: " + t.Refused.String()}
	if atHand {
		c.setHead(t, t.Uncut)
		t.Feedback = Feedback{}
	}
	t.resetAttempts()
	t.Hold, t.Refused, t.Uncut = nil, nil, ""
	c.toGateIf(t, atHand)
}

// tellOfIgnored sends proved work back once, at no cost of an attempt, if it lacks sources that the builder wrote.
func (c *Change) tellOfIgnored(t *Task) {
	if len(t.IgnoredSources) == 0 || t.ToldIgnored || t.Tries() >= c.Options.MaxAttempts {
		return
	}
	t.ToldIgnored = true
	t.Trees = nil // it may rightly come back with the same files
	t.Uncounted++
	c.sendBack(t, "git ignores source files that it wrote", Feedback{Text: "The proof holds. " + t.explainIgnored()})
}

// explainIgnored tells a builder of the files that it left and that were not committed.
func (t *Task) explainIgnored() string {
	if len(t.IgnoredSources) == 0 {
		return "Not committed, as git ignores them or they are empty folders: " + strings.Join(t.Ignored, ", ")
	}
	return "Git ignores these files, so they were not committed and are gone from your checkout: " +
		finding.Some(t.IgnoredSources.Described(), 20) +
		"\nIf one belongs to the work, write it again and add an exception to .gitignore. Otherwise change nothing."
}

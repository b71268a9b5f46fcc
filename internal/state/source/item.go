package source

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/base/secret"
	"sluice/internal/format/plan"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

// Item is one change that a selection asks for.
type Item struct {
	ID        string
	Objective change.Objective
	Recipe    change.Recipe
	// Standing is set for a requirement.
	Standing *project.Standing
	// Plan is set for a plan that was just read.
	Plan     *plan.Plan
	Warnings finding.List
	// Fault says why no agent can deliver it, or is nil.
	Fault error
	// Done says that there is nothing to do. Checked says that its source has looked, so that without Done there is.
	Done, Checked bool
	// Named says that the person asked for this very one.
	Named bool
}

// Begun returns the event that makes a change of the item.
func (item Item) Begun() change.Begun {
	return change.Begun{Objective: item.Objective, Recipe: item.Recipe}
}

// Draft returns the change that the item would begin as. Nothing is recorded.
func (item Item) Draft() (*change.Change, error) {
	c := &change.Change{Name: change.Name{ID: item.ID}}
	return c, c.Apply(item.Begun(), time.Now())
}

// Preview returns the item's change as a run would take it up. recorded may be nil, and is edited if it is open.
func (item Item) Preview(recorded *change.Change) (*change.Change, error) {
	if recorded == nil || !recorded.Open() {
		return item.Draft()
	}
	return recorded, recorded.Apply(change.Revised{Objective: item.Objective}, time.Now())
}

// DueAgain reports whether the item's change has landed and is due all the same, as after a revert.
func (item Item) DueAgain(v *project.View, c *change.Change) bool {
	if c.State != change.Landed || c.Recipe.Ending != change.ProofAndMerge {
		return false
	}
	return item.Checked || !v.Files.Exists(proof.Path(c.ID))
}

// recordedItem asks for a change as it was recorded.
func recordedItem(c *change.Change) Item {
	return Item{ID: c.ID, Objective: c.RecordedObjective(), Recipe: c.Recipe}
}

// leastColor keeps what is declared to be new behaviour from being delivered by prose alone.
func leastColor(declared spec.Type) risk.Color {
	if declared != "" && declared.AddsBehaviour() {
		return risk.Yellow
	}
	return risk.Green
}

func firstLine(text string) string {
	first, _, _ := strings.Cut(secret.WithoutTokens(text), "\n")
	return finding.Line(first, 72)
}

// changeID names a change after the first words of a text. The same identity gives the same id,
// so that asking again resumes.
func changeID(kind, text, identity string) string {
	const idWords, idLength = 4, 32
	words := strings.FieldsFunc(strings.ToLower(secret.WithoutTokens(text)), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	slug := strings.Join(append([]string{kind}, words[:min(len(words), idWords)]...), "-")
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%s-%x", strings.TrimSuffix(slug[:min(len(slug), idLength)], "-"), sum[:3])
}

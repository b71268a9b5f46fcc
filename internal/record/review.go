package record

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/config"
	"sluice/internal/git"
	"sluice/internal/risk"
)

// Seat is a reviewer's angle.
type Seat string

// Seats.
const (
	General     Seat = "general"
	Design      Seat = "design"
	Security    Seat = "security"
	Performance Seat = "performance"
	// QA checks a plan's success criteria, once the others have passed the branch.
	QA Seat = "qa"
)

// Review is a verdict on a head: one seat's, or in a Work, that of all seats together.
type Review struct {
	OK      bool     `json:"ok"`
	Text    string   `json:"text"`
	Granted []string `json:"granted,omitempty"`
	Head    git.ID   `json:"head,omitempty"`
	// Answered says that the builder was sent these objections, so that the seat is to look at the
	// fix. Again says that this verdict is such a second look.
	Answered bool `json:"answered,omitempty"`
	Again    bool `json:"again,omitempty"`
}

// Remark is a finding that held nothing up, and is carried to the end of the change.
type Remark struct {
	Task string `json:"task"`
	Text string `json:"text"`
	// Unverified marks something that the reviewer could not check, as opposed to a minor defect.
	Unverified bool `json:"unverified,omitempty"`
}

func (r Remark) String() string {
	if r.Unverified {
		return fmt.Sprintf("Not verified, in %s: %s", r.Task, r.Text)
	}
	return fmt.Sprintf("Minor, in %s: %s", r.Task, r.Text)
}

// Rounds returns who reviews a task's head. The seats of a round work side by side, and a round
// starts only when the one before it has passed.
func (c *Change) Rounds(t *Task) [][]Seat {
	depth, several := c.Options.Depth, c.BuiltTasks() > 1
	switch {
	case c.Options.NoReview && c.Color != risk.Red, c.Origin == FromGoal, c.Origin == FromSpike && c.Color != risk.Red:
		return nil
	case t != c.Closing() && (depth == config.Light && c.Color != risk.Red || !several || t.Work != nil && t.Work.Gate != nil && t.Work.Gate.Color == risk.Green):
		return nil
	case t != c.Closing():
		return [][]Seat{{General}}
	}
	var rounds [][]Seat
	switch {
	case c.Color == risk.Green:
	case c.Color == risk.Red || depth == config.Thorough || several && depth != config.Light:
		rounds = [][]Seat{{Design, Security, Performance}}
	default:
		return [][]Seat{{General}} // who also checks the criteria
	}
	if c.Plan != nil && c.Plan.Criteria != "" {
		rounds = append(rounds, []Seat{QA})
	}
	return rounds
}

// tally returns the seats that have yet to speak in the current round. If there are none, it
// returns those that objected, if any.
func (c *Change) tally(t *Task) (open, objecting []Seat) {
	for _, round := range c.Rounds(t) {
		for _, seat := range round {
			if review := t.Seats[seat]; review == nil || review.Answered {
				open = append(open, seat)
			} else if !review.OK {
				objecting = append(objecting, seat)
			}
		}
		if len(open)+len(objecting) > 0 {
			break
		}
	}
	return open, objecting
}

// Hear records one seat's verdict. When the round is complete, objections go back to the builder
// as one report; a panel gets one fix, and then a person decides.
func (c *Change) Hear(t *Task, seat Seat, review Review) {
	if t.Seats == nil {
		t.Seats = map[Seat]*Review{}
	}
	review.Again, review.Head = t.Seats[seat] != nil, c.WorkOf(t).Head
	t.Seats[seat] = &review
	open, objecting := c.tally(t)
	if len(open) > 0 {
		return
	}
	if len(objecting) == 0 {
		c.WorkOf(t).Review = c.consolidate(t, slices.Concat(c.Rounds(t)...))
		return
	}
	report := c.consolidate(t, objecting)
	c.WorkOf(t).Review = report
	reason, again := "the reviewer said KO: "+report.Text, false
	for _, seat := range objecting {
		t.Seats[seat].Answered, again = true, again || t.Seats[seat].Again
	}
	c.SendBack(t, reason, "The tests passed, but the reviewer refused the change:\n\n"+report.Text)
	if again && seat != General {
		t.Replan = nil
		t.Wait(Limit, "after one fix, "+reason, t.Failure)
	}
}

func (c *Change) consolidate(t *Task, seats []Seat) *Review {
	all := &Review{OK: true, Head: c.WorkOf(t).Head}
	var texts []string
	for _, seat := range seats {
		review := t.Seats[seat]
		all.OK, all.Granted = all.OK && review.OK, append(all.Granted, review.Granted...)
		if seat == General {
			texts = append(texts, review.Text)
		} else if review.Text != "" {
			texts = append(texts, fmt.Sprintf("[%s]\n%s", seat, review.Text))
		}
	}
	all.Text = strings.Join(texts, "\n\n")
	return all
}

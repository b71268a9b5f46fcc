package change

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

// Angle is what one reviewer looks at.
type Angle string

// Angles.
const (
	General     Angle = "general"
	Design      Angle = "design"
	Security    Angle = "security"
	Performance Angle = "performance"
	// QA checks the objective's criteria, once the others have passed the branch.
	QA Angle = "qa"
)

// Review is a verdict on a head: one reviewer's, or in a Work, that of all together.
type Review struct {
	OK      bool     `json:"ok"`
	Text    string   `json:"text"`
	Granted []string `json:"granted,omitempty"`
	Head    git.ID   `json:"head,omitempty"`
	// Answered says that the builder was sent these objections, so that the reviewer is to look at the fix.
	Answered bool `json:"answered,omitempty"`
	// Again says that this verdict is such a second look.
	Again bool `json:"again,omitempty"`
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

// rounds returns who reviews a task's head. The reviewers of a round work side by side, and a round starts only
// when the one before it has passed.
func (c *Change) rounds(t *Task) [][]Angle {
	red := c.Color == risk.Red
	onlyIfRed := c.Options.NoReview || c.Recipe.Reviews == ReviewIfRed
	if c.Recipe.Reviews == ReviewNever || onlyIfRed && !red {
		return nil
	}
	light := c.Options.Depth == config.Light && !red
	several := len(c.AgentTasks()) > 1
	if !c.IsClosing(t) {
		onlyDocuments := t.Gate != nil && t.Gate.Color == risk.Green
		if light || !several || onlyDocuments {
			return nil
		}
		return [][]Angle{{General}}
	}
	var rounds [][]Angle
	switch {
	case c.Color == risk.Green && c.Recipe.Reviews == ReviewAlways && t.HasCommits():
		return [][]Angle{{General}}
	case c.Color == risk.Green:
	case red || c.Options.Depth == config.Thorough || several && !light:
		rounds = [][]Angle{{Design, Security, Performance}}
	default:
		return [][]Angle{{General}} // who also checks the criteria
	}
	if c.Criteria != "" {
		rounds = append(rounds, []Angle{QA})
	}
	return rounds
}

// currentRound returns who has yet to speak in the first round that has not passed, and who has objected in it.
func (c *Change) currentRound(t *Task) (due, objecting []Angle) {
	for _, round := range c.rounds(t) {
		for _, angle := range round {
			switch review := t.Reviews[angle]; {
			case review == nil || review.Answered:
				due = append(due, angle)
			case !review.OK:
				objecting = append(objecting, angle)
			}
		}
		if len(due)+len(objecting) > 0 {
			break
		}
	}
	return due, objecting
}

func (c *Change) reviewersDue(t *Task) []Angle {
	due, _ := c.currentRound(t)
	return due
}

// Reviewed is one reviewer's verdict. When its round is complete, objections go back to the builder as one report.
type Reviewed struct {
	Reviewer
	OK   bool
	Text string
	// Granted names the waivers that it accepts.
	Granted           []string
	Minor, Unverified []string
}

// Reviewer is who read a head.
type Reviewer struct {
	Angle        Angle
	Agent, Model string
}

func (o Reviewed) applyTo(c *Change, t *Task) {
	verdict := "KO"
	if o.OK {
		verdict = "OK"
	}
	c.keepVerdict(t, o.Reviewer, verdict)
	c.keepRemarks(t, o.Minor, false)
	c.keepRemarks(t, o.Unverified, true)
	if t.Reviews == nil {
		t.Reviews = map[Angle]*Review{}
	}
	again := t.Reviews[o.Angle] != nil
	t.Reviews[o.Angle] = &Review{OK: o.OK, Text: o.Text, Granted: o.Granted, Head: t.Head, Again: again}
	switch due, objecting := c.currentRound(t); {
	case len(due) > 0:
	case len(objecting) == 0:
		t.Review = t.joinReviews(slices.Concat(c.rounds(t)...))
	default:
		c.sendBackObjections(t, objecting)
	}
}

// sendBackObjections gives the builder a round's objections. A panel gets one fix, and then a person decides.
func (c *Change) sendBackObjections(t *Task, objecting []Angle) {
	t.Review = t.joinReviews(objecting)
	afterFix := false
	for _, angle := range objecting {
		t.Reviews[angle].Answered = true
		afterFix = afterFix || t.Reviews[angle].Again && angle != General
	}
	reason := "the reviewer said KO: " + t.Review.Text
	c.sendBack(t, reason, Feedback{Text: t.Review.Text, FromReview: true})
	if afterFix {
		c.skipPlanner(t)
		t.hold(Limit, "after one fix, "+reason, t.Feedback.String())
	}
}

func (t *Task) joinReviews(angles []Angle) *Review {
	all := &Review{OK: true, Head: t.Head}
	var texts []string
	for _, angle := range angles {
		review := t.Reviews[angle]
		all.OK = all.OK && review.OK
		all.Granted = append(all.Granted, review.Granted...)
		if angle == General {
			texts = append(texts, review.Text)
		} else if review.Text != "" {
			texts = append(texts, fmt.Sprintf("[%s]\n%s", angle, review.Text))
		}
	}
	all.Text = strings.Join(texts, "\n\n")
	return all
}

// NoVerdict is a reviewer's call that gave none. It costs an attempt, but there is nothing for the builder to mend,
// so that reviewer is asked again.
type NoVerdict struct {
	Reviewer
	Why, Detail string
}

func (o NoVerdict) applyTo(c *Change, t *Task) {
	c.keepVerdict(t, o.Reviewer, "none")
	who := "the reviewer"
	if o.Angle != General {
		who = fmt.Sprintf("the %s reviewer", o.Angle)
	}
	t.Attempts++
	c.explain(who + " gave no verdict: " + o.Why)
	c.parkIfSpent(t, c.Reason, o.Detail)
}

func (c *Change) keepVerdict(t *Task, by Reviewer, word string) {
	verdict := proof.Verdict{Verdict: word, Commit: t.Head, Agent: by.Agent, Model: by.Model}
	if !c.IsClosing(t) {
		verdict.Task = t.ID
	}
	if by.Angle != General {
		verdict.Angle = string(by.Angle)
	}
	c.Verdicts = append(c.Verdicts, verdict)
}

func (c *Change) keepRemarks(t *Task, findings []string, unverified bool) {
	for _, text := range findings {
		remark := Remark{Task: t.ID, Text: text, Unverified: unverified}
		if !slices.Contains(c.Remarks, remark) {
			c.Remarks = append(c.Remarks, remark)
		}
	}
}

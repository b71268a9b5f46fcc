// Package decide records a person's decisions about changes.
package decide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/project"
	"sluice/internal/proof"
	"sluice/internal/record"
	"sluice/internal/risk"
)

// decision is a transition made by a named person, on the holds that they meant.
type decision func(c *record.Change, holds []record.Hold, person string) error

func apply(ctx context.Context, p *project.Project, id, kind, note string, decide decision) (*record.Change, error) {
	if err := p.NeedPerson(kind); err != nil {
		return nil, err
	}
	id, task := p.Store.SplitTarget(id)
	found, err := p.Store.Find(id)
	if err != nil {
		return nil, err
	}
	person, err := p.Repo.User(ctx)
	if err != nil {
		return nil, err
	}
	c, err := p.Store.Update(found.ID, func(c *record.Change) error {
		if !c.Open() {
			return refusal(c, kind, "it is "+string(c.State))
		}
		holds := slices.DeleteFunc(c.Holds(), func(h record.Hold) bool { return task != "" && h.Task != task })
		if task != "" && len(holds) == 0 {
			return refusal(c, kind, "it has no task "+task+" that waits")
		}
		return decide(c, holds, person)
	})
	if err != nil {
		return nil, err
	}
	event := record.Event{Change: c.ID, Role: "human", Agent: person, Channel: p.Channel(), Gate: kind, Result: string(c.State), Note: finding.Line(note, 200)}
	return c, errors.Join(p.Store.Log(event), p.Store.StampDecision())
}

func refusal(c *record.Change, kind, why string) error {
	var fix string
	if choices := c.Choices(); len(choices) > 0 {
		fix = choices[0].Command
	}
	return finding.New("cannot_"+kind, fmt.Sprintf("cannot %s %s: %s", kind, c.ID, why), fix)
}

// Answer gives a change's builder a person's words, and fresh attempts. On a change that is
// proved, it asks for another pass.
func Answer(ctx context.Context, p *project.Project, id, text string) (*record.Change, error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, finding.Usage("empty_answer", "the answer is empty", `sluice answer `+id+` "what the builder should know"`)
	}
	if p.Repo != nil {
		text = p.Repo.Secrets.Redact(text)
	}
	wasProved := false
	c, err := apply(ctx, p, id, "answer", text, func(c *record.Change, holds []record.Hold, person string) error {
		if wasProved = c.Proved(); wasProved || len(holds) == 0 || c.Suspect != "" {
			holds = []record.Hold{{Task: c.ID}}
		}
		if len(holds) > 1 {
			return refusal(c, "answer", "several of its tasks wait, so name the one that you mean")
		}
		task, answer := c.Task(holds[0].Task), record.Answer{Text: text, Polish: wasProved}
		if holds[0].Kind == record.ForPerson {
			finishByHand(task, person, fmt.Sprintf("On %q, a person said: %s", task.Title, text))
			return nil
		}
		if holds[0].Kind == record.Question || holds[0].Kind == record.Incident {
			answer.Question = finding.Tail(holds[0].Detail, 2000)
		}
		c.Restart(task)
		task.Answers, task.Built, task.Seats = append(task.Answers, answer), false, nil
		if wasProved {
			task.Failure = ""
			c.SetHead(task, c.Head)
		}
		return nil
	})
	if err == nil && wasProved {
		err = p.Store.VoidDescendants(c.ID, "is being changed")
	}
	return c, err
}

// Approve gives a person's yes to what a change waits for. It stands for this head only.
func Approve(ctx context.Context, p *project.Project, id string) (*record.Change, error) {
	return ApproveSeen(ctx, p, id, "")
}

// ApproveSeen is Approve for a person who was shown a head, which the change must still have.
func ApproveSeen(ctx context.Context, p *project.Project, id string, seen git.ID) (*record.Change, error) {
	if NamesOffer(id) {
		return settleOffer(ctx, p, id, true)
	}
	return apply(ctx, p, id, "approve", "", func(c *record.Change, holds []record.Hold, person string) error {
		if seen != "" && seen != c.Head {
			return finding.New("not_seen", c.ID+" has changed since it was shown to you", "read it again")
		}
		if c.State == record.Ready {
			return record.ErrNoTransition
		}
		if len(holds) == 0 {
			return refusal(c, "approve", "it is "+string(c.State)+" and waits for nobody")
		}
		if holds[0].Kind == record.Incident {
			c.Closing().Answers = []record.Answer{{Question: holds[0].Detail, Text: "Fix it."}}
			c.Restart()
			return nil
		}
		if edited, err := p.Store.Edited(c); edited != "" || err != nil {
			return cmp.Or(err, error(finding.New("branch_edited", c.Branch()+" has changed since it was judged", "`sluice run "+c.ID+"` proves it as it is now")))
		}
		if err := sameWording(p, c); err != nil {
			return err
		}
		if slices.ContainsFunc(holds, func(h record.Hold) bool { return h.Kind == record.Variant }) {
			return chooseVariant(ctx, p, c, holds, person)
		}
		if c.Suspect != "" {
			c.AddNote(fmt.Sprintf("%s let it go on after this: %s", person, c.Suspect))
			c.Suspect, holds = "", nil
		}
		for _, hold := range holds {
			if err := grant(p, c, hold, person); err != nil {
				return err
			}
		}
		if c.Origin == record.FromGoal && c.Approval != nil {
			return commitDrafts(ctx, p, c)
		}
		if c.Gate != nil && c.Tip != c.Head && slices.Contains(c.Next(), record.Step{Action: record.Seal, Task: c.ID}) {
			c.State, c.Reason = record.Ready, "" // it was sealed before it was held
			return nil
		}
		if err := p.Store.Seal(ctx, c); err != nil && !errors.Is(err, record.ErrNoTransition) {
			return err
		}
		return nil
	})
}

func grant(p *project.Project, c *record.Change, hold record.Hold, person string) error {
	task, channel := c.Task(hold.Task), p.Channel()
	work := c.WorkOf(task)
	waive := func(reason string, names ...string) {
		for _, name := range names {
			c.PutWaiver(proof.Waiver{Name: name, Reason: reason, GrantedBy: person, Channel: channel})
		}
		work.Gate = nil
	}
	approve := func(items ...string) {
		c.Approval = &proof.Approval{By: person, At: record.Now(), Channel: channel, Hash: c.Hash, Base: c.Base, Commit: c.Head, For: append(items, c.ToApprove()...)}
	}
	switch {
	case hold.Kind == record.NeedsApproval:
		approve()
	case hold.Kind == record.Refused && !task.Refused.Admissible():
		return refusal(c, "approve", "it holds one of your own secrets, and only you can commit those")
	case hold.Kind == record.Refused:
		uncut, err := p.Repo.Resolve(string(task.Uncut)) // git prunes it after some weeks, and a fleet does not send it
		c.Admit(task, person, uncut != "")
		return err
	case hold.Kind == record.ForPerson:
		finishByHand(task, person, "")
	case hold.Kind == record.Unchanged && task != c.Closing():
		task.Integrated = true
		c.AddNote(fmt.Sprintf("%s accepted that task %s needed no change", person, task.ID))
	case c.Origin == record.FromGoal:
		return refusal(c, "approve", "there is no valid draft: "+hold.Reason)
	case hold.Kind == record.Unchanged, hold.Kind == record.Question && task == c.Closing() && work.Head == work.Base && task.ToldUnchanged:
		waive("nothing needed to change", proof.GainedWaiver)
		work.Review = &record.Review{} // there is no diff to read
	case hold.Kind == record.Limit && c.Color == risk.Red && work.Gate != nil && work.Gate.OK && work.Review == nil:
		return refusal(c, "approve", "it is red, and a seat of its panel has not spoken")
	case hold.Kind != record.Limit || c.Overrulable(task) == "":
		return refusal(c, "approve", "it has not passed the proof: "+hold.Reason)
	case !work.Gate.OK:
		waive("waived after the last attempt", work.Gate.Waivable()...)
	default:
		work.Review = cmp.Or(work.Review, &record.Review{})
		if task == c.Closing() {
			approve("it goes without the reviewer's OK")
		}
	}
	task.Hold, task.Built = nil, true
	return nil
}

// finishByHand marks a task for a person as done, with what they have to tell the tasks after it.
func finishByHand(task *record.Task, person, notes string) {
	task.Integrated, task.Notes = true, notes
	for i := range task.Covers {
		task.Covers[i].By = person
	}
}

// Reject drops a change. Its branch stays, and what was built on it must be proved again.
func Reject(ctx context.Context, p *project.Project, id, reason string) (*record.Change, error) {
	if NamesOffer(id) {
		return settleOffer(ctx, p, id, false)
	}
	c, err := apply(ctx, p, id, "reject", reason, func(c *record.Change, _ []record.Hold, person string) error {
		c.State, c.Reason = record.Rejected, strings.TrimSuffix("rejected by "+person+": "+finding.Line(p.Repo.Secrets.Redact(reason), 160), ": ")
		return nil
	})
	if err != nil {
		return nil, err
	}
	return c, p.Store.VoidDescendants(c.ID, "was rejected")
}

// sameWording refuses an approval that would be void from the start.
func sameWording(p *project.Project, c *record.Change) error {
	main, err := p.Repo.Tip(c.Target)
	if err != nil || main == "" {
		return err
	}
	view, err := p.At(main)
	for id, hash := range c.Requirements() {
		if err != nil {
			break
		}
		if r := view.Spec().Get(id); r != nil && r.Hash() != hash {
			return finding.New("requirement_changed", id+" has changed since this was built", "`sluice run` builds it to the new wording")
		}
	}
	return err
}

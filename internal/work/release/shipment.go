package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
	"sluice/internal/state/source"
)

// shipment takes one release through its steps. Starting and resuming are the same code.
type shipment struct {
	Request
	project  *project.Project
	settings *config.Settings
	state    *state
	commit   git.ID // where the steps run
	tell     func(string)
	warden   *proc.Warden
}

func (s *shipment) advance(ctx context.Context) error {
	steps := s.state.Steps
	promotion := s.state.Steps[config.Promote]
	switch inDoubt := promotion == started || promotion == ko; {
	case s.Abandon && s.state.Closed:
		return finding.New("cannot_abandon", s.state.Tag+" is finished", "`sluice release --rollback` takes it back")
	case s.Abandon:
		return s.finish(ctx)
	case s.Rollback && s.settings.Release.Rollback == "":
		const fix = "take it back yourself; for later versions, set rollback under [release]"
		return finding.New("cannot_roll_back", s.state.Tag+" was released with no rollback command", fix)
	case s.Rollback && (promotion == "" || steps[config.Rollback] == ok):
		return finding.New("cannot_roll_back", s.state.Tag+" was not promoted, or is rolled back already", "")
	case s.Rollback || steps[config.Rollback] != "" || steps[config.Observe] == ko:
		return s.retreat(ctx)
	case s.Promotion != "" && (!inDoubt || s.state.Closed):
		return finding.Usage("usage", "no promotion is in doubt", "sluice release")
	case s.Promotion == PromotionDone:
		steps[config.Promote] = ok
		if err := cmp.Or(s.save(), s.log(config.Promote, ok, 0)); err != nil {
			return err
		}
	case inDoubt && s.Promotion != PromotionRepeat:
		return s.doubt()
	case promotion == "":
		// A release that is taken up again may find the checkout otherwise than when it began.
		if err := needMovable(ctx, s.project, s.state.Branch, s.state.Base); err != nil {
			return err
		}
	}
	for _, step := range s.settings.Release.Forward() {
		if step.Name == config.Observe {
			break
		}
		if step.Name == config.Promote && promotion == "" && steps[config.Demo] == ok && !s.Promote {
			return nil
		}
		if err := s.take(ctx, step); err != nil && step.Name == config.Promote && steps[step.Name] != "" {
			return append(finding.From(err), s.doubt())
		} else if err != nil {
			return err
		}
	}
	// What is in production is watched even if git refuses the tag or the branch.
	published := cmp.Or(s.mark(false), s.publish(ctx))
	observe := config.Check{Name: config.Observe, Command: s.settings.Release.Observe}
	err := s.take(ctx, observe)
	if steps[config.Observe] == ko {
		return slices.Concat(finding.From(published), finding.From(err), finding.From(s.retreat(ctx)))
	}
	if err := cmp.Or(err, published); err != nil {
		return err
	}
	return s.finish(ctx)
}

func (s *shipment) doubt() finding.Finding {
	message := "the promotion of " + s.state.Tag + " did not end well, and may have done all, some or none of its work"
	const fix = "see what runs in production, then `sluice release` with " +
		"--promotion done, --promotion repeat, --rollback or --abandon"
	return finding.New("promotion_in_doubt", message, fix)
}

// take runs a step that is set and has not passed.
func (s *shipment) take(ctx context.Context, step config.Check) error {
	if step.Command == "" || s.state.Steps[step.Name] == ok {
		return nil
	}
	if err := s.prepare(ctx, step.Name); err != nil {
		return err
	}
	s.tell(s.state.Tag + "  " + step.Name)
	s.state.Steps[step.Name] = started
	if err := s.save(); err != nil {
		return err
	}
	took, err := s.shell(ctx, step)
	failure, failed := errors.AsType[finding.Finding](err)
	if err != nil && !failed {
		return err
	}
	s.state.Steps[step.Name] = ok
	if failed {
		s.state.Steps[step.Name] = ko
	}
	if err := cmp.Or(s.save(), s.log(step.Name, s.state.Steps[step.Name], took.Seconds())); err != nil || failed {
		return cmp.Or(err, error(failure))
	}
	if step.Name == config.Demo {
		s.tell(s.output(step.Name))
	}
	return nil
}

func (s *shipment) log(step, result string, seconds float64) error {
	return s.project.Store.Log(record.LogLine{
		Change: s.state.Tag, Phase: record.PhaseRelease, Gate: step, Role: "machine", Agent: step,
		Result: result, Usage: change.Usage{Seconds: seconds},
	})
}

// retreat rolls a release back, and opens a hotfix whether that works or not.
func (s *shipment) retreat(ctx context.Context) error {
	s.state.Closed = false
	command := s.settings.Release.Rollback
	lacking := "no rollback command is set"
	needsPrevious := strings.Contains(command, "{previous}") || strings.Contains(command, "SLUICE_PREVIOUS_VERSION")
	if s.state.Previous == "" && needsPrevious {
		command = ""
		lacking = "there is no earlier version to go back to"
	}
	found := finding.From(s.take(ctx, config.Check{Name: config.Rollback, Command: command}))
	if s.state.Steps[config.Rollback] == ok {
		found = slices.Concat(found, finding.From(s.mark(true)), finding.From(s.yank(ctx)))
	}
	if s.state.Steps[config.Promote] == ok || s.state.Steps[config.Observe] == ko {
		found = append(found, finding.From(s.openHotfix())...)
	}
	if found.Failed() {
		return found
	}
	if err := s.finish(ctx); err != nil || command != "" {
		return err
	}
	return finding.New("no_rollback", s.state.Tag+" is still in production, as "+lacking, "take it back yourself")
}

// mark notes on each of the release's changes that it is out, or was taken back. Without steps, they stay landed.
func (s *shipment) mark(rolledBack bool) error {
	if len(s.settings.Release.Forward()) == 0 {
		return nil
	}
	for _, id := range s.state.Changes {
		_, err := s.project.Store.Update(id, func(tx *record.Tx) error {
			if !tx.Exists() {
				return nil // it landed from another clone
			}
			return tx.Apply(change.Shipped{Version: s.state.Tag, RolledBack: rolledBack})
		})
		if err != nil {
			return fmt.Errorf("mark %s as released: %w", id, err)
		}
	}
	return nil
}

func (s *shipment) openHotfix() error {
	tag := s.state.Tag
	how := "was rolled back by a person"
	detail := ""
	if s.state.Steps[config.Observe] == ko {
		how = "failed its observation in production"
		detail = s.output(config.Observe)
	}
	reason := fmt.Sprintf("%s %s", tag, how)
	hotfix := source.Hotfix(tag, reason, s.state.Notes)
	s.state.Hotfix = hotfix.ID
	opened := false
	_, err := s.project.Store.Update(hotfix.ID, func(tx *record.Tx) error {
		if tx.Exists() {
			return nil
		}
		opened = true
		return tx.Apply(hotfix.Begun(), change.IncidentOpened{Target: s.state.Branch, Reason: reason, Detail: detail})
	})
	if opened && err == nil {
		news := s.state.Hotfix + ": " + reason
		failure := s.project.Notify(s.settings.Notify, s.state.Hotfix, string(change.Waiting), news)
		if failure != nil {
			s.tell(failure.Error())
		}
	}
	return cmp.Or(err, s.save())
}

func (s *shipment) finish(ctx context.Context) error {
	s.state.Closed = true
	return cmp.Or(s.save(), s.removeCheckout(ctx), s.project.Repo.SetRef(heldRef(s.project), ""))
}

func (s *shipment) outcome() Outcome {
	state := s.state
	o := Outcome{
		State: "unfinished", Tag: state.Tag, Previous: state.Previous, Notes: state.Notes, Hotfix: state.Hotfix,
		NextCommand: "sluice release --yes",
	}
	for _, step := range s.settings.Release.Forward() {
		o.Steps = append(o.Steps, Step{step.Name, state.Steps[step.Name]})
	}
	result := state.Steps[config.Rollback]
	if result != "" {
		o.Steps = append(o.Steps, Step{config.Rollback, result})
	}
	switch promotion := state.Steps[config.Promote]; {
	case state.Steps[config.Rollback] == ok:
		o.State = string(change.RolledBack)
		o.NextCommand = ""
	case state.Closed && s.Abandon:
		o.State = "abandoned"
		o.NextCommand = ""
	case state.Closed:
		o.State = string(change.Released)
		o.NextCommand = "git push --follow-tags"
	case state.Steps[config.Rollback] != "":
		o.NextCommand = "mend the rollback and commit it, then sluice release --rollback; " +
			"or take it back yourself, then sluice release --abandon"
	case promotion == started || promotion == ko:
		o.NextCommand = "sluice release --promotion done|repeat"
	case state.Steps[config.Demo] == ok && promotion == "":
		o.NextCommand = "sluice release --promote"
	}
	if state.Hotfix != "" && state.Closed {
		o.NextCommand = "sluice inbox " + state.Hotfix
	}
	return o
}

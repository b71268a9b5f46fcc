package gate

import (
	"context"
	"fmt"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// MostCarried is how many tests may fail on the base, and so stay out of the proof, before a person must accept that.
const MostCarried = 5

const acceptFix = "mend them on the main branch, or accept that they stay out of the proof with `sluice adopt`"

// noTestDropsOut holds when the proof is as wide as it was: every test that was seen to pass still passes on the base
// or again on the head, and few fail on both.
func noTestDropsOut(ctx context.Context, e *Evidence, s *Suite) ([]proof.Failure, error) {
	base, err := s.OnBase(ctx)
	if err != nil {
		return nil, err
	}
	head, err := s.OnHead(ctx, wholeSuite)
	if err != nil {
		return nil, err
	}
	dropped, err := s.droppedOut(ctx, base)
	if err != nil {
		return nil, err
	}
	lost := dropped.tests.Where(func(test Test) bool { return !head.Passed(test) })
	if len(lost) > 0 && head.Result.Ended.Before(e.RedSince) {
		// A run that merely lacks tests is green and kept, and the cause may be gone.
		now, err := s.rerun(ctx, e.HeadTree(), wholeSuite, s.freshName(1))
		if err != nil {
			return nil, err
		}
		lost = lost.Where(func(test Test) bool { return !now.Passed(test) })
	}
	if len(lost) > 0 {
		return []proof.Failure{{
			Rule:    proof.Kept,
			Message: "passed before, and now failing, skipped or missing without the change too: " + lost.String(),
			Detail:  dropped.likelyCause() + "\n\n" + base.Details(lost),
			Fix:     acceptFix,
			Stuck:   true, Adoptable: true,
		}}, nil
	}
	carried, err := s.unaccepted(base.Tests.Where(base.Failed).Where(head.Failed))
	if err != nil || len(carried) <= MostCarried {
		return nil, err
	}
	return []proof.Failure{{
		Rule: proof.Kept, Message: tooManyFail(carried), Detail: base.Details(carried), Fix: acceptFix,
		Stuck: true, Adoptable: true,
	}}, nil
}

func tooManyFail(failing Tests) string {
	return fmt.Sprintf("%d tests fail before any change, and a proof leaves out at most %d: %s",
		len(failing), MostCarried, finding.Line(finding.Some(failing.Labels(), 5), 300))
}

// unaccepted returns those of the base's failing tests that neither a person has accepted, nor wait for a pending
// requirement.
func (s *Suite) unaccepted(failing Tests) (Tests, error) {
	if len(failing) <= MostCarried || config.PerTask(s.settings.Run) {
		return nil, nil
	}
	e := s.evidence
	accepted, err := e.acceptedFailures(e.realBase)
	if err != nil {
		return nil, err
	}
	view, err := e.Project.At(e.realBase)
	if err != nil {
		return nil, fmt.Errorf("read the pending requirements: %w", err)
	}
	standings, _ := view.Standings() // a damaged proof leaves its requirement pending
	var pending []*spec.Requirement
	theirFiles := map[string][]byte{}
	for _, r := range standings {
		if r.Category != spec.Done {
			pending = append(pending, r.Requirement)
			for _, file := range r.TestFiles() {
				theirFiles[file], _ = view.Files.ReadFile(file) // it may be yet to be written
			}
		}
	}
	isNamedAfterPending := namedAfter(pending)
	return failing.Where(func(test Test) bool {
		for file, content := range theirFiles {
			if seemsToHold(file, content, test) {
				return false
			}
		}
		return !accepted[test.Label] && !isNamedAfterPending(test)
	}), nil
}

// rememberHead keeps what the head passes where that is the new measure: for a merge that main is about to move to,
// and for a change that waives tests, as others may be built on it.
func rememberHead(ctx context.Context, e *Evidence, s *Suite) ([]proof.Failure, error) {
	if e.Kind != Land && len(e.Asked) == 0 {
		return nil, nil
	}
	head, err := s.OnHead(ctx, wholeSuite)
	if err != nil || !s.remembers() {
		return nil, err
	}
	return nil, s.remember(e.realHead, head)
}

package land

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/board"
	"sluice/internal/judge/gate"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

const lockPoll = 50 * time.Millisecond

// queue is one try at landing changes on one commit of a branch.
type queue struct {
	project      *project.Project
	judge        *gate.Judge
	branch       string
	main         git.ID
	view         *project.View
	settings     *config.Settings
	checkout     git.LocalWork
	claims       func() ([]board.Claim, error)
	ignoreClaims bool

	candidates []*change.Change
	// tip is the last merge that passed.
	tip   git.ID
	fates map[string]fate
}

// fate is what became of a change.
type fate struct {
	landed bool
	merge  git.ID
	// returned says that the change goes back to building. Otherwise one that did not land stays as it is.
	returned       bool
	code, why, fix string
	conflicts      []string
	report         *proof.Report
	took           time.Duration
}

func refused(code, why, fix string) fate { return fate{code: code, why: why, fix: fix} }

func returned(code, why string) fate {
	return fate{returned: true, code: code, why: why, fix: "`sluice run` repairs it and proves it again"}
}

func newQueue(
	ctx context.Context, p *project.Project, judge *gate.Judge, request Request, changes []*change.Change,
) (*queue, error) {
	branch := request.Branch
	q := &queue{project: p, judge: judge, branch: branch, ignoreClaims: request.IgnoreClaims, fates: map[string]fate{}}
	q.claims = sync.OnceValues(func() ([]board.Claim, error) { return p.Claims(ctx) })
	var err error
	q.main, err = p.Repo.Tip(branch)
	if err != nil {
		return nil, err
	}
	q.tip = q.main
	q.view, err = p.At(q.main)
	if err != nil {
		return nil, err
	}
	q.settings, err = q.view.Settings()
	if err != nil {
		return nil, err
	}
	q.checkout, err = p.Repo.LocalWorkOn(ctx, branch, q.main)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		verdict, err := q.screen(ctx, c)
		if err != nil {
			return nil, err
		}
		if verdict != nil {
			q.fates[c.ID] = *verdict
		} else {
			q.candidates = append(q.candidates, c)
		}
	}
	return q, nil
}

// run tries the candidates and moves the branch. moved says that someone else moved it first.
func (q *queue) run(ctx context.Context) (moved bool, err error) {
	// Changes that were proved with another --test-cmd are not tested together.
	for rest := q.candidates; len(rest) > 0; {
		testedOtherwise := func(c *change.Change) bool { return c.Options.TestCommand != rest[0].Options.TestCommand }
		size := slices.IndexFunc(rest, testedOtherwise)
		if size < 0 {
			size = len(rest)
		}
		if err := q.try(ctx, rest[:size]); err != nil {
			return false, err
		}
		rest = rest[size:]
	}
	if q.tip == q.main {
		return false, nil
	}
	err = q.project.Repo.MoveBranch(ctx, q.branch, q.main, q.tip)
	now, _ := q.project.Repo.Tip(q.branch)
	if now != q.main {
		return now != q.tip && err != nil, nil
	}
	if _, explained := errors.AsType[finding.Finding](err); explained || document.NoRoom(err) {
		return false, err
	}
	said := finding.Line(fmt.Sprint(err), 400)
	message := fmt.Sprintf("the merge passed, but %s could not be moved: %s", q.branch, said)
	const fix = "finish what git is doing there, or commit or stash the files that it names; then land again"
	return false, finding.New("checkout_in_the_way", message, fix)
}

// try merges a batch onto the tip and tests it once. If that fails, it tries each half.
func (q *queue) try(ctx context.Context, batch []*change.Change) error {
	chain, err := q.merge(ctx, batch)
	if err != nil {
		return err
	}
	if len(chain.merged) == 0 {
		maps.Copy(q.fates, chain.fates)
		return nil
	}
	request := q.request(chain)
	if err := request.Settings.Runnable(false); err != nil {
		return err
	}
	begun := time.Now()
	objection, err := q.judge.JudgeMessages(ctx, gate.Messages{
		Settings: request.Settings, Commit: q.tip, Branch: q.branch,
		Texts: func() ([]string, error) { return q.project.Repo.MessagesOnlyIn(ctx, chain.tip, q.tip) },
	})
	switch {
	case err != nil:
		return err
	case objection != "" && len(batch) > 1:
		return q.tryHalves(ctx, batch)
	case objection != "":
		fix := "reword the commit on " + batch[0].Branch() +
			` and run again, or add skip = ["commit-msg"] under [hooks]`
		q.fates[batch[0].ID] = refused("commit_msg_refuses", "the commit-msg hook refuses it: "+objection, fix)
		return nil
	}
	report, err := q.judge.Judge(ctx, request)
	switch {
	case err != nil:
		return err
	case report.OK:
		q.tip, err = q.lowerDebt(ctx, chain, report)
		if err != nil {
			return err
		}
	case report.Stuck():
		for _, c := range chain.merged {
			chain.fates[c.ID] = refused("main_is_red", report.Summary(), "fix "+q.branch+", then land again")
		}
	case len(batch) == 1:
		why := fmt.Sprintf("it fails together with what is on %s: %s", q.branch, report.Summary())
		chain.fates[batch[0].ID] = returned("clash", why)
	default:
		return q.tryHalves(ctx, batch)
	}
	for _, c := range chain.merged {
		f := chain.fates[c.ID]
		own := *report
		own.Code, own.Tests = c.Gate().Code, c.Gate().Tests // and not the whole batch's, for each
		f.report = &own
		f.took = time.Since(begun) / time.Duration(len(chain.merged))
		chain.fates[c.ID] = f
	}
	maps.Copy(q.fates, chain.fates)
	return nil
}

func (q *queue) tryHalves(ctx context.Context, batch []*change.Change) error {
	if err := q.try(ctx, batch[:len(batch)/2]); err != nil {
		return err
	}
	return q.try(ctx, batch[len(batch)/2:])
}

// request asks that the merge keeps what main has, less what was waived, and what the changes gained.
func (q *queue) request(chain *chain) gate.Request {
	settings := q.settings.With(chain.merged[0].Options.Overrides)
	request := gate.Request{Kind: gate.Land, Base: q.tip, Head: chain.tip, Settings: settings}
	request.Target = q.branch
	request.PassedPreCommit = true
	for _, c := range chain.merged {
		isHook := func(ran proof.Command) bool { return ran.Name == gate.HookKey(git.PreCommit) }
		// The hook may have been installed after the change was proved.
		if !slices.ContainsFunc(c.Gate().Commands, isHook) {
			request.PassedPreCommit = false
		}
		request.Requirements = append(request.Requirements, chain.requirements[c.ID]...)
		for _, waiver := range c.Waivers() {
			for _, test := range waiver.Tests {
				asked := proof.Waiver{Name: test, Reason: waiver.Reason, GrantedBy: waiver.GrantedBy}
				request.Asked = append(request.Asked, asked)
			}
			waived := func(test string) bool { return slices.Contains(waiver.Tests, test) }
			// A dependent change may have been allowed to remove what its parent gained.
			request.MustPass = slices.DeleteFunc(request.MustPass, waived)
		}
		request.MustPass = append(request.MustPass, c.Gate().Gained...)
		request.MustPass = append(request.MustPass, proof.TestsOf(c.Gate().Scenarios)...)
	}
	return request
}

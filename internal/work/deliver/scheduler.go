package deliver

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/judge/gate"
	"sluice/internal/model/change"
	"sluice/internal/run/job"
	"sluice/internal/run/preflight"
	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// scheduler is the one process that drives a repository's changes.
type scheduler struct {
	project  *project.Project
	runner   job.Runner
	judge    *gate.Judge
	observer Observer
	notifier *notifier
	jobs     int

	// queue holds the admitted changes that have not started, parents first.
	queue []*change.Change
	// unfinished holds the queued and the running changes, with how many agents each may want at once.
	unfinished map[string]int
	admitted   map[string]bool
	running    int
	// builders counts the builders that the running changes want. Holding it to the number of agents lets reviews
	// and retries of earlier changes go ahead of later changes.
	builders int
	news     chan news
	cleanup  []func()

	seenTickets map[string]bool
	// lastDecision is when a person last decided something, as far as this run has seen.
	lastDecision time.Time
	claims       claimWatch
	budget       budget
	pauses       pauses
	streak       streak
	// closed says why no further change is started, if so.
	closed error
	faults finding.List
	halted chan struct{}
	halt   func()
}

// news is what a running change tells the scheduler.
type news struct {
	// builders is how many more builders it wants.
	builders int
	// stopped is its id if it has gone as far as it can, and then change and err say how far that is.
	stopped string
	change  *change.Change
	err     error
}

func schedule(ctx context.Context, p *project.Project, selected *selection, observer Observer) error {
	begun := time.Now()
	defer func() {
		p.Store.Prune(record.KeptBytes)
		workspace.TidyIfDue(selected.Settings.DiskBytes(), time.Since(begun))
	}()
	runner, jobs, err := runnerFor(ctx, p, selected, observer)
	if err != nil {
		return err
	}
	defer runner.Close()
	s := newScheduler(p, selected, runner, jobs, observer)
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for _, wait := range s.cleanup {
			wait()
		}
	}()
	defer s.notifier.sent.Wait()
	if err := s.enqueue(ctx, selected); err != nil {
		return err
	}
	s.loop(ctx, selected.Request)
	if len(s.queue) > 0 {
		s.keepFault("", s.closed)
	}
	if s.faults.Failed() && ctx.Err() == nil {
		s.notifier.send("", "stopped", "the run stopped: "+s.faults[0].Message)
	}
	return cmp.Or(ctx.Err(), s.faults.Err())
}

func newScheduler(p *project.Project, selected *selection, runner job.Runner, jobs int, observer Observer) *scheduler {
	s := &scheduler{
		project: p, runner: runner, judge: gate.NewJudge(p, runner), observer: observer, jobs: jobs,
		notifier: &notifier{
			project: p, command: selected.Settings.Notify, observer: observer, told: map[change.Hold]bool{},
		},
		unfinished: map[string]int{}, admitted: map[string]bool{}, seenTickets: map[string]bool{},
		news: make(chan news), halted: make(chan struct{}), lastDecision: p.Store.LastDecision(),
	}
	s.halt = sync.OnceFunc(func() { close(s.halted) })
	s.budget.ceiling = selected.Settings.Limits.BudgetUSD
	if selected.Spike != "" && s.budget.ceiling == 0 {
		s.budget.ceiling = selected.Settings.TaskAllowance().USD // one budget for all variants
	}
	return s
}

// runnerFor returns who does the jobs, and how many builders to keep at work.
func runnerFor(
	ctx context.Context, p *project.Project, selected *selection, observer Observer,
) (job.Runner, int, error) {
	const fleetJobs = 64
	if selected.Fleet != nil {
		runner, err := selected.Fleet(ctx, p, selected.Settings.Fleet, selected.main, observer.Notice)
		return runner, cmp.Or(selected.Options.Jobs, fleetJobs), err
	}
	local := job.NewLocal(p, selected.Settings.Jobs())
	err := local.Recover(ctx)
	if err != nil {
		local.Close()
	}
	return local, selected.Settings.Jobs(), err
}

// enqueue admits a selection's changes. It fails if none of them could get anywhere.
func (s *scheduler) enqueue(ctx context.Context, selected *selection) error {
	if !selected.hasWork() {
		return s.admitAll(ctx, selected)
	}
	if err := selected.preflight(ctx, s.project); err != nil {
		return err
	}
	wait, err := s.judge.Baseline(ctx, selected.main, selected.Settings, s.observer.Notice)
	s.cleanup = append(s.cleanup, wait)
	if err != nil {
		return err
	}
	loosened := preflight.Loosened(s.project, selected.View)
	safeguards := preflight.Safeguards(s.project, selected.Settings, selected.place())
	for _, notice := range slices.Concat(loosened, safeguards) {
		s.observer.Notice(notice)
	}
	return s.admitAll(ctx, selected)
}

func (s *scheduler) admitAll(ctx context.Context, selected *selection) error {
	for _, item := range selected.Items {
		if s.unfinished[item.ID] > 0 {
			continue
		}
		s.admitted[item.ID] = true
		c, err := s.admit(ctx, selected, item)
		s.keepFault(item.ID, err)
		if c == nil {
			continue
		}
		s.queue = append(s.queue, c)
		s.unfinished[c.ID] = 1
		if c.Recipe.Graph {
			s.unfinished[c.ID] = s.jobs
		}
	}
	return ctx.Err()
}

// loop starts changes and hears from them, until none runs and nothing new has been decided.
func (s *scheduler) loop(ctx context.Context, request Request) {
	request.Retry, request.Force, request.AdoptBranch = false, false, false
	polls := time.NewTicker(pollInterval)
	defer polls.Stop()
	for {
		s.closed = cmp.Or(s.closed, s.budget.spentError())
		if s.goesOn(ctx) && s.closed == nil {
			s.launch(ctx)
		}
		if s.running == 0 {
			if !s.takeDecisions(ctx, request) {
				return
			}
			continue
		}
		select {
		case n := <-s.news:
			s.hear(n)
		case <-polls.C:
			if s.goesOn(ctx) {
				s.takeTickets(ctx, request)
				s.takeDecisions(ctx, request)
			}
		}
	}
}

func (s *scheduler) hear(n news) {
	s.builders += n.builders
	if n.stopped == "" {
		return
	}
	s.running--
	delete(s.unfinished, n.stopped)
	s.keepFault(n.stopped, n.err)
	if n.change != nil {
		s.closed = cmp.Or(s.closed, s.streak.add(n.change))
	}
}

// launch starts the queued changes whose parents have gone as far as they can.
func (s *scheduler) launch(ctx context.Context) {
	callers := 0
	for _, tasks := range s.unfinished {
		callers += tasks
	}
	s.budget.callers.Store(int64(min(s.jobs, callers)))
	for i := 0; i < len(s.queue) && s.builders < s.jobs; {
		c := s.queue[i]
		if slices.ContainsFunc(c.After, func(id string) bool { return s.unfinished[id] > 0 }) {
			i++
			continue
		}
		s.queue = slices.Delete(s.queue, i, i+1)
		s.builders++
		s.running++
		go s.driveAndTell(ctx, c.ID)
	}
}

func (s *scheduler) driveAndTell(ctx context.Context, id string) {
	wanted := 1
	c, err := s.drive(ctx, id, func(builders int) {
		if builders != wanted {
			s.news <- news{builders: builders - wanted}
			wanted = builders
		}
	})
	s.news <- news{builders: -wanted, stopped: id, change: c, err: err}
}

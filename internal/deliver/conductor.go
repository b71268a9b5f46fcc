package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"sluice/internal/document"
	"sluice/internal/finding"
	"sluice/internal/gate"
	"sluice/internal/job"
	"sluice/internal/project"
	"sluice/internal/record"
	"sluice/internal/workspace"
)

// conductor is the one process that drives a repository's changes.
type conductor struct {
	project  *project.Project
	runner   job.Runner
	judge    *gate.Judge
	observer Observer
	jobs     int

	// queue holds the admitted changes that have not started, parents first.
	queue []project.Item
	// unfinished holds the queued and the running changes, with how many agents each may want at once.
	unfinished map[string]int
	running    int
	// building counts the builders that the running changes want. Holding it to the number of
	// agents lets reviews and retries of earlier changes go ahead of later changes.
	building    int
	events      chan event
	seenTickets map[string]bool
	admitted    map[string]bool
	cleanup     []func()

	notifier *notifier
	// decisions is when a person last decided something, as far as this run has seen.
	decisions time.Time
	claims    claimWatch
	budget    budget
	pauses    pauses
	streak    streak
	// closed says why no further change is started, if so.
	closed error
	faults finding.List
	halted chan struct{}
	halt   func()
}

// event is a difference in the builders that a change wants, or the change coming to rest.
type event struct {
	building int
	rested   string
	change   *record.Change
	err      error
}

func conduct(ctx context.Context, p *project.Project, selected *selection, observer Observer) error {
	begun := time.Now()
	defer func() {
		p.Store.Prune(record.KeptBytes)
		workspace.TidyIfDue(selected.settings.DiskBytes(), time.Since(begun))
	}()
	runner, jobs, err := runnerFor(ctx, p, selected, observer)
	if err != nil {
		return err
	}
	defer runner.Close()
	ctx, cancel := context.WithCancel(ctx)
	c := &conductor{
		project: p, runner: runner, judge: gate.NewJudge(p, runner), observer: observer, jobs: jobs,
		unfinished: map[string]int{}, seenTickets: map[string]bool{}, admitted: map[string]bool{}, events: make(chan event), halted: make(chan struct{}),
	}
	c.decisions = p.Store.LastDecision()
	c.budget.ceiling, c.halt = selected.settings.Limits.BudgetUSD, sync.OnceFunc(func() { close(c.halted) })
	defer func() {
		cancel()
		for _, wait := range c.cleanup {
			wait()
		}
	}()
	if selected.Spike != "" && c.budget.ceiling == 0 {
		c.budget.ceiling = selected.settings.TaskAllowance().USD // one budget for all variants
	}
	c.notifier = &notifier{project: p, command: selected.settings.Notify, observer: observer, told: map[record.Hold]bool{}}
	defer c.notifier.sent.Wait()
	if err := c.enqueue(ctx, selected); err != nil {
		return err
	}
	c.loop(ctx, selected.Request)
	if len(c.queue) > 0 {
		c.note("", c.closed)
	}
	if c.faults.Failed() && ctx.Err() == nil {
		c.notifier.send("", "stopped", "the run stopped: "+c.faults[0].Message)
	}
	return cmp.Or(ctx.Err(), c.faults.Err())
}

// runnerFor returns who does the jobs, and how many builders to keep at work.
func runnerFor(ctx context.Context, p *project.Project, selected *selection, observer Observer) (job.Runner, int, error) {
	const fleetJobs = 64
	if selected.Fleet != nil {
		runner, err := selected.Fleet(ctx, p, selected.settings.Fleet, selected.main, observer.Notice)
		return runner, cmp.Or(selected.Options.Jobs, fleetJobs), err
	}
	local := job.NewLocal(p, selected.settings.Jobs())
	err := local.Recover(ctx)
	if err != nil {
		local.Close()
	}
	return local, selected.settings.Jobs(), err
}

// enqueue admits a selection's changes. It fails if none of them could get anywhere.
func (c *conductor) enqueue(ctx context.Context, selected *selection) error {
	if !slices.ContainsFunc(selected.items, selected.mayNeedWork) {
		return c.admitAll(ctx, selected)
	}
	if err := selected.preflight(ctx, c.project); err != nil {
		return err
	}
	wait, err := c.judge.Baseline(ctx, selected.main, selected.settings, c.observer.Notice)
	c.cleanup = append(c.cleanup, wait)
	if err != nil {
		return err
	}
	for _, notice := range append(loosened(c.project, selected), selected.safeguards(c.project)...) {
		c.observer.Notice(notice)
	}
	return c.admitAll(ctx, selected)
}

func (c *conductor) admitAll(ctx context.Context, selected *selection) error {
	for _, item := range selected.items {
		if c.unfinished[item.ID] > 0 {
			continue
		}
		c.admitted[item.ID] = true
		active, err := c.admit(ctx, selected, item)
		if err != nil {
			c.note(item.ID, err)
		} else if active {
			c.queue, c.unfinished[item.ID] = append(c.queue, item), 1
			if item.Origin == record.FromPlan || item.Origin == record.FromSpike {
				c.unfinished[item.ID] = c.jobs
			}
		}
	}
	return ctx.Err()
}

func (c *conductor) loop(ctx context.Context, request Request) {
	request.Retry, request.Force, request.AdoptBranch = false, false, false
	tickets := time.NewTicker(pollInterval)
	defer tickets.Stop()
	for {
		if c.closed == nil && c.budget.exhausted() {
			c.closed = finding.New("budget_spent", fmt.Sprintf("no further change was started, as the budget of $%.2f is spent", c.budget.ceiling), "`sluice run --retry` goes on with a new one")
		}
		if ctx.Err() == nil && !c.stopping() && c.closed == nil {
			c.launch(ctx)
		}
		if c.running == 0 && !c.takeDecisions(ctx, request) {
			return
		}
		if c.running == 0 {
			continue
		}
		select {
		case e := <-c.events:
			if c.building += e.building; e.rested == "" {
				continue
			}
			c.running--
			delete(c.unfinished, e.rested)
			c.note(e.rested, e.err)
			if e.change != nil {
				c.closed = cmp.Or(c.closed, c.streak.add(e.change))
			}
		case <-tickets.C:
			if ctx.Err() == nil && !c.stopping() {
				c.takeTickets(ctx, request)
				c.takeDecisions(ctx, request)
			}
		}
	}
}

// launch starts the queued changes whose parents have come to rest.
func (c *conductor) launch(ctx context.Context) {
	callers := 0
	for _, tasks := range c.unfinished {
		callers += tasks
	}
	c.budget.callers.Store(int64(min(c.jobs, callers)))
	for i := 0; i < len(c.queue) && c.building < c.jobs; {
		item := c.queue[i]
		if slices.ContainsFunc(item.Order.After, func(id string) bool { return c.unfinished[id] > 0 }) {
			i++
			continue
		}
		c.queue = slices.Delete(c.queue, i, i+1)
		c.building++
		c.running++
		go func() {
			wanted := 1
			change, err := c.drive(ctx, item.ID, func(builders int) {
				if builders != wanted {
					c.events <- event{building: builders - wanted}
					wanted = builders
				}
			})
			c.events <- event{-wanted, item.ID, change, err}
		}()
	}
}

// note keeps a change's error for the end of the run, once however many changes meet it.
func (c *conductor) note(id string, err error) {
	if errors.Is(err, context.Canceled) {
		return
	}
	if document.NoRoom(err) {
		err = document.DiskFull(err.Error())
	}
	for _, fault := range finding.From(err) {
		if fault.Code == "failed" {
			fault.Message, fault.Fix = fmt.Sprintf("%s: %s", id, fault.Message), "remove the cause and run again; it goes on where it stopped"
		}
		if !slices.ContainsFunc(c.faults, func(f finding.Finding) bool { return f == fault || f.Code == fault.Code && halts(err) }) {
			c.faults = append(c.faults, fault)
		}
	}
}

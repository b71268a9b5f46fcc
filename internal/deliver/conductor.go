package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sluice/internal/finding"
	"sluice/internal/gate"
	"sluice/internal/job"
	"sluice/internal/project"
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
	// unfinished holds the queued and the running changes.
	unfinished map[string]bool
	running    int
	// fresh counts the running changes whose first builder call has not ended. Holding it to the
	// number of agents lets reviews and retries of earlier changes go ahead of later ones.
	fresh       int
	events      chan event
	faults      finding.List
	halted      atomic.Bool
	cleanup     []func()
	seenTickets map[string]bool
}

// event is a change's first builder call ending, or the change coming to rest.
type event struct {
	id     string
	rested bool
	err    error
}

func conduct(ctx context.Context, p *project.Project, selected *selection, observer Observer) error {
	runner := job.NewLocal(p, selected.settings.Jobs())
	defer runner.Close()
	if err := runner.Recover(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	c := &conductor{
		project: p, runner: runner, judge: gate.NewJudge(p, runner), observer: observer, jobs: selected.settings.Jobs(),
		unfinished: map[string]bool{}, seenTickets: map[string]bool{}, events: make(chan event),
	}
	defer func() {
		cancel()
		for _, wait := range c.cleanup {
			wait()
		}
	}()
	if err := c.enqueue(ctx, selected); err != nil {
		return err
	}
	c.loop(ctx, selected.Branch)
	return cmp.Or(ctx.Err(), c.faults.Err())
}

// enqueue admits a selection's changes. It fails if none of them could get anywhere.
func (c *conductor) enqueue(ctx context.Context, selected *selection) error {
	if !slices.ContainsFunc(selected.items, selected.mayNeedWork) {
		return c.admitAll(ctx, selected)
	}
	if err := preflight(ctx, c.project, selected); err != nil {
		return err
	}
	wait, err := c.judge.Baseline(ctx, selected.main, selected.settings)
	c.cleanup = append(c.cleanup, wait)
	if err != nil {
		return err
	}
	return c.admitAll(ctx, selected)
}

func (c *conductor) admitAll(ctx context.Context, selected *selection) error {
	for _, item := range selected.items {
		if c.unfinished[item.ID] {
			continue
		}
		active, err := c.admit(ctx, selected, item)
		if err != nil {
			c.note(item.ID, err)
		} else if active {
			c.queue, c.unfinished[item.ID] = append(c.queue, item), true
		}
	}
	return ctx.Err()
}

func (c *conductor) loop(ctx context.Context, branch string) {
	tickets := time.NewTicker(pollInterval)
	defer tickets.Stop()
	for {
		if ctx.Err() == nil && !c.stopping() {
			c.launch(ctx)
		}
		if c.running == 0 {
			return
		}
		select {
		case e := <-c.events:
			if !e.rested {
				c.fresh--
				continue
			}
			c.running--
			delete(c.unfinished, e.id)
			c.note(e.id, e.err)
		case <-tickets.C:
			if ctx.Err() == nil && !c.stopping() {
				c.takeTickets(ctx, branch)
			}
		}
	}
}

// launch starts the queued changes whose parents have come to rest.
func (c *conductor) launch(ctx context.Context) {
	c.queue = slices.DeleteFunc(c.queue, func(item project.Item) bool {
		if c.fresh >= c.jobs || slices.ContainsFunc(item.Order.After, func(id string) bool { return c.unfinished[id] }) {
			return false
		}
		c.fresh++
		c.running++
		go func() {
			built := sync.OnceFunc(func() { c.events <- event{id: item.ID} })
			err := c.drive(ctx, item.ID, built)
			if halts(err) {
				c.halted.Store(true)
			}
			built()
			c.events <- event{item.ID, true, err}
		}()
		return true
	})
}

// stopping reports whether a fault that every change would meet has ended the run. Steps under way finish.
func (c *conductor) stopping() bool { return c.halted.Load() }

func halts(err error) bool {
	_, halt := errors.AsType[haltError](err)
	return halt || slices.ContainsFunc(finding.From(err), func(f finding.Finding) bool { return f.Usage })
}

// note keeps a change's error for the end of the run, once however many changes meet it.
func (c *conductor) note(id string, err error) {
	if errors.Is(err, context.Canceled) {
		return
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

package deliver

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/run/job"
)

const (
	firstPause   = 15 * time.Second
	longestPause = 15 * time.Minute
	// longestOutage is how long a provider may fail before the run gives up on it.
	longestOutage = time.Hour
)

// pauses keeps calls from an agent whose provider has asked for a break, or is failing.
type pauses struct {
	mu      sync.Mutex
	byAgent map[string]pause
}

type pause struct {
	since, until time.Time
	count        int
}

// await returns when the agent may be called, or the run has halted.
func (p *pauses) await(ctx context.Context, agent string, halted <-chan struct{}) error {
	for {
		p.mu.Lock()
		left := time.Until(p.byAgent[agent].until)
		p.mu.Unlock()
		if left <= 0 {
			return nil
		}
		// Timers stand still while a laptop sleeps, so the wall clock is read again now and then.
		select {
		case <-time.After(min(left, 30*time.Second)):
		case <-halted:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// learn takes a call's result into account. It returns what to tell the user of a new pause, or the
// error that ends the run if the pause would be too long.
func (p *pauses) learn(agent string, result job.Result, longestWait time.Duration) (*finding.Finding, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, current := time.Now().Round(0), p.byAgent[agent]
	switch {
	case now.Before(current.until):
		return nil, nil // a call that began before the pause
	case result.Class != job.UsageLimit && result.Class != job.Unavailable:
		delete(p.byAgent, agent)
		return nil, nil
	case current.count == 0:
		current.since = now
	}
	current.until = now.Add(min(firstPause<<min(current.count, 10), longestPause))
	// A reset that keeps being moments away is not believed for long.
	if result.ResetAt.After(now) && (current.count < 3 || result.ResetAt.After(current.until)) {
		current.until = result.ResetAt.Round(0).Add(time.Second)
	}
	current.count++
	code, what := "usage_limit", "has reached a usage limit"
	if result.Class == job.Unavailable {
		code, what, longestWait = "provider_down", "cannot reach its provider", min(longestWait, longestOutage)
	}
	who := strings.Replace(agent, "command", "the agent", 1)
	message := fmt.Sprintf("%s %s (%s)", who, what, finding.Line(result.Message, 200))
	when := current.until.Local().Format("Mon 15:04:05")
	if current.until.Sub(current.since) > longestWait {
		message = fmt.Sprintf("%s, and a run waits for at most %s", message, longestWait)
		return nil, haltError{finding.New(code, message, "run again after "+when+"; no attempt was spent")}
	}
	if p.byAgent == nil {
		p.byAgent = map[string]pause{}
	}
	p.byAgent[agent] = current
	return new(finding.Note(code, message+"; going on at "+when, "")), nil
}

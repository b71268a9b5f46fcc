package deliver

import (
	"context"
	"slices"
	"sync"
	"time"

	"sluice/internal/format/board"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

// claimWatch keeps changes from starting on what somebody has claimed on the board.
type claimWatch struct {
	mu     sync.Mutex
	claims []board.Claim
	read   time.Time
	held   []change.Objective // of the changes that were kept back
}

// current reads the claims at most once a second, for all the changes that start meanwhile.
func (w *claimWatch) current(ctx context.Context, p *project.Project) (_ []board.Claim, err error) {
	if time.Since(w.read) > time.Second {
		if w.claims, err = p.Claims(ctx); err == nil {
			w.read = time.Now()
		}
	}
	return w.claims, err
}

// seen is current for a caller that does not hold the lock.
func (w *claimWatch) seen(ctx context.Context, p *project.Project) ([]board.Claim, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.current(ctx, p)
}

// clear returns a blockedError if a claim is in the way of a change that has not started.
func (w *claimWatch) clear(ctx context.Context, p *project.Project, c *change.Change) error {
	if c.Head() != "" || c.Options.IgnoreClaims {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	claims, err := w.current(ctx, p)
	if why := p.KeptBack(claims, c.Objective); why != "" {
		w.held = append(w.held, c.Objective)
		return blockedError{why}
	}
	return err
}

// freed reports whether a claim that kept a change back has been released.
func (w *claimWatch) freed(ctx context.Context, p *project.Project) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	waiting := len(w.held)
	w.held = slices.DeleteFunc(w.held, func(order change.Objective) bool {
		claims, err := w.current(ctx, p)
		return err == nil && p.KeptBack(claims, order) == ""
	})
	return len(w.held) < waiting
}

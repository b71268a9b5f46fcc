package deliver

import (
	"fmt"
	"sync"
	"sync/atomic"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
)

// budget holds a run to its ceiling. Each call gets a share of what is left before it starts, so
// that calls side by side cannot each spend the whole.
type budget struct {
	ceiling float64 // 0 for none beyond the tasks' own limits
	// callers is how many calls may want a share at about the same time.
	callers atomic.Int64

	mu              sync.Mutex
	spent, reserved float64
	calls           int64
}

// reserve returns what a task's next call may consume, or why it may not be made.
func (b *budget) reserve(spent change.Usage, limit config.Allowance) (config.Allowance, string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	left := spent.Left(limit)
	switch {
	case left.USD <= 0:
		return left, fmt.Sprintf("it has cost $%.2f, and a task's limit is $%.2f", spent.CostUSD, limit.USD)
	case left.Tokens <= 0:
		return left, fmt.Sprintf("it has used %d tokens, and a task's limit is %d", spent.Tokens(), limit.Tokens)
	case b.ceiling > 0 && b.spent >= b.ceiling:
		return left, fmt.Sprintf("the run's budget of $%.2f is spent", b.ceiling)
	case b.ceiling > 0:
		const leastShare = 0.01 // of the ceiling, where running calls hold all the rest
		share := (b.ceiling - b.spent - b.reserved) / float64(max(b.callers.Load()-b.calls, 1))
		left.USD = min(left.USD, max(share, b.ceiling*leastShare))
	}
	b.reserved += left.USD
	b.calls++
	return left, ""
}

// release ends a reservation.
func (b *budget) release(reserved config.Allowance, used change.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reserved -= reserved.USD
	b.spent += used.CostUSD
	b.calls--
}

// spentError returns the error that no further change may be started, or nil.
func (b *budget) spentError() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ceiling == 0 || b.spent < b.ceiling {
		return nil
	}
	message := fmt.Sprintf("no further change was started, as the budget of $%.2f is spent", b.ceiling)
	return finding.New("budget_spent", message, "`sluice run --retry` goes on with a new one")
}

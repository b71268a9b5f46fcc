package git

import (
	"cmp"
	"fmt"
	"sync"

	"sluice/internal/base/proc"
)

// coprocess is a git command that answers one request after another. It starts on first use,
// and again after a request that failed.
type coprocess struct {
	mu   sync.Mutex
	pipe *proc.Pipe
}

func (c *coprocess) ask(r *Repo, args []string, exchange func(*proc.Pipe) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pipe == nil {
		pipe, err := r.command(args...).Start()
		if err != nil {
			return fmt.Errorf("git %s: %w", args[0], err)
		}
		c.pipe = pipe
	}
	err := exchange(c.pipe)
	if err != nil {
		err = fmt.Errorf("git %s: %w", args[0], blameFullDisk(cmp.Or(c.pipe.Close(), err), r.CommonDir))
		c.pipe = nil
	}
	return err
}

func (c *coprocess) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pipe != nil {
		_ = c.pipe.Close() // every request has had its answer
		c.pipe = nil
	}
}

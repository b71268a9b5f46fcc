package fleet

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"sluice/internal/base/git"
)

// courier moves refs to and from the remote. Starting git costs more than a parcel, so all that
// come while one transfer is under way go in the next.
type courier struct {
	git.Remote
	out, in batcher
}

func newCourier(repo *git.Repo, address string) *courier {
	c := &courier{Remote: git.Remote{Repo: repo, Address: address}}
	c.out.send = c.Push
	c.in.send = func(ctx context.Context, patterns map[string]git.ID) error {
		return c.Fetch(ctx, slices.Sorted(maps.Keys(patterns))...)
	}
	return c
}

// post sets refs on the remote.
func (c *courier) post(ctx context.Context, refs map[string]git.ID) error { return c.out.do(ctx, refs) }

// discard removes a job's refs from the remote, with the next post.
func (c *courier) discard(folder string) {
	c.out.join(map[string]git.ID{folder + orderRef: "", folder + replyRef: ""})
}

// collect fetches a job's folder, and returns what is in it. It leaves no local ref of it behind.
func (c *courier) collect(ctx context.Context, folder string, also ...string) (order, reply git.ID, err error) {
	patterns := map[string]git.ID{folder + "/*": ""}
	for _, pattern := range also {
		patterns[pattern] = ""
	}
	err = c.in.do(ctx, patterns)
	take := func(ref string) (id git.ID) {
		if err == nil {
			id, err = c.Repo.Resolve(ref)
		}
		if id != "" {
			err = c.Repo.SetRef(ref, "")
		}
		return id
	}
	order, reply = take(folder+orderRef), take(folder+replyRef)
	return order, reply, err
}

type batcher struct {
	send    func(context.Context, map[string]git.ID) error
	sending sync.Mutex
	mu      sync.Mutex
	next    *batch
}

type batch struct {
	refs map[string]git.ID
	once sync.Once
	err  error
}

func (b *batcher) join(refs map[string]git.ID) *batch {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = &batch{refs: map[string]git.ID{}}
	}
	maps.Copy(b.next.refs, refs)
	return b.next
}

// do returns when the batch that holds refs has been sent. A transfer serves several jobs, so none of
// them can cancel it.
func (b *batcher) do(ctx context.Context, refs map[string]git.ID) error {
	const patience = 10 * time.Minute
	joined := b.join(refs)
	joined.once.Do(func() {
		b.sending.Lock()
		defer b.sending.Unlock()
		b.mu.Lock()
		b.next = nil
		b.mu.Unlock()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		if len(joined.refs) > 0 {
			joined.err = b.send(ctx, joined.refs)
		}
	})
	return joined.err
}

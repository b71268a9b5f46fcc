// Package workspace keeps the folders in which agents work and tests run. They lie outside the
// project and are reused, so that dependencies and build caches stay warm.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/semaphore"

	"sluice/internal/base/git"
	"sluice/internal/base/sandbox"
)

// Kind keeps agents' workspaces and clean rooms apart.
type Kind string

// Kinds of pool.
const (
	ForAgents  Kind = "agent"
	CleanRooms Kind = "room"
)

// Pool hands out one kind of a repository's workspaces, to a limited number of holders at once.
//
// It starts with one workspace and opens more only once a command has proved slow next to a
// checkout. Until then, waiting for a warm workspace beats filling a cold one.
type Pool struct {
	repo    *git.Repo
	dir     string
	kind    Kind
	size    int64
	holders *semaphore.Weighted
	idle    chan *Workspace
	first   chan struct{} // holds a token while the first workspace may be opened
	widened chan struct{}
	widen   func()
	tools   toolCache
	// downloads is the real path of the cache of downloads.
	downloads string
}

// NewPool returns a pool for at most size holders. Nothing is created until a workspace is taken.
func NewPool(repo *git.Repo, kind Kind, size int) *Pool {
	p := &Pool{
		repo: repo, dir: poolDir(repo), kind: kind, size: int64(size),
		holders: semaphore.NewWeighted(int64(size)), idle: make(chan *Workspace, size),
		first: make(chan struct{}, 1), widened: make(chan struct{}),
		downloads: sandbox.Real(cacheDir(downloadsCache)),
	}
	p.first <- struct{}{}
	p.widen = sync.OnceFunc(func() { close(p.widened) })
	return p
}

// Take waits for a workspace. With alone, nobody else holds one of this pool meanwhile.
func (p *Pool) Take(ctx context.Context, alone bool) (*Workspace, error) {
	weight := int64(1)
	if alone {
		weight = p.size
	}
	if err := p.holders.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	w, err := p.next(ctx)
	if err != nil {
		p.widen() // the workspace that others wait for may never come
		p.holders.Release(weight)
		return nil, err
	}
	w.weight = weight
	return w, nil
}

func (p *Pool) next(ctx context.Context) (*Workspace, error) {
	select {
	case w := <-p.idle:
		return w, nil
	default:
	}
	select {
	case w := <-p.idle:
		return w, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-p.first:
	case <-p.widened:
	}
	for n := 1; ; n++ {
		w, err := p.open(filepath.Join(p.dir, fmt.Sprintf("%s-%d", p.kind, n)))
		if err != nil {
			return nil, fmt.Errorf("open a workspace: %w", err)
		}
		if w != nil && w.Unfinished() == nil {
			w.Number = 2 * n
			if p.kind == ForAgents {
				w.Number--
			}
			return w, nil
		}
		w.close()
	}
}

// open returns nil for a workspace that is in use, here or in another process.
func (p *Pool) open(slot string) (*Workspace, error) {
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return nil, err
	}
	lock := slotLock(slot)
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	err := errors.Join(
		os.MkdirAll(slot, 0o700),
		os.WriteFile(filepath.Join(slot, originFile), []byte(p.repo.CommonDir), 0o600),
	)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return newWorkspace(p, slot, lock)
}

// Release gives a workspace back. One with an unfinished job is set aside for Recover.
func (p *Pool) Release(w *Workspace) {
	weight := w.weight
	if w.spoilt || w.Unfinished() != nil {
		w.close()
		p.widen()
	} else {
		p.idle <- w
	}
	p.holders.Release(weight)
}

// Recover calls finish for each workspace whose holder died in the middle of a job, once all of
// that job's processes have ended.
func (p *Pool) Recover(finish func(*Workspace) error) error {
	for _, home := range homes() {
		if err := p.recoverIn(filepath.Join(home, filepath.Base(p.dir)), finish); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pool) recoverIn(pool string, finish func(*Workspace) error) error {
	slots, _ := os.ReadDir(pool) // there may be no pool yet
	for _, slot := range slots {
		dir := filepath.Join(pool, slot.Name())
		if _, err := os.Stat(filepath.Join(dir, unfinishedFile)); err != nil {
			continue
		}
		w, err := p.open(dir)
		if w != nil {
			err = finish(w)
			w.close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close lets go of the idle workspaces.
func (p *Pool) Close() {
	var closing sync.WaitGroup
	for len(p.idle) > 0 {
		closing.Go((<-p.idle).close)
	}
	closing.Wait()
}

package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"sluice/internal/base/document"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
)

const unfinishedFile = "unfinished.json"

// Workspace is one folder of a pool, with all that belongs to it. One holder uses it at a time.
type Workspace struct {
	// Root holds the repository's files. Temp is emptied for each job.
	Root, Temp string
	// Number tells it from every other workspace of the repository, of either kind.
	Number int

	pool   *Pool
	slot   string
	lock   *flock.Flock
	weight int64
	tree   git.Worktree
	warden *proc.Warden
	spoilt bool // its warden is gone
	// checkoutCost is how long the first checkout took.
	checkoutCost time.Duration
	installed    installation
	// lastRead is what the last setup command read.
	lastRead inputs
	excludes string
}

func newWorkspace(p *Pool, slot string, lock *flock.Flock) (*Workspace, error) {
	// The folder keeps the project's name, which some tools derive names from.
	name := filepath.Base(strings.TrimSuffix(p.repo.CommonDir, ".git"))
	w := &Workspace{pool: p, slot: slot, lock: lock}
	w.Root = filepath.Join(slot, "work", name)
	w.Temp = filepath.Join(slot, "tmp")
	w.tree = git.Worktree{Repo: p.repo, Dir: w.Root, Index: w.Private("index"), Excludes: w.Private("excludes")}
	var err error
	if w.warden, err = proc.StartWarden(w.Private("warden.lock")); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	stale, _ := fs.Glob(os.DirFS(slot), "index*.lock") // left by a git that was killed
	for _, name := range stale {
		_ = os.Remove(w.Private(name))
	}
	w.loadInstallation()
	return w, nil
}

func (w *Workspace) close() {
	if w != nil {
		_ = w.warden.Close() // it has nothing left to report
		_ = w.lock.Close()
	}
}

// Private returns the path of one of Sluice's own files about the workspace.
func (w *Workspace) Private(name string) string { return filepath.Join(w.slot, name) }

// StartupDir returns the folder for what interpreters run first. Jobs can read it and not change it.
func (w *Workspace) StartupDir() string { return w.Private("sluice-startup") }

// BuildDir returns the workspace's own stand-in for a folder of builds that the user shares between checkouts.
func (w *Workspace) BuildDir(variable string) (string, error) {
	dir := filepath.Join(w.Private("builds"), strings.ToLower(variable))
	return dir, os.MkdirAll(dir, 0o700)
}

// Run runs a program, and returns when all its processes have ended.
func (w *Workspace) Run(ctx context.Context, program proc.Program) (proc.Ending, error) {
	const longestPatience = 250 * time.Millisecond
	slow := time.AfterFunc(min(w.checkoutCost/2, longestPatience), w.pool.widen)
	defer slow.Stop()
	program.Receipt = w.Private("receipt.json")
	ending, err := w.warden.Run(ctx, program)
	w.spoilt = w.spoilt || err != nil
	return ending, err
}

// Begin notes that a job is under way. Until Finish, the workspace is not reset for another.
func (w *Workspace) Begin(job []byte) error {
	if err := proc.BlankReceipt(w.Private("receipt.json")); err != nil {
		return err
	}
	return document.WriteAtomic(w.Private(unfinishedFile), job, false)
}

// Finish notes that the job's result is safely stored.
func (w *Workspace) Finish() error { return os.Remove(w.Private(unfinishedFile)) }

// Unfinished returns what Begin noted, or nil.
func (w *Workspace) Unfinished() []byte {
	job, _ := os.ReadFile(w.Private(unfinishedFile))
	return job
}

// LastEnding returns how the unfinished job's program ended.
func (w *Workspace) LastEnding() proc.Ending {
	if ending, ok := proc.ReadReceipt(w.Private("receipt.json")); ok {
		return ending
	}
	return proc.Ending{Exit: -1, Stopped: true}
}

// intact reports whether the workspace's folder is still a folder, and not a link to elsewhere.
func (w *Workspace) intact() bool { return isFolder(filepath.Dir(w.Root)) && isFolder(w.Root) }

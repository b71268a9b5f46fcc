package git

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/proc"
)

// move is a MoveBranch that is under way in a checkout.
type move struct {
	Dir    string `json:"dir"`
	Branch string `json:"branch"`
	From   ID     `json:"from"`
	To     ID     `json:"to"`
	// Before holds the state of each file that the move changes, from before git was started.
	Before map[string]string `json:"before"`
}

func newMove(dir, branch string, from, to ID, deltas []Delta) move {
	m := move{Dir: dir, Branch: branch, From: from, To: to, Before: map[string]string{}}
	for _, delta := range deltas {
		m.Before[delta.Path] = fileState(filepath.Join(dir, delta.Path))
	}
	return m
}

// fileState returns a text that changes whenever the file is written.
func fileState(file string) string {
	info, err := os.Lstat(file)
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
}

func (r *Repo) moveFile() string { return filepath.Join(r.CommonDir, "sluice", "moving.json") }

func (r *Repo) noteMove(m move) error {
	note, err := json.Marshal(m)
	if err == nil {
		err = document.WriteAtomic(r.moveFile(), note, true)
	}
	if err != nil {
		return fmt.Errorf("note the move of %s: %w", m.Branch, err)
	}
	return nil
}

// RecoverMove waits for the git of a MoveBranch whose Sluice died. If that git died too, it takes
// back the files that it had written, so that they do not pass for the user's own edits.
func (r *Repo) RecoverMove(ctx context.Context) error {
	info, err := os.Stat(r.moveFile())
	if err != nil {
		return nil //nolint:nilerr // no move was under way
	}
	if err := proc.AwaitRelease(r.moveFile() + ".lock"); err != nil {
		return fmt.Errorf("wait for an earlier move of a branch: %w", err)
	}
	var m move
	note, err := os.ReadFile(r.moveFile())
	if err != nil || json.Unmarshal(note, &m) != nil {
		return os.RemoveAll(r.moveFile())
	}
	checkout, err := Open(ctx, m.Dir)
	if err == nil {
		defer checkout.Close()
		if err := checkout.undoHalfMove(ctx, m, info.ModTime()); err != nil {
			return fmt.Errorf("take back an unfinished move of %s: %w", m.Branch, err)
		}
	}
	return os.RemoveAll(r.moveFile())
}

func (r *Repo) undoHalfMove(ctx context.Context, m move, begun time.Time) error {
	head, err := r.Resolve("HEAD")
	if err != nil {
		return err
	}
	locks := map[string]ID{filepath.Join(r.GitDir, "HEAD.lock"): ""}
	if head == m.From {
		locks[filepath.Join(r.GitDir, "index.lock")] = ""
		locks[filepath.Join(r.GitDir, "ORIG_HEAD.lock")] = m.From
	}
	locks[filepath.Join(r.CommonDir, Heads+m.Branch+".lock")] = m.To
	removeOwnLocks(locks, begun)
	if head != m.From {
		return nil
	}
	return r.takeBack(ctx, m)
}

// takeBack undoes what git wrote of a move. It touches only what holds nothing that is not in a commit.
func (r *Repo) takeBack(ctx context.Context, m move) error {
	deltas, err := r.DiffCommits(m.From, m.To)
	if err != nil {
		return err
	}
	staged, err := r.indexed(ctx)
	if err != nil {
		return err
	}
	var unstage, restore []string
	for _, delta := range deltas {
		file := filepath.Join(r.Top, delta.Path)
		stagedByUser := staged[delta.Path] != delta.Old.ID && staged[delta.Path] != delta.New.ID
		if stagedByUser || fileState(file) == m.Before[delta.Path] || !r.halfWritten(ctx, delta) {
			continue
		}
		unstage = append(unstage, delta.Path)
		if delta.Old.Exists() {
			restore = append(restore, delta.Path)
		} else if err := os.RemoveAll(file); err != nil {
			return fmt.Errorf("take back a half-finished checkout: %w", err)
		}
	}
	return errors.Join(r.onPaths(ctx, unstage, "reset", m.From), r.onPaths(ctx, restore, "checkout", m.From))
}

// indexed returns what the checkout's index holds at each path.
func (r *Repo) indexed(ctx context.Context) (map[string]ID, error) {
	out, err := r.Run(ctx, "ls-files", "-z", "--format=%(objectname) %(path)")
	staged := map[string]ID{}
	for _, entry := range splitNUL(out) {
		id, path, _ := strings.Cut(entry, " ")
		staged[path] = ID(id)
	}
	return staged, err
}

// halfWritten reports whether a file is as git leaves it at some moment of a move: gone, empty or complete.
func (r *Repo) halfWritten(ctx context.Context, delta Delta) bool {
	info, err := os.Lstat(filepath.Join(r.Top, delta.Path))
	switch {
	case err != nil:
		return true
	case info.IsDir():
		return false
	case !info.Mode().IsRegular():
		return delta.New.Mode == ModeLink
	case info.Size() == 0:
		return true
	}
	id, err := r.Run(ctx, "hash-object", "--", delta.Path)
	return err == nil && ID(id) == delta.New.ID
}

func (r *Repo) onPaths(ctx context.Context, paths []string, verb string, commit ID) error {
	if len(paths) == 0 {
		return nil
	}
	withoutHooks := []string{"-c", "core.hooksPath=" + os.DevNull}
	args := []string{verb, "-q", string(commit), "--pathspec-from-file=-", "--pathspec-file-nul"}
	cmd := r.command(slices.Concat(withoutHooks, args)...)
	cmd.Stdin, cmd.Finish = strings.NewReader(strings.Join(paths, "\x00")), true
	_, err := output(ctx, verb, cmd)
	return err
}

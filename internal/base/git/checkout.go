package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Tracked returns the files in the index under dir, relative to it.
func (r *Repo) Tracked(ctx context.Context, dir string) ([]string, error) {
	cmd := r.command("ls-files", "-z")
	cmd.Dir = dir
	out, err := output(ctx, "ls-files", cmd)
	return splitNUL(out), err
}

// Uncommitted returns the paths of a checkout that are changed, staged or untracked, from its
// root; for all paths or the given ones.
func (r *Repo) Uncommitted(ctx context.Context, checkout string, paths ...string) ([]string, error) {
	args := []string{
		"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty", "--",
	}
	cmd := r.command(append(args, paths...)...)
	cmd.Dir = checkout
	out, err := output(ctx, "status", cmd)
	entries := splitNUL(out)
	for i, entry := range entries {
		entries[i] = entry[len("XY "):]
	}
	return entries, err
}

// SnapshotCheckout returns the tree of the checkout's files as they are, committed or not. The
// user's index is left alone.
func (r *Repo) SnapshotCheckout(ctx context.Context) (ID, error) {
	scratch, err := os.MkdirTemp("", "sluice-index-")
	if err != nil {
		return "", fmt.Errorf("make a scratch index: %w", err)
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := CopyIndex(filepath.Join(r.GitDir, "index"), index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("copy the index: %w", err)
	}
	var tree string
	for _, args := range [][]string{{"add", "-A"}, {"write-tree"}} {
		cmd := r.command(args...)
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
		if tree, err = output(ctx, args[0], cmd); err != nil {
			return "", err
		}
	}
	return ID(tree), nil
}

// CopyIndex copies an index with its time, by which git tells which files it must read again.
func CopyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

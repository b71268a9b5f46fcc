package job

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/state/unwanted"
)

// commitWork commits what the agent left, and notes in the result what is amiss with it.
func (l *Local) commitWork(ctx context.Context, j *placedJob, result *Result) error {
	call := j.job.Call
	seen := git.Clone{Head: j.job.Commit, Base: call.Base}
	if err := l.removeHidden(&seen, call.Hidden); err != nil {
		return err
	}
	snapshot, err := j.Snapshot(ctx, seen.Head, j.added)
	if err == nil && seen.Apart {
		snapshot.Tree, err = l.restoreHidden(snapshot.Tree, seen.Head, j.job.Commit)
	}
	if err != nil {
		return err
	}
	// This comes before the commit, which goes on a branch and from there may be pushed.
	scan := unwanted.Scan{Repo: j.repo, Base: call.Parent, Admitted: call.Admitted}
	tree, refused, err := scan.Clean(ctx, snapshot.Tree)
	if err != nil {
		return err
	}
	if result.Commit, err = j.commit(ctx, tree); err != nil {
		return err
	}
	result.LeftOut, result.Refused = snapshot.LeftOut, refused
	whole := result.Commit
	if len(refused) > 0 {
		if whole, err = j.commit(ctx, snapshot.Tree); err != nil {
			return err
		}
	}
	if len(refused) > 0 && refused.Admissible() {
		result.Uncut = whole
	}
	result.Ignored = j.Ignored(whole)
	if result.IgnoredSources, err = l.keepIgnoredSources(j, whole); err != nil {
		return err
	}
	result.WithWorkspacePath, err = j.withWorkspacePath(result.Commit)
	return err
}

// commit returns the commit of a builder's files: the job's own, if they have not changed.
func (j *placedJob) commit(ctx context.Context, tree git.ID) (git.ID, error) {
	before, err := j.repo.TreeOf(j.job.Commit)
	if err != nil || before == tree {
		return j.job.Commit, err
	}
	return j.repo.Commit(ctx, tree, j.job.Call.Message, j.job.Call.Parent)
}

// keepIgnoredSources stores the source files that the next reset would destroy. One that the user's checkout has
// too is taken to be generated.
func (l *Local) keepIgnoredSources(j *placedJob, commit git.ID) (change.IgnoredSources, error) {
	kept := change.IgnoredSources{}
	for _, name := range j.IgnoredSources(commit) {
		if _, err := os.Lstat(filepath.Join(l.project.Repo.Top, name)); err == nil {
			continue
		}
		content, err := os.ReadFile(filepath.Join(j.Root, name))
		if err != nil {
			continue // the builder made it unreadable
		}
		if kept[name], err = j.repo.WriteBlob([]byte(j.repo.Secrets.RedactOutput(string(content)))); err != nil {
			return nil, fmt.Errorf("keep the ignored file %s: %w", name, err)
		}
	}
	return kept, nil
}

// withWorkspacePath returns the changed files that name a workspace's path. Their tests would pass only while
// some workspace happens to hold the files that they reach for.
func (j *placedJob) withWorkspacePath(commit git.ID) ([]string, error) {
	deltas, err := j.repo.DiffCommits(j.job.Call.Base, commit)
	pool := []byte(filepath.Dir(j.Private(".")))
	var files []string
	for _, delta := range deltas {
		if !delta.New.Regular() {
			continue
		}
		content, _ := j.repo.Blob(delta.New.ID) // one too large to read is no source
		if bytes.Contains(content, pool) {
			files = append(files, delta.Path)
		}
	}
	return files, err
}

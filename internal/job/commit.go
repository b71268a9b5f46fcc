package job

import (
	"bytes"
	"context"
	"path/filepath"

	"sluice/internal/git"
)

// commitWork commits what the agent left, and notes in the result what is amiss with it.
func (l *Local) commitWork(ctx context.Context, s *seat, result *Result) error {
	seen := git.Clone{Head: s.job.Commit, Base: s.job.Call.Base}
	if err := l.veil(&seen, s.job.Call.Hidden); err != nil {
		return err
	}
	snapshot, err := s.Snapshot(ctx, seen.Head, s.added)
	if err == nil && seen.Apart {
		snapshot.Tree, err = l.unveil(snapshot.Tree, seen.Head, s.job.Commit)
	}
	if err != nil {
		return err
	}
	before, err := s.repo.TreeOf(s.job.Commit)
	if err != nil {
		return err
	}
	if result.Commit, result.LeftOut = s.job.Commit, snapshot.LeftOut; before != snapshot.Tree {
		if result.Commit, err = s.repo.Commit(ctx, snapshot.Tree, s.job.Call.Message, s.job.Call.Parent); err != nil {
			return err
		}
	}
	result.Ignored = s.Ignored(result.Commit)
	result.Tied, err = s.tied(result.Commit)
	return err
}

// tied returns the changed files that name a workspace's path. Their tests would pass only while
// some workspace happens to hold the files that they reach for.
func (s *seat) tied(commit git.ID) ([]string, error) {
	deltas, err := s.repo.DiffCommits(s.job.Call.Base, commit)
	pool := []byte(filepath.Dir(s.Private(".")))
	var files []string
	for _, delta := range deltas {
		if !delta.New.Regular() {
			continue
		}
		if content, _ := s.repo.Blob(delta.New.ID); bytes.Contains(content, pool) { // one too large to read is no source
			files = append(files, delta.Path)
		}
	}
	return files, err
}

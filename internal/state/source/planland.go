package source

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/shell"
	"sluice/internal/format/plan"
	"sluice/internal/model/change"
)

// Obstacle keeps a plan's change ready where a requirement's would go back to its builder, since only a run of the
// plan's file reads it again.
func (plans) Obstacle(l Landing, c *change.Change) *Obstacle {
	rerun := "sluice run " + shell.Quote(c.Plan.Path)
	for _, id := range slices.Sorted(maps.Keys(c.Delivers)) {
		if r := l.View.Spec().Get(id); r != nil && r.Hash() != c.Delivers[id] {
			return &Obstacle{"requirement_changed", id + " changed after it was proved", rerun}
		}
	}
	if c.Approval != nil && planReworded(l, c) {
		return &Obstacle{"plan_changed", "its plan changed after it was approved", rerun}
	}
	return nil
}

// planReworded reports whether a plan says something else now. One that is gone says nothing else.
func planReworded(l Landing, c *change.Change) bool {
	folder, name := planOnDisk(l.Project, c.Plan.Path)
	items, _ := Select(l.Project, l.View, Selection{Plan: filepath.Join(string(folder), name)}, l.Settings, nil)
	now := items[0].Objective
	return now.Plan != nil && now.Hash != c.Hash
}

// MarkInMerge ticks the plan in the merge itself, if it is committed and the user has not edited it since.
func (plans) MarkInMerge(l Landing, tree git.ID, c *change.Change) (git.ID, error) {
	if filepath.IsAbs(c.Plan.Path) {
		return tree, nil
	}
	files, err := ticked(l.View.Files, c.Plan.Path, c)
	if err != nil {
		return "", fmt.Errorf("tick %s: %w", c.Plan.Path, err)
	}
	for name, content := range files {
		file := l.Project.InRepo(name)
		if l.Checkout.Edited(file) {
			continue
		}
		if tree, err = l.Project.Repo.Put(tree, file, content); err != nil {
			return "", fmt.Errorf("write %s into the merge: %w", file, err)
		}
	}
	return tree, nil
}

// MarkOnDisk ticks a plan that is not committed, or whose committed version the user has edited. Only the boxes
// change, and nothing is committed.
func (plans) MarkOnDisk(l Landing, c *change.Change) finding.List {
	folder, name := planOnDisk(l.Project, c.Plan.Path)
	// On another branch, the committed plan is that branch's.
	if !filepath.IsAbs(c.Plan.Path) && l.Checkout.Dir != l.Project.Repo.Top && l.View.Files.Exists(name) {
		return nil
	}
	files, err := ticked(folder, name, c)
	for name, content := range files {
		err = cmp.Or(err, folder.Replace(name, content))
	}
	if err != nil {
		message := "the plan's boxes could not be ticked: " + err.Error()
		return finding.List{finding.Warn("not_ticked", message, "its finished tasks are not built again")}
	}
	return nil
}

// ticked returns the files of a plan with a change's tasks ticked. A plan that is not there, or no longer reads, has
// nothing to tick: the proof says what is done.
func ticked(files document.Source, name string, c *change.Change) (map[string][]byte, error) {
	read, err := plan.Read(files, name)
	if err != nil {
		return nil, nil //nolint:nilerr // see above
	}
	return read.Tick(files, finishedAmong(read, c.FinishedTasks()))
}

package land

import (
	"cmp"
	"path/filepath"

	"sluice/internal/document"
	"sluice/internal/git"
	"sluice/internal/plan"
	"sluice/internal/project"
	"sluice/internal/record"
)

// ticked returns the files of a plan with a change's tasks ticked. A plan that is not there, or no
// longer reads, has nothing to tick: the proof says what is done.
func ticked(source document.Source, name string, c *record.Change) (map[string][]byte, error) {
	read, err := plan.Read(source, name)
	if err != nil {
		return nil, nil //nolint:nilerr // see above
	}
	return read.Tick(source, project.Finished(read, c.FinishedTasks()))
}

// tickCommitted ticks the plan in the merge itself, if it is committed and the user has not edited it since.
func (q *queue) tickCommitted(tree git.ID, c *record.Change) (git.ID, error) {
	if c.Plan == nil || filepath.IsAbs(c.Plan.Path) {
		return tree, nil
	}
	files, err := ticked(q.view.Files, c.Plan.Path, c)
	for name, content := range files {
		if file := q.project.InRepo(name); err == nil && !q.checkout.Edited(file) {
			tree, err = q.project.Repo.Put(tree, file, content)
		}
	}
	return tree, err
}

// tickOnDisk ticks a plan that is not committed, or whose committed version the user has edited.
// Only the boxes change, and nothing is committed.
func (q *queue) tickOnDisk(c *record.Change) error {
	if c.Plan == nil {
		return nil
	}
	folder, name := q.project.PlanOnDisk(c.Plan.Path)
	// On another branch, the committed plan is that branch's.
	if !filepath.IsAbs(c.Plan.Path) && q.checkout.Dir != q.project.Repo.Top && q.view.Files.Exists(name) {
		return nil
	}
	files, err := ticked(folder, name, c)
	for name, content := range files {
		err = cmp.Or(err, folder.Replace(name, content))
	}
	return err
}

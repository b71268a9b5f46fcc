package project

import (
	"fmt"
	"maps"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Journal holds the old contents while several files are being written.
const Journal = ".sluice/unfinished-write.json"

// Unfinished reports a write of several files that was cut short.
func (v *View) Unfinished() finding.List {
	if !v.Files.Exists(Journal) {
		return nil
	}
	const message = "a command was cut short while it wrote files"
	const fix = "run that command again; it first takes back what was written"
	return finding.List{finding.New("write_interrupted", message, fix).At(Journal, 0)}
}

// EditFiles writes the files that change returns, all or none; nil removes one. Meanwhile no other
// Sluice edits the user's files in any checkout of the repository.
func (p *Project) EditFiles(change func() (map[string][]byte, error)) (written []string, err error) {
	return p.EditFilesIn(document.Folder(p.Root), change)
}

// EditFilesIn is EditFiles for names in another folder of the repository's checkouts.
func (p *Project) EditFilesIn(
	folder document.Folder, change func() (map[string][]byte, error),
) (written []string, err error) {
	if p.Store != nil {
		lock, err := p.Store.Lock("edit")
		if err == nil {
			err = lock.Lock()
		}
		if err != nil {
			return nil, fmt.Errorf("lock the project's files: %w", err)
		}
		defer lock.Close()
	}
	batch := document.Batch{Folder: folder, Journal: Journal, Checkout: p.BoardFolder()}
	if err := batch.Undo(); err != nil {
		return nil, err
	}
	files, err := change()
	if err == nil {
		err = batch.Write(files)
	}
	if err != nil {
		return nil, err
	}
	return append([]string{}, slices.Sorted(maps.Keys(files))...), nil
}

package workspace

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/git"
	"sluice/internal/base/stack"
)

// inputs is what a setup command read in the workspace, and so what its work may have been made from.
type inputs struct {
	// Known is false where reads cannot be watched.
	Known bool `json:"known"`
	// Opened holds files and Listed folders, by their paths from the root, sorted.
	Opened []string `json:"opened"`
	Listed []string `json:"listed"`
}

// gitIndex is read by tools that ask git for the state of the sources, and then need not open them.
const gitIndex = ".git/index"

// WatchSetup begins to note what is read in the workspace. Call the result once the setup command has ended.
func (w *Workspace) WatchSetup() (stop func()) {
	var folders []string
	_ = filepath.WalkDir(w.Root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // the setup command cannot read it either
		}
		name := filepath.ToSlash(filepath.Join(".", strings.TrimPrefix(dir, w.Root)))
		folders = append(folders, name)
		if name == ".git" {
			return fs.SkipDir
		}
		return nil
	})
	collect := watchReads(w.Root, folders)
	return func() { w.lastRead = collect() }
}

// Outdates reports whether a difference from the installed commit may change what the setup command makes.
func (w *Workspace) Outdates(delta git.Delta) bool {
	read := w.installed.Inputs
	if !read.Known || holds(read.Opened, gitIndex) {
		if slices.ContainsFunc(w.installed.Files, mayBeBuilt) {
			return true
		}
	}
	if delta.Old.Exists() && delta.New.Exists() {
		// A link is opened under its target's name.
		return holds(read.Opened, delta.Path) || !delta.New.Regular()
	}
	return holds(read.Opened, delta.Path) || holds(read.Listed, w.installedFolderOf(delta.Path))
}

// installedFolderOf returns the nearest folder above a file that the installed commit has.
func (w *Workspace) installedFolderOf(file string) string {
	files, err := w.pool.repo.Files(w.installed.Commit, "")
	dir := path.Dir(file)
	for err == nil && dir != "." && !files.Exists(dir) {
		dir = path.Dir(dir)
	}
	return dir
}

// mayBeBuilt reports whether something that the setup command left is other than a folder of dependencies.
func mayBeBuilt(file string) bool {
	isDependencies := slices.Contains(stack.InstalledFolders(), path.Base(file)) || path.Base(file) == "vendor"
	return !isDependencies && path.Ext(file) != ".egg-info"
}

func holds(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

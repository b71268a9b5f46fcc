package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/base/git"
	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack"
)

// installation is what the setup command left in the workspace.
type installation struct {
	Command string   `json:"command"`
	Dir     string   `json:"dir"`
	Commit  git.ID   `json:"commit"`
	Files   []string `json:"files"`
	// Surroundings stands for the tools and variables that it met, and Inputs is what it read.
	Surroundings string `json:"surroundings"`
	Inputs       inputs `json:"inputs"`
	// Fingerprint tells whether a later job changed those files.
	Fingerprint uint64 `json:"fingerprint"`
}

// Setup is a setup command, with a digest of the tools and variables that it meets.
type Setup struct{ Command, Surroundings string }

func (w *Workspace) loadInstallation() {
	data, err := os.ReadFile(w.Private("installed.json"))
	if err != nil || json.Unmarshal(data, &w.installed) != nil {
		w.installed = installation{}
	}
}

func (w *Workspace) saveInstallation() error {
	data, err := json.Marshal(w.installed)
	if err != nil {
		return err
	}
	return document.WriteAtomic(w.Private("installed.json"), data, false)
}

// Installed returns the commit for which a setup command ran in dir, if what it installed is
// still there untouched; otherwise "".
func (w *Workspace) Installed(setup Setup, dir string) git.ID {
	last := w.installed
	isSame := last.Command == setup.Command && last.Surroundings == setup.Surroundings && last.Dir == dir
	if !isSame || last.Fingerprint != w.fingerprint(last.Files) {
		return ""
	}
	return last.Commit
}

// Uninstall has the next Reset remove what the setup command installed.
func (w *Workspace) Uninstall() error {
	if err := removeAll(w.setupLayer()); err != nil {
		return fmt.Errorf("remove what the setup command downloaded: %w", err)
	}
	if w.installed.Command == "" {
		return nil
	}
	w.installed = installation{}
	return w.saveInstallation()
}

// Install takes what is untracked now, less the given paths, as the setup command's work, and
// undoes that command's edits of tracked files.
func (w *Workspace) Install(ctx context.Context, setup Setup, layout Layout, without []string) error {
	files, err := w.tree.Strays(layout.Head)
	if err != nil {
		return err
	}
	caches, err := w.caches(layout)
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		isCache := slices.Contains(caches.paths, file) || volatile(path.Base(file))
		return file == ".git" || slices.Contains(without, file) || isCache
	})
	w.installed = installation{
		Command: setup.Command, Surroundings: setup.Surroundings, Dir: layout.Dir, Commit: layout.Head,
		Files: files, Inputs: w.lastRead, Fingerprint: w.fingerprint(files),
	}
	if err := w.saveInstallation(); err != nil {
		return err
	}
	return w.Reset(ctx, layout)
}

// volatile reports whether runners write to a folder of this name in the course of normal work.
func volatile(name string) bool {
	return name == ".cache" || name == ".tmp" || stack.IsVolatileFolder(name)
}

func (w *Workspace) fingerprint(files []string) uint64 {
	sum := fnv.New64a()
	for _, file := range files {
		_ = filepath.WalkDir(filepath.Join(w.Root, file), func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && volatile(entry.Name()):
				return fs.SkipDir
			case entry.IsDir():
				fmt.Fprintln(sum, name)
			default:
				if info, err := entry.Info(); err == nil {
					fmt.Fprintln(sum, name, info.Size(), sandbox.LastEdit(info).UnixNano())
				}
			}
			return nil
		})
	}
	return sum.Sum64()
}

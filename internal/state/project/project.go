// Package project finds the project that a command is about, and reads it as it is on disk or
// in a commit.
package project

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/record"
)

// Project is a folder with settings or requirements, usually in a repository.
type Project struct {
	Root string
	// Dir is Root within the repository, slash-separated; "" at its top.
	Dir string
	// Repo and Store are nil outside a repository.
	Repo  *git.Repo
	Store *record.Store

	// Door names how a person reaches Sluice, if not by the command line.
	Door string

	noRepo error
	mu     sync.Mutex
	views  map[git.ID]*View
}

// Open finds the project around dir: the nearest folder upward with settings or a spec, or else
// the repository's root.
func Open(ctx context.Context, dir string) (*Project, error) {
	start, err := filepath.Abs(dir)
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	info, statErr := os.Stat(start)
	if err != nil || statErr != nil || !info.IsDir() {
		return nil, finding.Usage("no_folder", dir+" is not a folder", "name the project's folder")
	}
	p := &Project{Root: start, views: map[git.ID]*View{}}
	p.Repo, p.noRepo = git.Open(ctx, start)
	if p.noRepo == nil {
		p.Root = p.Repo.Top
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		folder := document.Folder(dir)
		marked := folder.Exists(config.FileName) || folder.Exists(".specops.lock") || folder.Exists(membersFile)
		if marked || folder.Exists(spec.TextFile) && !ownedAbove(dir, p.Repo) {
			p.Root = dir
			break
		}
		if p.Repo != nil && dir == p.Repo.Top || dir == filepath.Dir(dir) {
			break
		}
	}
	return p, p.SetRoot(p.Root)
}

// ownedAbove reports whether a folder's spec.md is a mere document of a project further up, as
// in docs/api/spec.md.
func ownedAbove(dir string, repo *git.Repo) bool {
	folder := document.Folder(dir)
	if repo == nil || folder.Exists(spec.MatrixFile) || folder.Exists(spec.FeaturesDir) {
		return false
	}
	for dir != repo.Top && dir != filepath.Dir(dir) {
		if dir = filepath.Dir(dir); document.Folder(dir).Exists(config.FileName) {
			return true
		}
	}
	return false
}

// SetRoot makes a folder of the repository the project's root.
func (p *Project) SetRoot(root string) error {
	p.Root = root
	if p.Repo == nil {
		return nil
	}
	dir, err := filepath.Rel(p.Repo.Top, root)
	if p.Dir = filepath.ToSlash(dir); p.Dir == "." {
		p.Dir = ""
	}
	p.Store = record.NewStore(p.Repo, p.Dir)
	p.Repo.Secrets.AddFiles(os.DirFS(root), func() []string {
		settings, err := config.Load(document.Folder(root))
		if err != nil {
			return nil // the command reports it, and a job adds the files that it is given
		}
		return settings.Workspace.Copy
	})
	return err
}

// Close releases the repository.
func (p *Project) Close() {
	if p.Repo != nil {
		p.Repo.Close()
	}
}

// NeedRepo returns an error if the project is in no repository.
func (p *Project) NeedRepo() error { return p.noRepo }

// Changes returns the recorded changes; none outside a repository.
func (p *Project) Changes() ([]*change.Change, error) {
	if p.Store == nil {
		return nil, nil
	}
	return p.Store.List()
}

// InRepo turns a path in the project into one from the repository's root.
func (p *Project) InRepo(file string) string { return path.Join(p.Dir, file) }

// FromRepo turns a path from the repository's root into one relative to the project.
func (p *Project) FromRepo(file string) string {
	up := ""
	for dir := p.Dir; dir != "" && dir != "."; dir = path.Dir(dir) {
		if rest, inside := strings.CutPrefix(file, dir+"/"); inside {
			return up + rest
		}
		up += "../"
	}
	return up + file
}

// AllFromRepo is FromRepo for several paths.
func (p *Project) AllFromRepo(files []string) []string {
	relative := make([]string, len(files))
	for i, file := range files {
		relative[i] = p.FromRepo(file)
	}
	return relative
}

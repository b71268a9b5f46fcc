package job

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
)

const maxCopied = 256 << 20

// copies are the user's ignored files that workspaces need, as they were when first read.
type copies struct {
	files  []workspace.File
	digest string
}

type copyCache struct {
	mu     sync.Mutex
	loaded map[string]copies
}

func (c *copyCache) load(p *project.Project, site Site) (copies, error) {
	if len(site.Workspace.Copy) == 0 {
		return copies{}, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := strings.Join(site.Workspace.Copy, "\x00")
	if found, ok := c.loaded[key]; ok {
		return found, nil
	}
	p.Repo.Secrets.AddFiles(os.DirFS(p.Root), func() []string { return site.Workspace.Copy })
	found, err := readCopies(os.DirFS(p.Root), site)
	if err != nil {
		const fix = "list only small, readable files there; `setup` can install large ones"
		return copies{}, finding.Usage("copy_failed", "workspace.copy: "+err.Error(), fix)
	}
	if c.loaded == nil {
		c.loaded = map[string]copies{}
	}
	c.loaded[key] = found
	return found, nil
}

// ForgetCopies has the next job read the files of workspace.copy again.
func (l *Local) ForgetCopies() {
	l.copies.mu.Lock()
	defer l.copies.mu.Unlock()
	l.copies.loaded = nil
}

func readCopies(project fs.FS, site Site) (copies, error) {
	var found copies
	var size int64
	sum := sha256.New()
	for _, name := range site.Workspace.Copy {
		err := fs.WalkDir(project, path.Clean(name), func(name string, _ fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			info, err := fs.Stat(project, name)
			if err != nil || !info.Mode().IsRegular() {
				return nil //nolint:nilerr // a dangling link is nothing to copy
			}
			if size += info.Size(); size > maxCopied {
				return errors.New("the files are larger than 256 MB")
			}
			content, err := fs.ReadFile(project, name)
			fmt.Fprintf(sum, "%s %x\n", name, sha256.Sum256(content))
			file := workspace.File{Path: path.Join(site.Dir, name), Content: content, Mode: info.Mode().Perm()}
			found.files = append(found.files, file)
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return copies{}, err
		}
	}
	found.digest = fmt.Sprintf("-%x", sum.Sum(nil)[:8])
	return found, nil
}

// CopyInto writes the files that workspaces need into another checkout.
func CopyInto(checkout string, p *project.Project, settings *config.Settings) error {
	found, err := readCopies(os.DirFS(p.Root), SiteOf(p.Dir, settings))
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range found.files {
		if err := root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
			return err
		}
		if err := root.WriteFile(file.Path, file.Content, file.Mode); err != nil {
			return err
		}
	}
	return nil
}

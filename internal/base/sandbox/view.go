package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// largestCopy bounds the files that a view copies. A larger one is hardly ever written over.
const largestCopy = 4 << 20

// View is a folder that a job uses in place of a store, and may write to as it likes. It shows the user's
// folder and Sluice's own layers, none of which the job can write to: packages as links, and all else as
// copies. It does the work of an overlay mount, which would need privileges.
type View struct {
	Store
	Dir string
	// Layers hold what trusted jobs have added. Of a package the user's counts, and then the first layer's.
	// Of any other file the newest does.
	Layers []string
	// Policy says what of the user's folder jobs may not read.
	Policy Policy
	// KeepsAdditions leaves what jobs have added for the next job.
	KeepsAdditions bool
}

// source is an entry of the user's folder or of a layer.
type source struct {
	path string
	kind fs.FileMode
	user bool
}

// Restore makes the view show its sources, whatever a job did to it. No job may be using the view.
func (v View) Restore() error {
	// The stamp lies beside the view, where no job can write.
	stamp := v.Dir + ".restored"
	r := restoration{View: v}
	if info, err := os.Lstat(stamp); err == nil {
		r.last = changeTime(info)
	}
	err := r.folder(".", v.roots())
	if err == nil && r.copied {
		err = os.WriteFile(stamp, []byte{'\n'}, 0o600)
	}
	if err != nil {
		return fmt.Errorf("prepare a job's %s folder: %w", v.Name, err)
	}
	return nil
}

// Withheld returns the entries at the top of the user's folder of which a job has its own.
func (v View) Withheld() []string {
	var paths []string
	for _, entry := range list(v.User) {
		if matches(v.Own, entry.Name()) || matches(v.Scratch, entry.Name()) {
			paths = append(paths, filepath.Join(v.User, entry.Name()))
		}
	}
	return paths
}

func (v View) roots() []source {
	var roots []source
	if v.User != "" && v.Policy.CanRead(v.User) {
		roots = append(roots, source{v.User, fs.ModeDir, true})
	}
	for _, layer := range v.Layers {
		roots = append(roots, source{layer, fs.ModeDir, false})
	}
	return roots
}

// entries returns what the sources of one of the view's folders hold, by name. All of a name are of one kind.
func (v View) entries(dir string, sources []source) map[string][]source {
	found := map[string][]source{}
	for _, from := range sources {
		for _, entry := range list(from.path) {
			name, kind := entry.Name(), entry.Type()
			full, inView := from.path+string(filepath.Separator)+name, path.Join(dir, name)
			switch {
			case kind&^(fs.ModeDir|fs.ModeSymlink) != 0, matches(v.Scratch, inView), matches(v.Own, inView):
			case from.user && dir == "." && v.Only != nil && !slices.Contains(v.Only, name):
			case from.user && slices.Contains(v.Policy.Unreadable, full):
			case found[name] == nil || found[name][0].kind == kind:
				found[name] = append(found[name], source{full, kind, from.user})
			}
		}
	}
	return found
}

type restoration struct {
	View
	// last is when copies were last made, by the disk's clock. What has changed since is a job's doing.
	last   time.Time
	copied bool
}

func (r *restoration) folder(dir string, sources []source) error {
	full := filepath.Join(r.Dir, dir)
	if err := ownFolder(full); err != nil {
		return err
	}
	wanted := r.entries(dir, sources)
	for _, entry := range list(full) {
		if wanted[entry.Name()] != nil || r.stays(path.Join(dir, entry.Name())) {
			continue
		}
		if err := discard(filepath.Join(full, entry.Name())); err != nil {
			return err
		}
	}
	for name, sources := range wanted {
		if err := r.entry(path.Join(dir, name), sources); err != nil {
			return err
		}
	}
	return nil
}

// stays reports whether an entry that no source has may stay. A link to a package that is gone may not.
func (r *restoration) stays(name string) bool {
	if matches(r.Own, name) {
		return true
	}
	return r.KeepsAdditions && !matches(r.Scratch, name) && !dangles(filepath.Join(r.Dir, name))
}

func (r *restoration) entry(name string, sources []source) error {
	first, full := sources[0], filepath.Join(r.Dir, name)
	switch {
	case matches(r.Packages, name):
		return link(first.path, full)
	case first.kind.IsDir():
		return r.folder(name, sources)
	case first.kind == fs.ModeSymlink:
		return copyLink(first, full)
	}
	from, original := newest(sources)
	switch {
	case original == nil: // the user's own tool has just removed it
		return discard(full)
	case original.Size() > largestCopy && !r.RefusesLinks:
		return link(from, full)
	case r.isCopy(full, original):
		return nil
	}
	if err := discard(full); err != nil {
		return err
	}
	r.copied = true
	err := copyFile(from, full, original)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil // what the user cannot read, their tool does without as well
	}
	return err
}

// newest returns the file that was written last, and no information if all are gone.
func newest(files []source) (path string, info fs.FileInfo) {
	for _, file := range files {
		other, err := os.Lstat(file.path)
		if err == nil && (info == nil || other.ModTime().After(info.ModTime())) {
			path, info = file.path, other
		}
	}
	return path, info
}

// isCopy reports whether a file is still the copy that was made. A job can set every time but that of the
// last change.
func (r *restoration) isCopy(file string, original fs.FileInfo) bool {
	info, err := os.Lstat(file)
	return err == nil && info.Mode().IsRegular() && changeTime(info).Before(r.last) &&
		info.Size() == original.Size() && info.ModTime().Equal(original.ModTime())
}

// copyLink repeats a link. One of the user's that leads out of its folder is followed from where it lies.
func copyLink(from source, full string) error {
	target, err := os.Readlink(from.path)
	if err != nil || from.user && !filepath.IsLocal(target) {
		target = from.path
	}
	return link(target, full)
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name)
	})
}

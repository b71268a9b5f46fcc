package document

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sluice/internal/base/finding"
)

// Route is the way from a name to its file. Its paths are slash-separated, from the root that it was found in.
type Route struct {
	// File is where the name leads. There need be nothing there yet.
	File string
	// Links are those on the way, in the order in which they are met.
	Links []string
}

// Paths returns all that decides what the name holds: the links and the file.
func (r Route) Paths() []string { return append(slices.Clone(r.Links), r.File) }

// Follow finds a name's route as the system would, also through linked folders and dangling links. readLink
// returns a link's target, or "" for anything else.
//
// The error is a finding if the links go round, or lead out of the root or into a .git. The route then holds
// what is known of it.
func Follow(name string, readLink func(name string) (string, error)) (Route, error) {
	route, err := walk(name, readLink)
	if err == nil && inGitDir(route.File) {
		err = route.refusal(name, "leads into .git")
	}
	return route, err
}

func walk(name string, readLink func(name string) (string, error)) (Route, error) {
	const mostLinks = 40 // as on Linux
	route := Route{File: "."}
	rest := strings.Split(name, "/")
	for len(rest) > 0 {
		next := path.Join(route.File, rest[0])
		rest = rest[1:]
		if next == ".." {
			route.File = path.Join(next, path.Join(rest...))
			return route, route.refusal(name, "leads out of the repository")
		}
		target, err := readLink(next)
		if err != nil {
			return route, fmt.Errorf("follow the links to %s: %w", name, err)
		}
		if target == "" {
			route.File = next
			continue
		}
		route.Links = append(route.Links, next)
		switch {
		case len(route.Links) > mostLinks:
			route.File = next
			return route, route.refusal(name, "leads round in a circle")
		case path.IsAbs(target) || filepath.IsAbs(target):
			route.File = path.Join(target, path.Join(rest...))
			return route, route.refusal(name, "leads out of the repository")
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return route, nil
}

func (r Route) refusal(name, how string) finding.Finding {
	if len(r.Links) == 0 {
		return unsafePath(name, "this "+how, "use a plain path inside the project")
	}
	return unsafePath(r.Links[0], "this is a link that "+how+", so nothing is written through it",
		"remove it, or point it at a place in the repository")
}

func unsafePath(at, message, fix string) finding.Finding {
	return finding.New("unsafe_path", message, fix).At(at, 0)
}

// InTheWay is the finding for something that stands where a file, or a folder above it, has to be.
func InTheWay(at, file string) finding.Finding {
	return unsafePath(at, "this is in the way of the file "+file, "move it away")
}

func inGitDir(name string) bool {
	return slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

// Route follows a name on disk, within the folder.
func (f Folder) Route(name string) (Route, error) { return Follow(name, f.readLink) }

// readLink makes an absolute target relative, since on disk one may well lie inside the folder.
func (f Folder) readLink(name string) (string, error) {
	link := f.path(name)
	info, err := os.Lstat(link)
	if isMissing(err) {
		return "", nil
	}
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return "", err
	}
	target, err := os.Readlink(link)
	if err != nil || !filepath.IsAbs(target) {
		return filepath.ToSlash(target), err
	}
	if relative, err := filepath.Rel(realFolder(filepath.Dir(link)), inRealFolder(target)); err == nil {
		target = relative
	}
	return filepath.ToSlash(target), nil
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// realFolder returns an absolute path without links, as far as the folder exists.
func realFolder(dir string) string {
	dir, _ = filepath.Abs(dir) // fails only without a working folder, and then nothing works
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return inRealFolder(dir)
}

// inRealFolder is realFolder for all but a path's last name, which may thus be a link.
func inRealFolder(file string) string {
	file = filepath.Clean(file)
	if filepath.Dir(file) == file {
		return file
	}
	return filepath.Join(realFolder(filepath.Dir(file)), filepath.Base(file))
}

// behindLinks returns where a path on disk leads, wherever that is.
func behindLinks(file string) (string, error) {
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved, nil
	}
	file, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	file = inRealFolder(file)
	top := Folder(filepath.VolumeName(file) + string(filepath.Separator))
	route, err := walk(filepath.ToSlash(strings.TrimPrefix(file, string(top))), top.readLink)
	return top.path(route.File), err
}

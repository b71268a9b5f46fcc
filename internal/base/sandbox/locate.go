package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Locate returns the real paths of those places that exist. A place is written as in a shell. One that starts
// with an XDG variable stands for the usual folder too, since many tools pay no heed to those.
func Locate(places ...string) []string {
	var paths []string
	home := Real("~")
	for _, place := range places {
		for _, alternative := range alternatives(place) {
			for _, path := range spellings(alternative) {
				path = fromHome(path)
				if !filepath.IsAbs(path) || !exists(path) {
					continue
				}
				path = Real(path)
				// A variable that names the home folder, or one above it, does not make all of that a store.
				if !Within(home, path) && !Within(path, "/dev") {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths
}

// Glob returns the paths that match patterns which are written as for Locate, or from a folder.
func Glob(dir string, patterns ...string) []string {
	var paths []string
	for _, pattern := range patterns {
		for _, alternative := range alternatives(pattern) {
			for _, spelled := range spellings(alternative) {
				found, _ := filepath.Glob(filepath.Join(dir, fromHome(spelled))) // a broken pattern matches nothing
				paths = append(paths, found...)
			}
		}
	}
	return paths
}

// PlacesNamedBy returns the places of credentials that one of some variables names. In those, * stands for any text.
func PlacesNamedBy(variables []string) []string {
	var places []string
	for _, place := range Credentials {
		variable, isVariable := strings.CutPrefix(place, "$")
		if isVariable && !strings.Contains(variable, "/") && Named(variables, variable) {
			places = append(places, place)
		}
	}
	return places
}

// alternatives expands the braces of a place.
func alternatives(place string) []string {
	before, rest, found := strings.Cut(place, "{")
	if !found {
		return []string{place}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var all []string
	for choice := range strings.SplitSeq(choices, ",") {
		all = append(all, alternatives(before+choice+after)...)
	}
	return all
}

var usualFolders = map[string]string{
	"XDG_CONFIG_HOME": "~/.config", "XDG_DATA_HOME": "~/.local/share",
	"XDG_STATE_HOME": "~/.local/state", "XDG_CACHE_HOME": "~/.cache",
	"XDG_RUNTIME_DIR": "/run/user/" + strconv.Itoa(os.Getuid()),
}

// spellings expands the variable that a place starts with, which may hold a list.
func spellings(place string) []string {
	rest, hasVariable := strings.CutPrefix(place, "$")
	if !hasVariable {
		return []string{place}
	}
	variable, rest, _ := strings.Cut(rest, "/")
	var paths []string
	for _, dir := range append(filepath.SplitList(os.Getenv(variable)), usualFolders[variable]) {
		if dir != "" {
			paths = append(paths, filepath.Join(dir, rest))
		}
	}
	return paths
}

// systemFolders hold what was installed for everyone, and so nobody's secrets.
var systemFolders = []string{"/dev", "/proc", "/sys", "/usr", "/etc", "/nix", "/gnu", "/Applications"}

// LinkedFrom returns where the links near the top of a store lead, as when a key is kept among dotfiles.
// Programs are left out: a store may link to them, and they are no secret.
func LinkedFrom(store string) []string {
	const deepest, mostEntries = 2, 200
	var targets []string
	seen := 0
	_ = filepath.WalkDir(store, func(path string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case err != nil || seen > mostEntries:
			return fs.SkipDir
		case entry.IsDir() && strings.Count(path[len(store):], string(filepath.Separator)) >= deepest:
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && !WithinAny(Real(path), systemFolders) && !isProgram(path):
			targets = append(targets, Locate(Real(path))...)
		}
		return nil
	})
	return targets
}

package sandbox

import (
	"os"
	"path/filepath"
	"strings"
)

// pathEnders are the characters that may stand between a path and other text in a variable's value.
const pathEnders = string(os.PathListSeparator) + " \t\n\"',;=?"

// Mention is a path in a text that leads into a checkout.
type Mention struct {
	// Start and End enclose it in the text.
	Start, End int
	// Checkout is a real path, and Name the way from there.
	Checkout, Name string
}

// Path returns the place in the checkout.
func (m Mention) Path() string { return filepath.Join(m.Checkout, m.Name) }

// Mentions returns the absolute paths in a text that lead into one of some checkouts, also by way of links.
func Mentions(text string, checkouts []string) []Mention {
	var found []Mention
	for start := 0; start < len(text); start++ {
		if !startsPath(text, start) {
			continue
		}
		mention, ok := mentionAt(text, start, checkouts)
		if ok {
			found = append(found, mention)
			start = mention.End
		}
	}
	return found
}

// startsPath accepts a path that stands alone, in a list, after a flag such as -I, or in a URL.
func startsPath(text string, at int) bool {
	if !filepath.IsAbs(text[at:]) || strings.HasPrefix(text[at:], "//") {
		return false
	}
	before := text[strings.LastIndexAny(text[:at], pathEnders)+1 : at]
	isFlag := strings.HasPrefix(before, "-") && !strings.Contains(before, "/")
	return isFlag || strings.Trim(before, "/@") == ""
}

// mentionAt tries ever longer paths, since a folder's name may hold a space.
func mentionAt(text string, start int, checkouts []string) (Mention, bool) {
	var found Mention
	for end := start + 1; end <= len(text); end++ {
		endsPath := end == len(text) || strings.IndexByte(pathEnders, text[end]) >= 0
		if !endsPath && !os.IsPathSeparator(text[end]) {
			continue
		}
		path := text[start:end]
		checkout, name := locateIn(path, checkouts)
		if checkout != "" && endsPath {
			found = Mention{start, end, checkout, name}
			break
		}
		if checkout == "" && !endsPath && !exists(path) {
			break
		}
	}
	return found, found.Checkout != ""
}

// locateIn returns the innermost checkout that a path leads into. Links inside it are not followed, since a
// workspace has its own.
func locateIn(path string, checkouts []string) (checkout, name string) {
	path = filepath.Clean(path)
	for above := path; above != filepath.Dir(above); above = filepath.Dir(above) {
		resolved := Real(above)
		for _, dir := range checkouts {
			if Within(resolved, dir) && len(dir) >= len(checkout) {
				checkout = dir
				name = filepath.Join(".", resolved[len(dir):], path[len(above):])
			}
		}
	}
	return checkout, name
}

// LinksInto returns the entries of a folder that are links into a checkout, as `npm link` makes them, by name.
func LinksInto(dir string, checkouts []string) map[string]Mention {
	links := map[string]Mention{}
	for _, entry := range list(dir) {
		file := filepath.Join(dir, entry.Name())
		if entry.IsDir() && strings.HasPrefix(entry.Name(), "@") { // a scope of npm's
			for name, target := range LinksInto(file, checkouts) {
				links[filepath.Join(entry.Name(), name)] = target
			}
		}
		if entry.Type()&os.ModeSymlink == 0 {
			continue
		}
		resolved := Real(file)
		if WithinAny(resolved, checkouts) {
			checkout, name := locateIn(resolved, checkouts)
			links[entry.Name()] = Mention{Checkout: checkout, Name: name}
		}
	}
	return links
}

// Installation returns the folder of installed packages or the toolchain that a mentioned path lies in, or "".
// isPackages tells the former, which a setup command makes anew.
func (m Mention) Installation() (dir string, isPackages bool) {
	for dir := m.Path(); len(dir) > len(m.Checkout); dir = filepath.Dir(dir) {
		if isInstallation(dir) {
			return dir, isEnvironment(dir)
		}
	}
	return "", false
}

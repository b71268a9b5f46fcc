package plan

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/shell"
	"sluice/internal/base/stack"
)

var (
	theirCheckout = pattern(`^cd\s+("(?:/|~|[a-z]:)[^"]*"|(?:/|~|[a-z]:)[^\s;&]*|` +
		`"?\$\(git rev-parse --show-toplevel\)"?)\s*&&\s*`)
	leadingFolder = pattern(`^cd\s+([\w./-]+)\s*&&`)
)

// checkout is the project as it will be once the plan is done.
type checkout struct {
	source  document.Source
	planned map[string]bool // the tasks' paths and their folders
	deeper  map[string]bool // the ends of those paths, as seen from a folder below the root
}

func checkoutAfter(source document.Source, tasks []*Task) checkout {
	c := checkout{source, map[string]bool{}, map[string]bool{}}
	for _, t := range tasks {
		for _, file := range t.Paths {
			for folder := file; folder != "."; folder = path.Dir(folder) {
				c.planned[folder] = true
			}
			for _, end, more := strings.Cut(file, "/"); more; _, end, more = strings.Cut(end, "/") {
				c.deeper[end] = true
			}
		}
	}
	return c
}

func (c checkout) has(name string) bool { return c.planned[name] || c.source.Exists(name) }

// runnable fits commands to the project's root. Unless they were written for Sluice, it leaves out
// those that were plainly meant for another folder.
func (c checkout) runnable(commands []string, format Format) []string {
	var kept []string
	for _, command := range commands {
		command = c.relocate(command)
		if format == Sluice || !c.meantElsewhere(command) {
			kept = append(kept, command)
		}
	}
	return unique(kept)
}

// relocate takes the author's own folder off the start of a command. Where that folder ends in a
// package of this project, the command runs there.
func (c checkout) relocate(command string) string {
	match := theirCheckout().FindStringSubmatch(command)
	if match == nil {
		return command
	}
	command = command[len(match[0]):]
	parts := strings.FieldsFunc(match[1], func(r rune) bool { return strings.ContainsRune(`/\"~:`, r) })
	for i := 1; i < len(parts); i++ {
		folder := path.Join(parts[i:]...)
		word, ok := shell.QuotePortable(folder)
		if ok && !strings.Contains(folder, "..") && c.isPackage(folder) {
			return "cd " + word + " && " + command
		}
	}
	return command
}

func (c checkout) isPackage(folder string) bool {
	return slices.ContainsFunc(stack.RootFiles(), func(name string) bool { return c.has(folder + "/" + name) })
}

func (c checkout) meantElsewhere(command string) bool {
	if match := leadingFolder().FindStringSubmatch(command); match != nil {
		return strings.HasPrefix(match[1], "..") || !c.has(path.Clean(match[1]))
	}
	// Test runners take a bare name as a filter; an interpreter needs the path.
	all := strings.Fields(command)
	if len(all) > 1 && takesPath(all[0]) {
		all = all[1:]
	}
	file := asPath(all[0], false)
	return c.deeper[file] && !c.has(file)
}

// pathsIn returns the files that commands name. A task that changes one would change their result.
func pathsIn(commands []string) []string {
	var paths []string
	for _, command := range commands {
		for word := range strings.FieldsSeq(command) {
			if file := asPath(word, false); file != "" && !isArea(file) {
				paths = append(paths, file)
			}
		}
	}
	return paths
}

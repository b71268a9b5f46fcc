package pack

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
)

const maxPathLength = 1024

// windowsAlias matches what Windows takes for a device or for another file: NUL, GIT~1, "name.".
var windowsAlias = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|~\d|[. ]$`)
})

// refusePath says why a path may not lead where it seems to on some system, or returns "".
func refusePath(name string) string {
	switch {
	case len(name) > maxPathLength:
		return "it is too long"
	case strings.HasPrefix(name, "/"):
		return "it is absolute"
	case strings.ContainsAny(name, "\\:`"):
		return "it holds a backslash, a colon or a backtick"
	case strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) }):
		return "it holds an invisible character"
	case path.Clean(name) == "." || strings.HasSuffix(name, "/"):
		return "it names a folder"
	}
	for part := range strings.SplitSeq(path.Clean(name), "/") {
		switch {
		case part == "..":
			return "it leads outside"
		case strings.EqualFold(part, ".git"):
			return "it reaches into .git"
		case windowsAlias().MatchString(part):
			return "Windows would take it for another file"
		}
	}
	return ""
}

var (
	settingsFiles = []string{"sluice.toml", "harness.config.yaml", "specops.config.yaml"}
	// Editors, agents and CI run what they find under hidden names, and new ones appear all the
	// time. So these are the only hidden names that a pack may write.
	inertHidden = []string{".gitkeep", ".keep", ".gitignore", ".dockerignore", ".editorconfig", ".env.example"}
)

// refuseTarget says why a pack may not write a file, or returns "".
func refuseTarget(target string) string {
	if why := refusePath(target); why != "" {
		return why
	}
	if placeholder().MatchString(target) {
		return "variables are not filled in in paths"
	}
	target = path.Clean(target)
	parts := strings.Split(target, "/")
	for i, part := range parts {
		if slices.ContainsFunc(settingsFiles, func(name string) bool { return strings.EqualFold(name, part) }) {
			return "it holds Sluice's settings"
		}
		if part[0] == '.' && (i < len(parts)-1 || !slices.Contains(inertHidden, part)) {
			return "hidden files hold the settings, records and hooks of Sluice, agents and CI"
		}
	}
	// Markdown runs nothing, and the build's own files are left to lint.
	if found, ok := sensitive(target); ok && path.Ext(target) != ".md" && !ofBuild(target) {
		return found.Why
	}
	return ""
}

func sensitive(target string) (risk.Sensitive, bool) {
	return risk.Watch{}.Sensitive(risk.Edit{Path: target})
}

// ofBuild reports whether a file is a manifest or a test runner's settings.
func ofBuild(target string) bool {
	found, _ := sensitive(target)
	return found.SteersGates() || risk.IsManifest(target)
}

// checkLink refuses a name that symbolic links lead out of the pack, or into its .git.
func checkLink(source document.Source, name string) error {
	var root, file string
	switch source := source.(type) {
	case document.Overlay:
		if _, written := source.Files[name]; !written {
			return checkLink(source.Under, name)
		}
	case document.Folder:
		root = realPath(string(source))
		file = realPath(filepath.Join(string(source), name))
	case git.Files:
		root, _, _ = source.Resolve(".")
		file, _, _ = source.Resolve(name)
	}
	if file == "" {
		return nil // reading it will say what is wrong
	}
	inside, err := filepath.Rel(root, file)
	if err == nil && filepath.IsLocal(inside) && !inGit(filepath.ToSlash(inside)) {
		return nil
	}
	return finding.New("pack_unsafe_link", "a symbolic link leads from here out of the pack",
		"replace the link with a copy of the file").At(name, 0)
}

func realPath(name string) string {
	name, _ = filepath.Abs(name)
	name, _ = filepath.EvalSymlinks(name)
	return name
}

func inGit(name string) bool { return strings.Contains("/"+strings.ToLower(name)+"/", "/.git/") }

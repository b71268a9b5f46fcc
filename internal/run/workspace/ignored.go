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

// Ignored returns what the job left beside its snapshot, but for installed packages and tools' junk.
func (w *Workspace) Ignored(snapshot git.ID) []string {
	const most = 20
	strays := w.leftBeside(snapshot)
	return strays[:min(len(strays), most)]
}

func (w *Workspace) leftBeside(snapshot git.ID) []string {
	strays, _ := w.tree.Strays(snapshot) // it only adds to a message
	return slices.DeleteFunc(strays, func(file string) bool {
		return isToolsOwn(path.Base(file)) || slices.Contains(w.installed.Files, file)
	})
}

func isToolsOwn(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(stack.JunkFolders(), name)
}

var (
	sourceEndings = strings.Fields(`.go .rs .py .pyi .js .jsx .mjs .cjs .ts .tsx .vue .svelte .java .kt .kts .scala
		.groovy .cs .fs .rb .php .c .h .cc .cpp .hpp .m .swift .dart .ex .exs .erl .hs .lua .pl .r .zig .sh .bash .ps1
		.sql .proto .graphql .prisma .tf .css .scss .html .tmpl .j2 .md .json .yaml .yml .toml .xml .ini .cfg .conf
		.csv`)
	// builtFolders hold what tools make of sources.
	builtFolders = strings.Fields(`dist build out target obj coverage htmlcov vendor venv env site-packages tmp temp
		log logs _build _site reports test-results playwright-report`)
)

// IgnoredSources returns the files beside a snapshot that look as if somebody wrote them, and no tool.
func (w *Workspace) IgnoredSources(snapshot git.ID) []string {
	const most, largest = 20, 1 << 20
	var found []string
	for _, stray := range w.leftBeside(snapshot) {
		_ = filepath.WalkDir(filepath.Join(w.Root, stray), func(file string, entry fs.DirEntry, err error) error {
			if err != nil || len(found) == most {
				return fs.SkipAll
			}
			name := entry.Name()
			isBuilt := slices.Contains(builtFolders, name) || path.Ext(name) == ".egg-info"
			if entry.IsDir() && (isToolsOwn(name) || isBuilt) {
				return fs.SkipDir
			}
			info, err := entry.Info()
			if err == nil && info.Mode().IsRegular() && info.Size() <= largest && isSourceName(name) {
				found = append(found, filepath.ToSlash(strings.TrimPrefix(file, w.Root+string(filepath.Separator))))
			}
			return nil
		})
	}
	return found
}

func isSourceName(name string) bool {
	isReport := slices.ContainsFunc([]string{"lock", "coverage", "junit", "report", "result"}, func(word string) bool {
		return strings.Contains(name, word)
	})
	ending := strings.ToLower(path.Ext(name))
	if isReport && slices.Contains([]string{".json", ".xml", ".yaml", ".html"}, ending) {
		return false
	}
	return slices.Contains(sourceEndings, ending)
}

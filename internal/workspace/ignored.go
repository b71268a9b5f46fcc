package workspace

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/git"
)

// Ignored returns what the job left beside its snapshot, but for installed packages and tools' junk.
func (w *Workspace) Ignored(snapshot git.ID) []string {
	const most = 20
	strays, _ := w.tree.Strays(snapshot) // it only adds to a message
	strays = slices.DeleteFunc(strays, func(file string) bool {
		name := path.Base(file)
		return strings.HasPrefix(name, ".") || slices.Contains(junk, name+"/") || slices.Contains(w.installed.Files, file)
	})
	return strays[:min(len(strays), most)]
}

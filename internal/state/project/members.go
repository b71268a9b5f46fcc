package project

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

const membersFile = "specops.config.yaml"

// Members returns the folders of a monorepo's projects, as specops.config.yaml lists them.
func (p *Project) Members() (folders []string, found finding.List) {
	doc, err := document.Read(document.Folder(p.Root), membersFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var root *document.Node
	if err == nil {
		root, err = doc.YAML()
	}
	for _, entry := range root.Get("projects").Items() {
		folder := path.Clean(cmp.Or(entry.Text(), entry.Get("path").Text(), "/"))
		info, err := os.Stat(filepath.Join(p.Root, folder))
		if err != nil || !info.IsDir() || !fs.ValidPath(folder) {
			const message = "this entry names no folder below this one"
			found = append(found, finding.New("no_folder", message, "correct the path").At(doc.Name, entry.Line()))
			continue
		}
		folders = append(folders, folder)
	}
	return folders, append(found, finding.From(err)...)
}

package git

import (
	"fmt"
	"path"
	"path/filepath"
)

// Links returns each link in a commit that stays inside the repository, with the path that it names.
func (r *Repo) Links(commit ID) (map[string]string, error) {
	tree, err := r.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	links := map[string]string{}
	return links, r.addLinks(links, "", tree)
}

func (r *Repo) addLinks(links map[string]string, dir string, tree ID) error {
	entries, err := r.entries(tree)
	for name, entry := range entries {
		switch entry.Mode {
		case modeTree:
			err = r.addLinks(links, dir+name+"/", entry.ID)
		case ModeLink:
			var text []byte
			text, err = r.Blob(entry.ID)
			target := path.Join(dir, string(text))
			if !path.IsAbs(string(text)) && filepath.IsLocal(target) {
				links[dir+name] = target
			}
		}
		if err != nil {
			return fmt.Errorf("read %s: %w", dir+name, err)
		}
	}
	return err
}

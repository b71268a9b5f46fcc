package land

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"sluice/internal/git"
)

// checkout is the folder in which the target branch is checked out, with what is uncommitted in it.
type checkout struct {
	dir     string // empty if the branch is not checked out
	tracked git.Files
	dirty   map[string]bool
	// holdsDirty has every folder with something uncommitted below it.
	holdsDirty map[string]bool
}

func readCheckout(ctx context.Context, repo *git.Repo, branch string, tip git.ID) (checkout, error) {
	dir, err := repo.CheckoutOf(ctx, branch)
	if dir == "" || err != nil {
		return checkout{}, err
	}
	c := checkout{dir: dir, dirty: map[string]bool{}, holdsDirty: map[string]bool{}}
	if c.tracked, err = repo.Files(tip, ""); err != nil {
		return c, err
	}
	files, err := repo.Uncommitted(ctx, dir)
	for _, file := range files {
		c.dirty[path.Clean(file)] = true
		for parent := path.Dir(file); parent != "."; parent = path.Dir(parent) {
			c.holdsDirty[parent] = true
		}
	}
	return c, err
}

// inTheWay returns the user's own files that writing these paths would destroy, ignored ones too.
// Git would refuse the whole landing for one of them; this way only that change stays behind.
func (c checkout) inTheWay(paths []string) []string {
	var found []string
	for _, file := range paths {
		if c.dir == "" {
			break
		}
		_, err := os.Lstat(filepath.Join(c.dir, file))
		if c.holdsDirty[file] || err == nil && !c.tracked.Exists(file) {
			found = append(found, file)
		}
		for name := file; name != "."; name = path.Dir(name) {
			if c.dirty[name] {
				found = append(found, name)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/commitmsg"
	"sluice/internal/state/project"
)

// originals holds what files said before an edit, by their paths from the checkout's root; nil for a new one.
type originals map[string][]byte

// note adds the file that a name of the project leads to, and reports whether there is one.
func (o originals) note(p *project.Project, name string) (exists bool, err error) {
	route, err := p.BoardFolder().Route(p.InRepo(name))
	if err != nil {
		return false, err
	}
	o[route.File], err = p.BoardFolder().ReadFile(route.File)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, err
}

// commitFile writes a file into the project and commits only that. Without replace, it writes over nothing.
func commitFile(ctx context.Context, p *project.Project, message, name, text string, replace bool) error {
	if err := p.Repo.NeedIdle(); err != nil {
		return err
	}
	before := originals{}
	_, err := p.EditFiles(func() (map[string][]byte, error) {
		exists, err := before.note(p, name)
		if err == nil && exists && !replace {
			err = finding.New("in_the_way", "this appeared meanwhile", "run the command again").At(name, 0)
		}
		return map[string][]byte{name: []byte(text)}, err
	})
	if err != nil {
		return err
	}
	return commit(ctx, p, message, []string{name}, before)
}

// commit commits files that were just written. If git or a hook refuses, it takes the writing back.
func commit(ctx context.Context, p *project.Project, message string, names []string, before originals) error {
	refusal := p.Repo.CommitOnly(ctx, message, inRepo(p, names)...)
	hooks, _ := p.Repo.Hooks(ctx)
	if refusal != nil && slices.Contains(hooks.Names, git.CommitMsg) {
		subject, _, _ := strings.Cut(message, "\n")
		refusal = p.Repo.CommitOnly(ctx, commitmsg.AsChore(subject), inRepo(p, names)...)
	}
	if refusal == nil {
		return nil
	}
	aside := filepath.Join(p.Store.Dir, "not-committed")
	_, err := p.EditFilesIn(p.BoardFolder(), func() (map[string][]byte, error) {
		return before, copyAside(p.BoardFolder(), before, aside)
	})
	if err != nil {
		files := strings.Join(names, ", ")
		return fmt.Errorf("take back %s, which could not be committed (%w): %w", files, refusal, err)
	}
	return finding.New("not_committed",
		"this was taken back, as it could not be committed: "+finding.Line(refusal.Error(), 400),
		"remove the cause and run the command again, or copy the files from "+aside+" and commit them yourself",
	).At(names[0], 0)
}

// copyAside keeps the edited files for a person whose hooks accept no commit of Sluice's.
func copyAside(checkout document.Folder, edited originals, aside string) error {
	if err := os.RemoveAll(aside); err != nil {
		return err
	}
	for file := range edited {
		content, err := checkout.ReadFile(file)
		if err == nil {
			err = document.Folder(aside).Replace(file, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

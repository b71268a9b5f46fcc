package scaffold

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
)

// writeNew creates files below a folder, over nothing and through no link that leaves it. It
// returns the names of those that it wrote.
func writeNew(dir string, files map[string][]byte) ([]string, error) {
	written := []string{}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return written, finding.New("not_written", "the project's folder cannot be made: "+err.Error(),
			"choose another --out")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return written, fmt.Errorf("open the project's folder: %w", err)
	}
	defer root.Close()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := create(root, name, files[name]); err != nil {
			return written, finding.New("not_written", "this cannot be written: "+err.Error(),
				"remove the cause, and run this again with --force").At(name, 0)
		}
		written = append(written, name)
	}
	return written, nil
}

func create(root *os.Root, name string, content []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Close())
	if err != nil {
		return errors.Join(err, root.Remove(name)) // or --force would keep half a file
	}
	return nil
}

func notCommitted(err error) error {
	cause := finding.From(err)[0]
	fix := "in its folder: git init && git add -A && git commit -m Start"
	if cause.Fix != "" {
		fix = cause.Fix + "; then " + fix
	}
	return finding.New("not_committed",
		"the project was written but not committed: "+finding.Line(cause.Message, 400), fix)
}

// makeRepository makes the folder a repository if it is none.
func makeRepository(ctx context.Context, dir string) error {
	if document.Folder(dir).Exists(".git") {
		return nil
	}
	_, err := proc.Cmd{Argv: []string{"git", "init", "--quiet"}, Dir: dir, Env: git.Environ()}.Output(ctx)
	if err != nil {
		return fmt.Errorf("make a git repository: %w", err)
	}
	return nil
}

// needIdle refuses a folder that is a repository in which nothing could be committed now.
func needIdle(ctx context.Context, dir string) error {
	if !document.Folder(dir).Exists(".git") {
		return nil
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return fmt.Errorf("open the repository in %s: %w", dir, err)
	}
	defer repo.Close()
	return repo.NeedIdle()
}

// commit commits the named files alone.
func commit(ctx context.Context, dir, message string, names []string) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	if _, err := repo.User(ctx); err != nil {
		return err
	}
	return repo.CommitOnly(ctx, message, names...)
}

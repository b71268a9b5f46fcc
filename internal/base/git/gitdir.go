package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Clone describes the repository that a Worktree's occupant sees.
type Clone struct {
	Branch string
	Head   ID
	// Target is a second branch, at Base, to compare with; it may be empty.
	Target string
	Base   ID
	// Apart gives it a copy of these commits' objects and no way to any other.
	Apart bool
}

// MakeGitDir gives the folder a git directory as good as new, that borrows the repository's objects and shares
// nothing else. It is written directly, since `git clone --shared` costs more than a whole job.
func (w Worktree) MakeGitDir(ctx context.Context, clone Clone) error {
	refs := fmt.Sprintf("%s %s%s\n", clone.Head, Heads, clone.Branch)
	if clone.Target != "" {
		refs += fmt.Sprintf("%s %s%s\n", clone.Base, Heads, clone.Target)
	}
	files := map[string]string{
		"HEAD": "ref: " + Heads + clone.Branch + "\n", "config": w.cloneConfig(clone), "packed-refs": refs,
		"objects/info/alternates": filepath.Join(w.Repo.CommonDir, "objects") + "\n",
	}
	if shallow, err := os.ReadFile(filepath.Join(w.Repo.CommonDir, "shallow")); err == nil {
		files["shallow"] = string(shallow)
	}
	if clone.Apart {
		delete(files, "objects/info/alternates")
		delete(files, "shallow")
	}
	gitDir := filepath.Join(w.Dir, ".git")
	for _, dir := range gitFolders {
		if err := strip(gitDir, dir, files); err != nil {
			return fmt.Errorf("clear the workspace's git directory: %w", err)
		}
	}
	if clone.Apart {
		if err := w.copyObjects(ctx, clone, filepath.Join(gitDir, "objects", "pack")); err != nil {
			return fmt.Errorf("copy objects to the workspace: %w", err)
		}
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(gitDir, name), []byte(content), 0o600); err != nil {
			return fmt.Errorf("fill the workspace's git directory: %w", err)
		}
	}
	return CopyIndex(w.Index, filepath.Join(gitDir, "index"))
}

var gitFolders = []string{".", "refs", "objects", "objects/info"}

// strip leaves a folder of a git directory with nothing but its own folders, and the files that are as
// wanted, which it takes off that list. Making them all anew would be much of a job's cost.
func strip(gitDir, dir string, wanted map[string]string) error {
	full := filepath.Join(gitDir, dir)
	if info, err := os.Lstat(full); err != nil || !info.IsDir() {
		return errors.Join(os.RemoveAll(full), os.Mkdir(full, 0o755))
	}
	if err := os.Chmod(full, 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(full)
	for _, entry := range entries {
		name, file := path.Join(dir, entry.Name()), filepath.Join(full, entry.Name())
		if content, is := wanted[name]; is && holds(file, content) {
			delete(wanted, name)
		} else if !slices.Contains(gitFolders, name) {
			err = cmp.Or(err, os.RemoveAll(file))
		}
	}
	return err
}

func holds(file, content string) bool {
	info, err := os.Lstat(file)
	if err != nil || info.Mode() != 0o600 || info.Size() != int64(len(content)) {
		return false
	}
	found, err := os.ReadFile(file)
	return err == nil && string(found) == content
}

// cloneConfig carries over who the user is and how their files are converted, and nothing else.
func (w Worktree) cloneConfig(clone Clone) string {
	settings := map[string]string{
		"gc.auto": "0", "maintenance.auto": "false", "commit.gpgsign": "false",
		"core.excludesfile": w.Excludes, "core.autocrlf": w.Repo.lineEnds(), "sluice.target": clone.Target,
	}
	carried := []string{"user.name", "user.email", "core.eol", "core.filemode", "core.symlinks", "core.ignorecase"}
	user, _ := w.Repo.config() // a broken config has failed Open already
	for key, value := range user {
		if slices.Contains(carried, key) || strings.HasPrefix(key, "filter.") {
			settings[key] = value
		}
	}
	if w.Repo.Format != "sha1" {
		settings["core.repositoryformatversion"], settings["extensions.objectformat"] = "1", w.Repo.Format
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var config strings.Builder
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		last := strings.LastIndexByte(key, '.')
		section, subsection, nested := strings.Cut(key[:last], ".")
		if nested {
			section += ` "` + quote.Replace(subsection) + `"`
		}
		fmt.Fprintf(&config, "[%s]\n%s = \"%s\"\n", section, key[last+1:], quote.Replace(settings[key]))
	}
	return config.String()
}

func (w Worktree) copyObjects(ctx context.Context, clone Clone, dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	// The pack is built where it is to lie, since the repository may be on another file system.
	cmd := w.Repo.command("pack-objects", "-q", "--revs", "--window=0", filepath.Join(dir, "pack"))
	borrowed := strconv.Quote(filepath.Join(w.Repo.CommonDir, "objects"))
	cmd.Env = append(cmd.Env, "GIT_OBJECT_DIRECTORY="+filepath.Dir(dir), "GIT_ALTERNATE_OBJECT_DIRECTORIES="+borrowed)
	cmd.Stdin = strings.NewReader(string(clone.Head) + "\n" + string(clone.Base) + "\n")
	_, err := output(ctx, "pack-objects", cmd)
	return err
}

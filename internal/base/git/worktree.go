package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/proc"
)

// Worktree is a folder of files that the repository fills and reads through an index of
// Sluice's own. No git directory inside the folder is ever consulted.
type Worktree struct {
	Repo *Repo
	Dir  string
	// Index and Excludes are files outside Dir.
	Index, Excludes string
}

// worktreeSettings undo what a user may have set for their own checkout and would be wrong here.
var worktreeSettings = []string{
	"core.bare=false", "core.sparseCheckout=false", "index.sparse=false",
	"core.splitIndex=false", "core.fsmonitor=false",
	"core.untrackedCache=false", "core.ignoreStat=false", "core.trustctime=true", "core.checkStat=default",
	"core.safecrlf=false", "submodule.recurse=false", "core.hooksPath=" + os.DevNull,
}

func (w Worktree) run(ctx context.Context, args ...string) (string, error) {
	options := []string{"-c", "core.excludesFile=" + w.Excludes, "-c", "core.autocrlf=" + w.Repo.lineEnds()}
	for _, setting := range worktreeSettings {
		options = append(options, "-c", setting)
	}
	cmd := w.Repo.command(append(options, args...)...)
	cmd.Dir = w.Dir
	cmd.Env = append(cmd.Env, "GIT_DIR="+w.Repo.GitDir, "GIT_WORK_TREE="+w.Dir, "GIT_INDEX_FILE="+w.Index)
	out, err := output(ctx, args[0], cmd)
	return out, blameFullDisk(err, w.Repo.CommonDir)
}

// Checkout makes the tracked files those of a commit.
func (w Worktree) Checkout(ctx context.Context, commit ID) error {
	_, err := w.run(ctx, "read-tree", "--reset", "-u", string(commit))
	return err
}

// Strays returns what the folder holds that a commit does not, ignored or not, with a wholly
// stray folder as one. It reads only folders, and so takes a fraction of git's time.
func (w Worktree) Strays(commit ID) ([]string, error) {
	tree, err := w.Repo.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	return w.strays(nil, "", tree)
}

func (w Worktree) strays(found []string, dir string, tree ID) ([]string, error) {
	tracked, err := w.Repo.entries(tree)
	if err != nil {
		return nil, err
	}
	present, err := os.ReadDir(filepath.Join(w.Dir, dir))
	if err != nil {
		return nil, fmt.Errorf("look for stray files: %w", err)
	}
	for _, file := range present {
		switch entry := tracked[file.Name()]; {
		case entry.Mode == ModeSubmodule && file.IsDir(): // a worktree of its own
		case !entry.Exists(), file.IsDir() != (entry.Mode == modeTree):
			found = append(found, dir+file.Name())
		case file.IsDir():
			if found, err = w.strays(found, dir+file.Name()+"/", entry.ID); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// Snapshot stores the files that are not ignored, and returns their tree. With leniently, files
// that git will not take are left out and its complaint is returned beside the tree.
func (w Worktree) Snapshot(ctx context.Context, leniently bool) (tree ID, complaint string, err error) {
	args := []string{"add", "-A"}
	if leniently {
		args = append(args, "--ignore-errors")
	}
	if _, err := w.run(ctx, args...); leniently && proc.ExitCode(err) == 1 && !document.NoRoom(err) {
		complaint = err.Error()
	} else if err != nil {
		return "", "", err
	}
	out, err := w.run(ctx, "write-tree")
	return ID(out), complaint, err
}

// Edited returns the tracked files that differ from what was checked out.
func (w Worktree) Edited(ctx context.Context) ([]string, error) {
	if _, err := w.run(ctx, "update-index", "-q", "--refresh", "--ignore-submodules"); err != nil {
		return nil, err
	}
	out, err := w.run(ctx, "diff-files", "--name-only", "--ignore-submodules", "-z")
	return splitNUL(out), err
}

// Literal returns the ignore pattern for exactly one path from the root.
func Literal(file string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `).Replace(file)
}

// UserExcludes returns the ignore patterns that the user has set for all their repositories.
func (r *Repo) UserExcludes() []byte {
	home, _ := os.UserHomeDir()
	file := r.Config("core.excludesfile")
	if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
		file = filepath.Join(home, rest)
	} else if config := os.Getenv("XDG_CONFIG_HOME"); file == "" && config != "" {
		file = filepath.Join(config, "git", "ignore")
	} else if file == "" {
		file = filepath.Join(home, ".config", "git", "ignore")
	}
	content, _ := os.ReadFile(file) // few people have one
	return content
}

// lineEnds returns core.autocrlf for workspaces. Only Windows gets CRLF on checkout, since
// elsewhere no script would run with it.
func (r *Repo) lineEnds() string {
	if r.Enabled("core.autocrlf") && runtime.GOOS != "windows" {
		return "input"
	}
	return cmp.Or(r.Config("core.autocrlf"), "false")
}

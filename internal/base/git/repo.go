// Package git reads and writes a repository through the git executable.
//
// Objects and refs go through long-lived git processes, and trees are compared and edited in
// memory, so that the cost of a change follows its size and not the repository's.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
	"sluice/internal/base/secret"
)

// ID is an object's name in hexadecimal. The empty ID means none.
type ID string

// Short abbreviates the ID for people.
func (id ID) Short() string { return string(id[:min(len(id), 10)]) }

// Repo is a repository, seen from one of its checkouts. It is safe for concurrent use.
type Repo struct {
	Top       string // the checkout's root
	GitDir    string // the checkout's own git directory
	CommonDir string // the git directory that all checkouts share
	Format    string // "sha1" or "sha256"
	// Secrets holds what must stand in nothing that Sluice writes for this repository.
	Secrets *secret.Known

	program           string
	objects           objectStore
	refs              coprocess
	refNote           refNote
	clearedDeadWrites sync.Once
	config            func() (map[string]string, error)
	plainAuthorship   func() []string
	trees             treeCache
	modules           moduleCache
	hooks             hookCache
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{Top: dir, Secrets: secret.NewKnown(os.Environ()), program: proc.Find("git")}
	if r.program == "" {
		return nil, finding.Usage("no_git", "git is not on PATH", "install git 2.38 or later")
	}
	out, err := r.Run(ctx, "rev-parse", "--path-format=absolute",
		"--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format")
	lines := strings.Split(out, "\n")
	if err != nil {
		return nil, finding.Usage("no_repository",
			fmt.Sprintf("%s is not in a git checkout (%s)", dir, finding.Line(errors.Unwrap(err).Error(), 200)),
			"go to your project's folder, or start one: git init && git add -A && git commit -m Start")
	}
	if len(lines) != 4 {
		return nil, errOldGit
	}
	r.Top = filepath.Clean(lines[0])
	r.GitDir = filepath.Clean(lines[1])
	r.CommonDir = filepath.Clean(lines[2])
	r.Format = lines[3]
	r.config = sync.OnceValues(func() (map[string]string, error) { return r.readConfig(context.WithoutCancel(ctx)) })
	r.plainAuthorship = sync.OnceValue(r.readAuthorship)
	return r, nil
}

var errOldGit = finding.Usage("old_git", "this git is too old", "install git 2.38 or later")

// Close ends the repository's long-lived processes.
func (r *Repo) Close() {
	r.objects.close()
	r.refs.close()
	r.refNote.close()
	for _, module := range r.modules.opened {
		if module != nil {
			module.Close()
		}
	}
}

// Environ returns this process's environment without what points git at a repository, as a
// hook's environment does.
func Environ() []string {
	pointers := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE",
	}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(pointers, name)
	})
}

func (r *Repo) command(args ...string) proc.Cmd {
	return proc.Cmd{
		Argv: append([]string{r.program}, args...),
		Dir:  r.Top,
		Env: append(Environ(),
			"GIT_OPTIONAL_LOCKS=0", "GIT_FLUSH=1", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_REPLACE_OBJECTS=1"),
	}
}

// userCommand is for a git that runs the user's hooks, which get the environment that they would get in a terminal.
func (r *Repo) userCommand(args ...string) proc.Cmd {
	return proc.Cmd{Argv: append([]string{r.program}, args...), Dir: r.Top, Env: Environ()}
}

func output(ctx context.Context, name string, cmd proc.Cmd) (string, error) {
	out, err := cmd.Output(ctx)
	if err != nil {
		err = fmt.Errorf("git %s: %w", name, blameFullDisk(err, cmd.Dir))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// blameFullDisk adds the cause to a failure on a full disk. Git words that in several ways, or not at all.
func blameFullDisk(err error, dir string) error {
	if err == nil || document.NoRoom(err) || !proc.DiskFull(dir) {
		return err
	}
	return fmt.Errorf("%w (%w)", err, syscall.ENOSPC)
}

// Run runs git in the checkout and returns its output without the final newline.
func (r *Repo) Run(ctx context.Context, args ...string) (string, error) {
	return output(ctx, args[0], r.command(args...))
}

func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

func (r *Repo) readConfig(ctx context.Context) (map[string]string, error) {
	out, err := r.Run(ctx, "config", "--list", "-z")
	values := map[string]string{}
	for _, entry := range splitNUL(out) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		values[key] = value
	}
	return values, err
}

// Config returns a git setting by its lower-case key, or "".
func (r *Repo) Config(key string) string {
	values, _ := r.config() // a broken config has failed Open already
	return values[key]
}

// Enabled reports whether a boolean git setting is on.
func (r *Repo) Enabled(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(r.Config(key)))
}

// User returns the name of the person whom git would credit with a commit.
func (r *Repo) User(ctx context.Context) (string, error) {
	ident, err := r.Run(ctx, "var", "GIT_COMMITTER_IDENT")
	if err != nil {
		return "", finding.Usage("no_git_identity", "git does not know who you are, so it cannot commit",
			`git config --global user.name "Your Name" && git config --global user.email you@example.com`)
	}
	name, _, _ := strings.Cut(ident, " <")
	return name, nil
}

package git

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// The hooks by which a repository judges commits.
const (
	PreCommit      = "pre-commit"
	PreMergeCommit = "pre-merge-commit"
	CommitMsg      = "commit-msg"
)

// Hooks is the folder of a repository's hooks, in a form that another checkout can be given.
type Hooks struct {
	// Dir is where the folder goes, from the checkout's root.
	Dir string `json:"dir"`
	// Names holds the hooks that git would run.
	Names []string   `json:"names"`
	Files []HookFile `json:"files"`
}

// HookFile is a hook, or a file that hooks use.
type HookFile struct {
	Path    string      `json:"path"` // from the checkout's root
	Mode    fs.FileMode `json:"mode,omitempty"`
	Content []byte      `json:"content,omitempty"`
	// LinksTo is set for a link to a file of the checkout, from its root.
	LinksTo string `json:"linksTo,omitempty"`
}

// CheckoutMark stands in a hook's text for the path of the checkout, which installers write there.
const CheckoutMark = "@SLUICE_CHECKOUT@"

type hookCache struct {
	once  sync.Once
	hooks Hooks
	err   error
}

// Hooks returns the hooks that git would run for a commit in this checkout.
func (r *Repo) Hooks(ctx context.Context) (Hooks, error) {
	cache := &r.hooks
	cache.once.Do(func() {
		if cache.hooks, cache.err = r.readHooks(context.WithoutCancel(ctx)); cache.err != nil {
			cache.err = fmt.Errorf("read the repository's hooks: %w", cache.err)
		}
	})
	return cache.hooks, cache.err
}

func (r *Repo) readHooks(ctx context.Context) (hooks Hooks, err error) {
	dir := filepath.Join(r.CommonDir, "hooks")
	if r.Config("core.hookspath") != "" {
		if dir, err = r.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks"); err != nil {
			return Hooks{}, err
		}
	}
	for _, name := range []string{PreCommit, PreMergeCommit, CommitMsg} {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && isExecutable(info) {
			hooks.Names = append(hooks.Names, name)
		}
	}
	if len(hooks.Names) == 0 {
		return Hooks{}, nil
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return Hooks{}, fmt.Errorf("find the hooks: %w", err)
	}
	if hooks.Dir = r.inCheckout(dir); hooks.Dir == "" {
		hooks.Dir = ".git/hooks"
	}
	return hooks, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, ".sample") {
			return err
		}
		if file, ok := r.readHookFile(filepath.Join(dir, name)); ok {
			file.Path = path.Join(hooks.Dir, name)
			hooks.Files = append(hooks.Files, file)
		}
		return nil
	})
}

func isExecutable(info fs.FileInfo) bool {
	return info.Mode().IsRegular() && (info.Mode()&0o100 != 0 || os.PathSeparator == '\\')
}

// readHookFile leaves out a link that dangles, and a file too large to be a script.
func (r *Repo) readHookFile(name string) (HookFile, bool) {
	const largest = 1 << 20
	target, linkErr := filepath.EvalSymlinks(name)
	info, err := os.Stat(name)
	if linkErr != nil || err != nil {
		return HookFile{}, false
	}
	file := HookFile{Mode: info.Mode().Perm()}
	if target != name {
		file.LinksTo = r.inCheckout(target)
	}
	if !info.Mode().IsRegular() || info.Size() > largest {
		return file, file.LinksTo != ""
	}
	content, err := os.ReadFile(name)
	file.Content = []byte(strings.ReplaceAll(string(content), r.Top+"/", CheckoutMark+"/"))
	return file, err == nil
}

// inCheckout returns a path from the checkout's root, or "" for one that is not among its files.
func (r *Repo) inCheckout(name string) string {
	relative, err := filepath.Rel(r.Top, name)
	relative = filepath.ToSlash(relative)
	if err != nil || !filepath.IsLocal(relative) || slices.Contains(strings.Split(relative, "/"), ".git") {
		return ""
	}
	return relative
}

// Runs reports whether a file of the checkout is one of the hooks, or lies beside them.
func (h Hooks) Runs(file string) bool {
	return h.Dir != "" && strings.HasPrefix(file, h.Dir+"/") ||
		slices.ContainsFunc(h.Files, func(f HookFile) bool { return f.LinksTo == file })
}

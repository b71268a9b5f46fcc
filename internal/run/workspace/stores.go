package workspace

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack"
)

// Stores is where the tools of one job keep their packages and what they build.
type Stores struct {
	// Writable holds the job's own folders, and Readable those of Sluice that they show.
	Writable, Readable []string

	views []sandbox.View
	env   []string
}

// StoreRequest says what a job's stores are to show.
type StoreRequest struct {
	Commit git.ID
	// Dir is the project's folder on disk.
	Dir string
	// Commands are the shell lines that the job is to run.
	Commands []string
	// Shared holds what the user has made writable. A store in there is used as it is.
	Shared []string
	// Policy keeps what the job may not read out of its views.
	Policy sandbox.Policy
}

// toolCache is what a pool finds out once about the machine's tools and the repository's use of them.
type toolCache struct {
	prepared, listed, warmed sync.Once
	stores                   []sandbox.Store
	fileNames                []string
}

// Stores makes the views of the user's package stores ready for the next program. In a clean room, nothing
// that an earlier job did to them is left, but for what was kept.
func (w *Workspace) Stores(request StoreRequest) (Stores, error) {
	outer := os.Getenv(sandbox.CacheVariable)
	if outer != "" {
		return Stores{Writable: filepath.SplitList(outer)}, nil
	}
	tools, cache := &w.pool.tools, sandbox.Real(cacheDir(string(w.pool.kind)))
	tools.prepared.Do(func() {
		isInstalled := func(program string) bool { return proc.Find(program) != "" }
		tools.stores = sandbox.CompleteStores(stack.Stores(isInstalled))
		sandbox.PrepareBuildCache(cache)
	})
	uses := func(names []string) bool { return w.HasFile(request.Commit, request.Dir, names) }
	goCache := os.Getenv("GOCACHE")
	if goCache != "" && request.Policy.CanRead(sandbox.Real(goCache)) && uses([]string{"go.mod"}) {
		tools.warmed.Do(func() { sandbox.WarmGoCache(cache) })
	}
	stores := Stores{
		Writable: []string{cache},
		Readable: []string{w.baseLayer(), w.setupLayer()},
		env:      sandbox.BuildCacheEnv(cache, request.Shared),
	}
	for _, store := range tools.stores {
		if store.User != "" && sandbox.WithinAny(store.User, request.Shared) {
			continue
		}
		// A view takes time in step with the store's size.
		if store.Manifests != nil && isFolder(store.User) && !uses(store.Manifests) {
			store.User = ""
		}
		view := w.viewOf(store.For(request.Commands), request.Policy)
		if err := view.Restore(); err != nil {
			return Stores{}, err
		}
		stores.views = append(stores.views, view)
		stores.Writable = append(stores.Writable, view.Dir)
	}
	writable := strings.Join(stores.Writable, string(os.PathListSeparator))
	stores.env = append(stores.env, sandbox.CacheVariable+"="+writable)
	return stores, nil
}

func (w *Workspace) viewOf(store sandbox.Store, policy sandbox.Policy) sandbox.View {
	return sandbox.View{
		Store: store, Dir: filepath.Join(w.Private("stores"), store.Name), Policy: policy,
		Layers:         []string{filepath.Join(w.baseLayer(), store.Name), filepath.Join(w.setupLayer(), store.Name)},
		KeepsAdditions: w.pool.kind == ForAgents,
	}
}

// HasFile reports whether the repository has a file with one of some names, in which * stands for any text.
// Beyond the project's own folder, dir, it goes by the first commit that the pool was asked about.
func (w *Workspace) HasFile(commit git.ID, dir string, names []string) bool {
	isNamed := func(name string) bool { return sandbox.Named(names, name) }
	entries, _ := os.ReadDir(dir) // a job may have removed it
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return isNamed(entry.Name()) }) {
		return true
	}
	tools := &w.pool.tools
	tools.listed.Do(func() { tools.fileNames = fileNames(w.pool.repo, commit) })
	return slices.ContainsFunc(tools.fileNames, isNamed)
}

func fileNames(repo *git.Repo, commit git.ID) []string {
	tree, _ := repo.TreeOf(commit) // it has just been checked out
	files, _ := repo.Diff("", tree)
	var names []string
	for _, file := range files {
		names = append(names, path.Base(file.Path))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Redirect adds to an environment what makes tools use the stores.
func (s Stores) Redirect(env []string) []string {
	env = append(env, s.env...)
	for _, view := range s.views {
		env = view.Redirect(env, view.Dir)
	}
	return env
}

// baseLayer holds what commands downloaded on a change's base, for all workspaces of the repository.
func (w *Workspace) baseLayer() string {
	return filepath.Join(w.pool.downloads, filepath.Base(w.pool.dir))
}

// setupLayer holds what the setup command downloaded on any other commit, for as long as its work is installed.
func (w *Workspace) setupLayer() string { return w.Private("downloads") }

// KeepForAll lets every later job of the repository have what the last program downloaded.
func (w *Workspace) KeepForAll(stores Stores) error { return stores.keep(w.baseLayer()) }

// KeepInstalled lets this workspace have what the setup command downloaded, until Uninstall.
func (w *Workspace) KeepInstalled(stores Stores) error { return stores.keep(w.setupLayer()) }

func (s Stores) keep(layer string) error {
	for _, view := range s.views {
		if err := view.Keep(filepath.Join(layer, view.Name)); err != nil {
			return fmt.Errorf("keep downloads: %w", err)
		}
	}
	return nil
}

package sandbox

import (
	"os"
	"path/filepath"
	"strings"
)

// CacheVariable lists, for a Sluice that runs inside a job, the stores and caches to go on using.
const CacheVariable = "SLUICE_CACHE"

// buildCacheVariables name folders of compiled code, which are too large for a view.
var buildCacheVariables = []string{
	"GOCACHE", "GOLANGCI_LINT_CACHE", "CCACHE_DIR", "SCCACHE_DIR", "NPM_CONFIG_STORE_DIR",
}

// bigDownloads are folders of the user's cache that tests read and that are too large to fetch again.
var bigDownloads = []string{"ms-playwright", "Cypress", "puppeteer", "selenium", "huggingface", "torch"}

// PrepareBuildCache creates a cache folder of Sluice's own, and lets it show what is slow to make again.
// A tool will say so if it misses its cache, so there is no error.
func PrepareBuildCache(dir string) {
	_ = os.MkdirAll(dir, 0o700)
	users, err := os.UserCacheDir()
	if err != nil {
		return
	}
	for _, name := range bigDownloads {
		if exists(filepath.Join(users, name)) {
			_ = link(filepath.Join(users, name), filepath.Join(dir, name))
		}
	}
}

// BuildCacheEnv points tools at a cache folder of Sluice's own, but for those whose cache the user has made
// writable.
func BuildCacheEnv(dir string, writable []string) []string {
	// Unless it can write to its home, which holds the user's programs too, pnpm puts its store in the project.
	env := []string{"XDG_CACHE_HOME=" + dir, "PNPM_HOME=" + filepath.Join(dir, "pnpm")}
	for _, name := range buildCacheVariables {
		users := os.Getenv(name)
		// On macOS, Go's tools pay no heed to XDG_CACHE_HOME.
		isMoved := filepath.IsAbs(users) || strings.HasPrefix(name, "GO")
		if isMoved && !WithinAny(Real(users), writable) {
			env = append(env, name+"="+buildCacheOf(dir, name))
		}
	}
	return env
}

func buildCacheOf(dir, variable string) string {
	if variable == "GOCACHE" {
		return filepath.Join(dir, "go-build")
	}
	return filepath.Join(dir, strings.ToLower(variable))
}

// WarmGoCache links what a GOCACHE in the environment holds into Sluice's own, which jobs may be using.
// Whoever names a cache has warmed it for a reason. A failure only makes builds slower.
func WarmGoCache(dir string) {
	users, own := os.Getenv("GOCACHE"), buildCacheOf(dir, "GOCACHE")
	if !filepath.IsAbs(users) || os.MkdirAll(own, 0o700) != nil {
		return
	}
	cache, err := os.OpenRoot(dir) // a job may have left links that lead out
	if err != nil {
		return
	}
	defer cache.Close()
	for _, shard := range list(users) {
		name := filepath.Join(filepath.Base(own), shard.Name())
		if !shard.IsDir() || len(shard.Name()) != 2 || cache.MkdirAll(name, 0o755) != nil {
			continue
		}
		if folder, err := cache.OpenRoot(name); err == nil {
			linkEntries(filepath.Join(users, shard.Name()), folder)
			_ = folder.Close()
		}
	}
}

// linkEntries gives a folder links to the files of another, and removes those to files that are gone.
func linkEntries(from string, to *os.Root) {
	missing := map[string]bool{}
	for _, entry := range list(from) {
		missing[entry.Name()] = entry.Type().IsRegular()
	}
	for _, entry := range list(to.Name()) {
		if entry.Type() == os.ModeSymlink && !missing[entry.Name()] {
			_ = to.Remove(entry.Name())
		}
		delete(missing, entry.Name())
	}
	for name, isFile := range missing {
		if isFile {
			_ = to.Symlink(filepath.Join(from, name), name)
		}
	}
}

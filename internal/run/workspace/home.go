package workspace

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/base/sandbox"
)

// HomeVariable names the environment variable that moves all pools elsewhere.
const HomeVariable = "SLUICE_WORKSPACES"

// originFile, in a workspace's slot, names its repository and is as old as its last use.
const originFile = proc.OriginFile

// Home returns the folder that holds every repository's workspaces. It is a real path, as
// runners print those and they must be recognised to be stripped from test names.
func Home() string {
	if dir := chosenHome(); dir != "" {
		return dir
	}
	return defaultHome()
}

// chosenHome returns the folder that the user named, or "".
func chosenHome() string {
	if dir := os.Getenv(HomeVariable); dir != "" {
		return realPath(dir)
	}
	return ""
}

// defaultHome has no dot folder in its path, since many tools refuse or pass over what lies below one.
func defaultHome() string {
	cache := userCache()
	if !isBelowDot(cache) {
		return cache
	}
	home := sandbox.Real("~")
	if filepath.IsAbs(home) && !isBelowDot(home) && sandbox.UserMayWrite(home) {
		return realPath(filepath.Join(home, "sluice-workspaces"))
	}
	if !isBelowDot(tempHome()) {
		return tempHome()
	}
	return cache
}

func isBelowDot(dir string) bool { return strings.Contains(filepath.ToSlash(dir), "/.") }

// userCache holds the caches, unless the user chose a home. Earlier versions kept the workspaces there too.
func userCache() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return tempHome()
	}
	return realPath(filepath.Join(cache, "sluice"))
}

// homes returns the folders that may hold workspaces, the present one first.
func homes() []string { return slices.Compact([]string{Home(), cacheHome()}) }

// cacheHome returns the folder that the caches lie in.
func cacheHome() string {
	home := chosenHome()
	if home == "" || home == defaultHome() {
		return userCache()
	}
	return home
}

func tempHome() string {
	return realPath(filepath.Join(os.TempDir(), fmt.Sprintf("sluice-%d", os.Getuid())))
}

func realPath(dir string) string {
	dir, _ = filepath.Abs(dir) // fails only without a working folder, and then nothing works
	return sandbox.Real(dir)
}

func poolDir(repo *git.Repo) string { return filepath.Join(Home(), poolName(repo.CommonDir)) }

func poolName(commonDir string) string {
	sum := sha256.Sum256([]byte(commonDir))
	return fmt.Sprintf("%x", sum[:5])
}

// Caches of all repositories, beside the build cache that each kind of workspace has.
const (
	downloadsCache = "downloads"
	sessionsCache  = "sessions"
)

// cachesInChosenHome holds the caches in a folder that the user chose, where "caches" may be theirs.
const cachesInChosenHome = "sluice-build-caches"

func cacheDir(name string) string {
	home := cacheHome()
	if home != userCache() {
		return filepath.Join(home, cachesInChosenHome, name)
	}
	return filepath.Join(home, "caches", name)
}

// slotLock lies beside the slot, so that the slot can be removed while it is held.
func slotLock(slot string) *flock.Flock { return flock.New(slot + ".lock") }

// ReleaseDir returns where a project's release is checked out.
func ReleaseDir(repo *git.Repo, project string) string {
	return filepath.Join(poolDir(repo), fmt.Sprintf("release.%x", sha256.Sum256([]byte(project)))[:len("release.")+8])
}

package workspace

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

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
	if dir := os.Getenv(HomeVariable); dir != "" {
		return realPath(dir)
	}
	return defaultHome()
}

func defaultHome() string {
	if cache, err := os.UserCacheDir(); err == nil {
		return realPath(filepath.Join(cache, "sluice"))
	}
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
	home := Home()
	if home != defaultHome() {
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

package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"sluice/internal/base/proc"
)

const mirroredHeads = "refs/remotes/origin/"

// Mirror is a local copy of another repository's tags and branches. It has no files checked out,
// and never drops a commit that it once had.
type Mirror struct{ *Repo }

// OpenMirror opens the mirror in a folder, which it starts if need be.
func OpenMirror(ctx context.Context, dir string) (Mirror, error) {
	if _, err := os.Stat(filepath.Join(dir, ".git", "objects")); err != nil {
		argv := []string{"git", "init", "--quiet", "--template=", "--", dir}
		cmd := proc.Cmd{Argv: argv, Env: Environ(), Finish: true}
		if _, err := output(ctx, "init", cmd); err != nil {
			return Mirror{}, err
		}
	}
	repo, err := Open(ctx, dir)
	return Mirror{repo}, err
}

// Fetch brings the mirror up to date. The address is not stored, as it may hold a password.
func (m Mirror) Fetch(ctx context.Context, address string) error {
	cmd := m.command("-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.logAllRefUpdates=false",
		"fetch", "--quiet", "--prune", "--no-write-fetch-head", "--no-recurse-submodules", "--", address,
		"+refs/tags/*:refs/tags/*", "+"+Heads+"*:"+mirroredHeads+"*")
	if os.Getenv("GIT_ALLOW_PROTOCOL") == "" {
		cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=file:git:http:https:ssh")
	}
	_, err := output(ctx, "fetch", cmd)
	return err
}

// Find returns the commit that a tag, a branch or a commit id names, or "". A whole id comes
// first, so that no tag can pose as one.
func (m Mirror) Find(version string) (ID, error) {
	names := []string{"refs/tags/" + version, mirroredHeads + version}
	if regexp.MustCompile(`^[0-9a-f]{7,64}$`).MatchString(version) {
		if names = append(names, version); len(version) >= 40 {
			names = names[2:]
		}
	}
	for _, name := range names {
		id, _, err := m.read(name + "^{commit}")
		if !errors.Is(err, os.ErrNotExist) {
			return id, err
		}
	}
	return "", nil
}

// Signed reports whether git trusts the signature on a commit, or on the tag that names it.
func (m Mirror) Signed(ctx context.Context, tag string, commit ID) bool {
	if _, err := m.Run(ctx, "verify-tag", "refs/tags/"+tag); err == nil {
		return true
	}
	_, err := m.Run(ctx, "verify-commit", string(commit))
	return err == nil
}

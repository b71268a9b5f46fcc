package specops

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/pack"
)

// open returns the files of a pack's version, and the commit that it names now.
func (s *session) open(ctx context.Context, e Entry) (document.Source, git.ID, error) {
	signed, err := needsSignature(s.files)
	if err != nil {
		return nil, "", err
	}
	if e.Repo == "" {
		if signed {
			return nil, "", finding.New("pack_unsigned",
				"only signed packs are allowed, and a folder has no signature", "use --pack-repo").At(configFile, 0)
		}
		files, err := openFolder(filepath.Join(s.locate(e.PackRoot), e.PackID))
		return files, "", err
	}
	mirror, commit, err := s.find(ctx, e)
	if err != nil {
		return nil, "", err
	}
	if signed && !mirror.Signed(ctx, e.Version, commit) {
		return nil, "", finding.New("pack_unsigned",
			fmt.Sprintf("only signed packs are allowed, and git trusts no signature on %s %s", e.Name(), e.Version),
			"have the tag or its commit signed, and give git the signer's key").At(configFile, 0)
	}
	files, err := mirror.Files(commit, e.PackID)
	if err == nil && !files.Exists(pack.File) {
		err = noPack(mirror, commit, e)
	}
	return files, commit, err
}

func noPack(mirror git.Mirror, commit git.ID, e Entry) error {
	fix := "check the repository and the version"
	if all, err := mirror.Files(commit, ""); err == nil {
		names, _ := all.List("") // they only improve the hint
		var ids []string
		for _, name := range names {
			if id, isPack := strings.CutSuffix(name, "/"+pack.File); isPack {
				ids = append(ids, id)
			}
		}
		if len(ids) > 0 {
			fix = "give --pack one of: " + finding.Some(ids, 12)
		}
	}
	return finding.New("pack_not_found",
		fmt.Sprintf("%s has no %s at %s", withoutSecrets(e.Repo), path.Join(e.PackID, pack.File), e.Version), fix)
}

// openFolder refuses links, through which a pack could copy any file of this machine.
func openFolder(dir string) (document.Source, error) {
	folder := document.Folder(dir)
	if !folder.Exists(pack.File) {
		return nil, finding.New("pack_not_found", "there is no "+filepath.Join(dir, pack.File),
			"give --pack the pack's folder within --pack-root")
	}
	names, err := folder.List(".")
	for _, name := range names {
		if _, notLink := os.Readlink(filepath.Join(dir, name)); notLink == nil {
			return nil, finding.New("unsafe_path", filepath.Join(dir, name)+" is a link",
				"put what it points to in its place")
		}
	}
	return folder, err
}

// find resolves a version. It asks the repository once a command, to see whether a tag moved, and
// makes do with the cache where it cannot.
func (s *session) find(ctx context.Context, e Entry) (git.Mirror, git.ID, error) {
	address := s.locate(e.Repo)
	public := withoutSecrets(address)
	o, err := s.origin(ctx, address)
	if err != nil {
		return git.Mirror{}, "", err
	}
	commit, err := o.Find(e.Version)
	mirror := o.Mirror
	if err == nil && commit == "" && !o.current {
		mirror, commit = s.cachedByCsda(ctx, e)
	}
	switch {
	case err != nil:
	case commit == "" && o.current:
		err = finding.New("pack_version_not_found",
			fmt.Sprintf("%s has no tag, branch or commit %s", public, e.Version),
			"see its tags: git ls-remote --tags "+public)
	case commit == "" && o.trouble == "":
		err = finding.New("pack_not_cached",
			fmt.Sprintf("%s %s is not in the cache, and fetching is off", public, e.Version),
			"run this once without --offline or CSDA_OFFLINE")
	case commit == "":
		err = finding.New("pack_unreachable", fmt.Sprintf("cannot fetch %s: %s", public, o.trouble),
			"check the address, and that `git ls-remote "+public+"` works")
	case o.trouble != "":
		s.tell(finding.Warn("pack_from_cache",
			fmt.Sprintf("using the cache, as %s cannot be fetched: %s", public, o.trouble), ""))
		o.trouble = ""
	}
	return mirror, commit, err
}

// origin is a pack's repository in the cache.
type origin struct {
	git.Mirror
	current bool
	trouble string // why it could not be fetched
}

func (s *session) origin(ctx context.Context, address string) (*origin, error) {
	if o := s.origins[address]; o != nil {
		return o, nil
	}
	cache, err := filepath.Abs(s.CacheDir)
	if s.CacheDir == "" {
		cache, err = os.UserCacheDir()
		cache = filepath.Join(cache, "sluice", "packs")
	}
	if err == nil {
		err = os.MkdirAll(cache, 0o700)
	}
	if err != nil {
		return nil, finding.Usage("no_cache", "there is no folder to keep packs in: "+err.Error(),
			"name one with --cache-dir")
	}
	dir := filepath.Join(cache, fingerprint(withoutSecrets(address))+".mirror")
	release, err := hold(ctx, dir+".lock")
	if err != nil {
		return nil, fmt.Errorf("lock the cache of packs: %w", err)
	}
	defer release()
	o := &origin{}
	o.Mirror, err = git.OpenMirror(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("open the cached copy of the pack in %s: %w", dir, err)
	}
	s.origins[address] = o
	if !s.Offline {
		err := o.Fetch(ctx, address)
		o.current = err == nil
		if !o.current {
			o.trouble = finding.Line(scrub(err.Error(), address), 300)
		}
	}
	return o, ctx.Err()
}

// cachedByCsda looks for csda's clone of a version, so that its users can go on offline.
func (s *session) cachedByCsda(ctx context.Context, e Entry) (git.Mirror, git.ID) {
	cache := s.CacheDir
	if cache == "" {
		home, _ := os.UserHomeDir() // without one there is no clone to find
		cache = filepath.Join(home, ".cache", "csda", "packs")
	}
	dir := filepath.Join(cache, fingerprint(e.Repo), regexp.MustCompile(`[^\w.-]`).ReplaceAllString(e.Version, "_"))
	if !document.Folder(dir).Exists(".git") {
		return git.Mirror{}, ""
	}
	if s.origins[dir] == nil {
		repo, err := git.Open(ctx, dir)
		if err != nil {
			return git.Mirror{}, ""
		}
		s.origins[dir] = &origin{Mirror: git.Mirror{Repo: repo}}
	}
	commit, _ := s.origins[dir].Resolve("HEAD") // a broken clone is as good as none
	return s.origins[dir].Mirror, commit
}

// hold waits until no other process has a lock file, and takes it.
func hold(ctx context.Context, file string) (release func(), err error) {
	lock := flock.New(file)
	_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	return func() { _ = lock.Close() }, err
}

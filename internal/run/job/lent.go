package job

import (
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/sandbox"
	"sluice/internal/run/workspace"
)

// buildFolders hold what was built from the user's sources, however much that looks like a toolchain.
var buildFolders = []string{"build", "dist", "out", "output", "target", "install", "next"}

// mayUseUsers reports whether a path in the checkout holds tools or data, and none of the project's code or of
// what was built from it. A job may then use the user's where its workspace has none.
func (j *placedJob) mayUseUsers(mention sandbox.Mention) bool {
	path := mention.Path()
	if sandbox.WithinAny(path, workspace.Unreadable(j.repo)) {
		return true
	}
	if mention.Name == "." || j.tracks(mention) {
		return false
	}
	// The setup command must not install into the user's environment.
	_, isPackages := mention.Installation()
	if isPackages && j.settingUp {
		return false
	}
	home := sandbox.Real("~")
	isInHome := sandbox.Within(home, mention.Checkout) && sandbox.Within(path, home)
	isOpened := sandbox.WithinAny(path, sandbox.Locate(j.job.Sandbox.Readable...))
	return isInHome || isOpened || holdsTools(mention) && !j.liesInSources(mention)
}

// holdsTools goes by the folders on the way: an installation or a dot folder, but none that builds go to.
func holdsTools(mention sandbox.Mention) bool {
	installation, isPackages := mention.Installation()
	top, _, _ := strings.Cut(filepath.ToSlash(mention.Name), "/")
	if slices.Contains(buildFolders, strings.TrimLeft(top, "._")) {
		return isPackages
	}
	return installation != "" || top != "." && strings.HasPrefix(top, ".")
}

// liesInSources reports whether what looks like an installation is a folder of the project's with a bin and a lib.
func (j *placedJob) liesInSources(mention sandbox.Mention) bool {
	installation, _ := mention.Installation()
	name, err := filepath.Rel(mention.Checkout, installation)
	return err == nil && j.tracks(sandbox.Mention{Name: name})
}

// isProjectsOwn reports whether a path leads to the user's work, which no job runs.
func isProjectsOwn(path string, checkouts []string) bool {
	mentions := sandbox.Mentions(path, checkouts)
	return len(mentions) > 0 && !holdsTools(mentions[0])
}

// lentPackages returns the installations in the checkout that variables still lead to, for the job to read.
func (j *placedJob) lentPackages() []string {
	var lent []string
	for _, p := range j.pointers() {
		for _, mention := range p.mentions {
			installation, _ := mention.Installation()
			isAlwaysClosed := sandbox.WithinAny(installation, workspace.Unreadable(j.repo))
			if installation != "" && !isAlwaysClosed && holdsTools(mention) && !j.liesInSources(mention) {
				lent = append(lent, installation)
			}
		}
	}
	return lent
}

// tracks reports whether a path is in the job's commit.
func (j *placedJob) tracks(mention sandbox.Mention) bool {
	files, err := j.repo.Files(j.job.Commit, "")
	return err == nil && files.Exists(filepath.ToSlash(mention.Name))
}

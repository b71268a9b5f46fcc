package job

import (
	"os"
	"slices"

	"sluice/internal/base/sandbox"
	"sluice/internal/run/agent"
	"sluice/internal/run/workspace"
)

// basePolicy returns what any program of the job may read and write, but for its stores.
func (j *placedJob) basePolicy() *sandbox.Policy {
	private := j.privateFiles()
	policy := &sandbox.Policy{Unreadable: slices.Concat(private, workspace.Checkouts(j.repo))}
	// A home folder inside a checkout, as some CI systems have it, is still no part of that.
	policy.Readable = []string{sandbox.Real("~")}
	policy.CloseDevices()
	alwaysClosed := workspace.Unreadable(j.repo)
	policy.Unreadable = append(policy.Unreadable, alwaysClosed...)
	for _, path := range j.job.Sandbox.Readable {
		path = sandbox.Real(path)
		if !sandbox.WithinAny(path, alwaysClosed) {
			policy.Open(path)
		}
	}
	policy.Open(j.Readable()...)
	policy.Allow(j.Root, j.Temp)
	policy.Allow(j.shared()...)
	policy.Allow(j.builds...)
	for _, s := range j.services {
		policy.Allow(s.Dir)
	}
	if len(j.job.Hidden) == 0 {
		for _, dir := range j.repo.ObjectDirs() {
			policy.Open(sandbox.Real(dir))
		}
	}
	return policy
}

// privateFiles returns the stores of the user's credentials that the settings do not open.
func (j *placedJob) privateFiles() []string {
	if j.private != nil {
		return j.private
	}
	opened := sandbox.Locate(slices.Concat(j.job.Sandbox.Readable, j.job.Sandbox.Writable)...)
	// A variable that is handed on is of no use without the file that it names.
	opened = append(opened, sandbox.Locate(sandbox.PlacesNamedBy(j.job.Sandbox.PassEnv)...)...)
	isOpened := func(store string) bool { return slices.Contains(opened, store) }
	stores := slices.DeleteFunc(sandbox.Locate(sandbox.Credentials...), isOpened)
	private := slices.DeleteFunc(agent.Folders(), isOpened)
	for _, store := range stores {
		private = append(append(private, store), sandbox.LinkedFrom(store)...)
	}
	j.private = append([]string{}, private...)
	return j.private
}

// shared returns what the settings make writable. It leaves out the checkout, the git directory and other
// workspaces, and the credentials below a folder that they name.
func (j *placedJob) shared() []string {
	if j.writable != nil || len(j.job.Sandbox.Writable) == 0 {
		return j.writable
	}
	forbidden, private := workspace.Forbidden(j.repo), j.privateFiles()
	for _, dir := range j.job.Sandbox.Writable {
		dir = sandbox.Real(dir)
		if !sandbox.WithinAny(dir, forbidden) {
			_ = os.MkdirAll(dir, 0o755) // only what exists can be granted; it may be a file
		}
		isElsewhere := func(store string) bool { return !sandbox.Within(store, dir) }
		below := slices.DeleteFunc(slices.Clone(private), isElsewhere)
		j.writable = append(j.writable, sandbox.Except([]string{dir}, append(below, forbidden...))...)
	}
	return j.writable
}

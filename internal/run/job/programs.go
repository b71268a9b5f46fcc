package job

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"sluice/internal/base/proc"
	"sluice/internal/base/risk"
	"sluice/internal/base/sandbox"
	"sluice/internal/base/shell"
	"sluice/internal/run/workspace"
)

// openPrograms lets a job run Sluice, the programs on PATH and those that its commands name, although they may
// lie in the checkout.
func (j *placedJob) openPrograms(policy *sandbox.Policy, commands []string) {
	checkouts := workspace.Checkouts(j.repo)
	var projects []string
	for _, checkout := range checkouts {
		projects = append(projects, filepath.Join(checkout, j.job.Dir))
	}
	tops := slices.Concat(checkouts, projects, []string{sandbox.Real("~")})
	needed := append(policy.ProgramsOnPath(tops), j.lentPackages()...)
	if self, err := os.Executable(); err == nil {
		needed = append(needed, sandbox.Real(self))
	}
	record := sandbox.Real(filepath.Join(j.repo.CommonDir, "sluice"))
	for _, file := range programFiles(commands) {
		files := sandbox.ProgramFiles(file, tops)
		if sandbox.WithinAny(files, checkouts) && !sandbox.Within(files, record) {
			needed = append(needed, files)
		}
	}
	for _, file := range needed {
		if !j.isHidden(file, projects) {
			policy.Readable = append(policy.Readable, file)
		}
	}
}

// programFiles returns the programs and scripts that commands find by an absolute path, or on PATH.
func programFiles(commands []string) []string {
	var files []string
	for _, command := range commands {
		for _, program := range shell.Programs(command) {
			file := cmp.Or(proc.Find(program), program)
			info, err := os.Stat(file)
			if err == nil && info.Mode().IsRegular() && filepath.IsAbs(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// isHidden reports whether a real path is that of a hidden test in one of the project's folders.
func (j *placedJob) isHidden(file string, projects []string) bool {
	return slices.ContainsFunc(projects, func(project string) bool {
		name, err := filepath.Rel(project, file)
		return err == nil && filepath.IsLocal(name) && risk.Match(j.job.Hidden, filepath.ToSlash(name))
	})
}

package sandbox

import (
	"os"
	"path/filepath"
	"slices"
)

// ProgramsOnPath returns what must be opened for the programs on PATH to run, where the policy closes
// their folder. tops are folders that are never opened whole.
func (p Policy) ProgramsOnPath(tops []string) []string {
	var needed []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		dir = Real(dir)
		if !filepath.IsAbs(dir) || p.CanRead(dir) {
			continue
		}
		parent := filepath.Dir(dir)
		if isInstallation(parent) && !slices.Contains(tops, parent) {
			needed = append(needed, parent)
			continue
		}
		entries, _ := os.ReadDir(dir) // PATH often names folders that are not there
		for _, entry := range entries {
			file := filepath.Join(dir, entry.Name())
			if isProgram(file) {
				needed = append(needed, Real(file))
			}
		}
	}
	return needed
}

// ProgramFiles returns what a program needs to be read: its file, or the installation that this lies in.
func ProgramFiles(program string, tops []string) string {
	// The interpreter of a virtual environment is a link, and finds its packages beside the link.
	for _, file := range []string{filepath.Join(Real(filepath.Dir(program)), filepath.Base(program)), Real(program)} {
		for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if slices.Contains(tops, dir) {
				break
			}
			if isEnvironment(dir) {
				return dir
			}
		}
	}
	return Real(program)
}

// isEnvironment reports whether a folder holds nothing but installed packages.
func isEnvironment(dir string) bool {
	return filepath.Base(dir) == "node_modules" ||
		exists(filepath.Join(dir, "pyvenv.cfg")) || exists(filepath.Join(dir, "conda-meta"))
}

// isInstallation reports whether a folder is an environment, or laid out like an unpacked toolchain.
func isInstallation(dir string) bool {
	return isEnvironment(dir) || exists(filepath.Join(dir, "bin")) && exists(filepath.Join(dir, "lib"))
}

func isProgram(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

package job

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/proc"
	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack"
)

const listSeparator = string(os.PathListSeparator)

// searchPaths name lists of folders in which programs and packages are looked up.
var searchPaths = []string{"PATH", "NODE_PATH", "PYTHONPATH", "RUBYLIB", "PERL5LIB"}

// fixedVariables say where the user is, and not where the project's code is.
var fixedVariables = []string{"HOME", "PWD", "OLDPWD", "_", "SLUICE_*", "GIT_*", "XDG_*"}

// pointer is a variable of the user's that leads into a checkout.
type pointer struct {
	name, value string
	mentions    []sandbox.Mention
	// links are the entries of its folders that lead there.
	links map[string]sandbox.Mention
}

// findPointers returns the variables that would have a job run the user's files in place of its own.
func findPointers(checkouts []string) []pointer {
	var pointers []pointer
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if sandbox.Named(fixedVariables, name) {
			continue
		}
		found := pointer{name: name, value: value, mentions: sandbox.Mentions(value, checkouts)}
		if slices.Contains(searchPaths, name) {
			found.links = linksOnPath(value, checkouts)
		}
		if len(found.mentions)+len(found.links) > 0 {
			pointers = append(pointers, found)
		}
	}
	return pointers
}

func linksOnPath(path string, checkouts []string) map[string]sandbox.Mention {
	links := map[string]sandbox.Mention{}
	for _, dir := range slices.Backward(filepath.SplitList(path)) {
		// These are large, and mostly repeat /usr/bin.
		isSystems := sandbox.WithinAny(dir, []string{"/bin", "/sbin", "/usr/sbin"})
		if isSystems || !filepath.IsAbs(dir) || isProjectsOwn(dir, checkouts) {
			continue
		}
		maps.Copy(links, sandbox.LinksInto(dir, checkouts))
	}
	return links
}

// relocate makes what leads into the user's checkout lead into the workspace. A call that only reads is left
// alone, or a change could bring the program that reviews it.
func (j *placedJob) relocate(program *proc.Program) error {
	if j.job.Call != nil && j.job.Call.Parent == "" && !j.settingUp {
		return nil
	}
	for _, p := range j.pointers() {
		if sandbox.Lookup(program.Env, p.name) != p.value {
			continue // it is withheld, or Sluice has set it
		}
		value := j.relocated(p)
		links, err := j.relink(p)
		if err != nil {
			return fmt.Errorf("point %s at the workspace: %w", p.name, err)
		}
		if links != "" {
			value = links + listSeparator + value
		}
		program.Env = append(program.Env, p.name+"="+value)
	}
	return errors.Join(j.relocateBuilds(program), j.relocateInstalls(program))
}

func (j *placedJob) relocateBuilds(program *proc.Program) error {
	j.builds = nil
	for _, variable := range stack.SharedBuildVariables() {
		// One that led into the checkout now leads into the workspace, where tests may look for it.
		if sandbox.Within(sandbox.Lookup(program.Env, variable), j.Root) {
			continue
		}
		dir, err := j.BuildDir(variable)
		if err != nil {
			return fmt.Errorf("make a folder for %s: %w", variable, err)
		}
		j.builds = append(j.builds, dir)
		program.Env = append(program.Env, variable+"="+dir)
	}
	return nil
}

func (j *placedJob) relocated(p pointer) string {
	value := p.value
	for _, mention := range slices.Backward(p.mentions) {
		own := filepath.Join(j.Root, mention.Name)
		users := value[mention.Start:mention.End]
		switch {
		case !j.mayUseUsers(mention):
		case slices.Contains(searchPaths, p.name):
			own += listSeparator + users
		case !exists(own):
			continue
		}
		if os.IsPathSeparator(users[len(users)-1]) {
			own += string(filepath.Separator)
		}
		value = value[:mention.Start] + own + value[mention.End:]
	}
	return value
}

// relink returns a folder that stands in for the links to the project's files, or "" if there are none.
func (j *placedJob) relink(p pointer) (string, error) {
	temp, err := os.OpenRoot(j.Temp) // the setup command may have left links that lead out
	if err != nil {
		return "", err
	}
	defer temp.Close()
	dir := ""
	for name, target := range p.links {
		if j.mayUseUsers(target) {
			continue
		}
		dir = filepath.Join(j.Temp, "sluice-links", p.name)
		link := filepath.Join("sluice-links", p.name, name)
		if err := temp.MkdirAll(filepath.Dir(link), 0o700); err != nil {
			return "", err
		}
		err := temp.Symlink(filepath.Join(j.Root, target.Name), link)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	return dir, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

package job

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"sluice/internal/base/git"
	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack"
)

// sessionVariables differ from one terminal to the next, and say nothing about how a command comes out.
var sessionVariables = strings.Fields(`_ PWD OLDPWD SHLVL COLUMNS LINES TERM TERM_* COLORTERM TMUX TMUX_* STY WINDOW
	WINDOWID SSH_* GPG_TTY XDG_SESSION_* XDG_VTNR DBUS_* ITERM_* KITTY_* WEZTERM_* ALACRITTY_* KONSOLE_*
	GNOME_TERMINAL_* WT_* VSCODE_* ZELLIJ* STARSHIP_* ATUIN_* DIRENV_* INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID
	SECURITYSESSIONID GIT_EXEC_PATH SLUICE_*`)

// besidePrograms are globs, from a folder on PATH, of what its programs load or pass on to: installed libraries,
// the system's list of packages, and what a version manager's shims choose from.
var besidePrograms = []string{
	"../lib/*/{site,dist}-packages", "../lib/node_modules", "../version", "../versions/*/bin",
	"../versions/*/lib/*/site-packages", "../installs/*", "../opt", "../../var/lib/dpkg/status", "../../var/lib/rpm/*",
	"../../var/lib/pacman/local", "../../lib/apk/db/installed",
}

var versionFiles = []string{"~/.tool-versions", "$XDG_CONFIG_HOME/mise/config.toml"}

// toolchain tells when the machine's tools have changed.
type toolchain struct {
	mu     sync.Mutex
	digest string
	taken  time.Time
}

// current looks again now and then, since a run may outlast an upgrade.
func (t *toolchain) current(checkouts []string) string {
	const holdsFor = 2 * time.Second
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.taken) > holdsFor {
		t.digest = toolchainDigest(checkouts)
		t.taken = time.Now()
	}
	return t.digest
}

func toolchainDigest(checkouts []string) string {
	sum := sha256.New()
	seen := map[string]bool{}
	dirs := filepath.SplitList(os.Getenv("PATH"))
	// A variable such as CC or JAVA_HOME may name a program or a toolchain that is not on PATH.
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		name, path, _ := strings.Cut(entry, "=")
		if filepath.IsAbs(path) && !sandbox.Named(sessionVariables, name) && !isProjectsOwn(path, checkouts) {
			stampProgram(sum, path)
			dirs = append(dirs, filepath.Join(path, "bin"))
		}
	}
	for _, dir := range dirs {
		dir = sandbox.Real(dir)
		if seen[dir] || !filepath.IsAbs(dir) || !exists(dir) || isProjectsOwn(dir, checkouts) {
			continue
		}
		seen[dir] = true
		stampPrograms(sum, dir)
		stamp(sum, sandbox.Glob(dir, besidePrograms...)...)
	}
	for _, pattern := range slices.Concat(versionFiles, stack.ToolchainFiles()) {
		stamp(sum, sandbox.Glob("", pattern)...)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func stampPrograms(sum io.Writer, dir string) {
	entries, _ := os.ReadDir(dir) // what cannot be listed is not seen to change
	for _, entry := range entries {
		stampProgram(sum, filepath.Join(dir, entry.Name()))
	}
}

func stampProgram(sum io.Writer, file string) {
	info, err := os.Stat(file)
	if err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || filepath.Ext(file) == ".exe") {
		fmt.Fprintln(sum, file, info.Size(), sandbox.LastEdit(info).UnixNano())
	}
}

func stamp(sum io.Writer, files ...string) {
	for _, file := range files {
		info, err := os.Stat(file)
		if err == nil {
			fmt.Fprintln(sum, file, info.Size(), info.ModTime().UnixNano())
		}
	}
}

// surroundings returns a digest of what a command meets beside its commit: the tools, the variables, the sandbox
// and the copied files.
func (l *Local) surroundings(site Site, line string, copies copies) string {
	sum := sha256.New()
	mechanism, _ := Confinement(site.Sandbox)
	fmt.Fprintln(sum, l.toolchain.current(l.checkouts()), copies.digest, mechanism)
	fmt.Fprintln(sum, site.Sandbox.Readable, site.Sandbox.Writable)
	passed, withheld := sandbox.WithoutSecrets(git.Environ(), func(name string) bool {
		return sandbox.Named(site.Sandbox.PassEnv, name)
	})
	values := map[string]string{}
	for _, entry := range slices.Concat(passed, withheld) {
		name, value, _ := strings.Cut(entry, "=")
		if !sandbox.Named(sessionVariables, name) {
			values[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(sum, "%q=%q\n", name, values[name])
	}
	stamp(sum, programFiles([]string{line})...)
	return fmt.Sprintf("-%x", sum.Sum(nil)[:8])
}

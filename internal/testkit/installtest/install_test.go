package installtest

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sluice/internal/testkit/agenttest"
	_ "sluice/internal/ui/cli" // so that Go's cache of test results sees changes to the program
)

const (
	goreleaserVariable = "SLUICE_TEST_GORELEASER"
	version            = "0.9.1"
)

// machine has Go, git and a few basic tools, and no Sluice.
type machine struct {
	t   *testing.T
	env []string
	// source is a repository with the checkout's files as they are, tagged with the version.
	source, goreleaser string
}

func newMachine(t *testing.T) machine {
	t.Helper()
	goreleaser := os.Getenv(goreleaserVariable)
	if goreleaser == "" {
		t.Skipf("builds Sluice anew, and needs GoReleaser: set %s to that program, as .ci/run does", goreleaserVariable)
	}
	m := machine{t, agenttest.Environ(t, "cp", "grep", "mkdir", "tar", "gzip", "bash"), t.TempDir(), goreleaser}
	m.run(m.source, "git", "config", "--global", "user.name", "Test")
	m.run(m.source, "git", "config", "--global", "user.email", "test@example.com")
	checkout := filepath.Join("..", "..", "..")
	for name := range strings.SplitSeq(m.run(checkout, "git", "-c", "safe.directory=*", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if content, err := os.ReadFile(filepath.Join(checkout, name)); err == nil { // or it was deleted
			m.write(filepath.Join(m.source, name), content)
		}
	}
	m.commit(m.source)
	m.run(m.source, "git", "tag", "v"+version)
	return m
}

func (m machine) write(file string, content []byte) {
	m.t.Helper()
	m.check(os.MkdirAll(filepath.Dir(file), 0o755))
	m.check(os.WriteFile(file, content, 0o644))
}

func (m machine) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) run(dir, program string, args ...string) string {
	m.t.Helper()
	cmd := exec.CommandContext(m.t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, m.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func (m machine) commit(dir string) {
	m.t.Helper()
	m.run(dir, "git", "init", "-qb", "main")
	m.run(dir, "git", "add", ".")
	m.run(dir, "git", "commit", "-qm", "Start")
}

func (m machine) clone() string {
	m.t.Helper()
	dir := m.t.TempDir()
	m.run(dir, "git", "clone", "-q", "file://"+m.source, ".")
	return dir
}

func (m machine) want(text, pattern string) {
	m.t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		m.t.Errorf("want %q in:\n%s", pattern, text)
	}
}

// deliver removes the sources, and takes a requirement of the example to main. No model runs: the
// example's script is the agent.
func (m machine) deliver(sluice, clone string) {
	m.t.Helper()
	dir := m.t.TempDir()
	m.check(os.CopyFS(dir, os.DirFS(filepath.Join(clone, "examples"))))
	m.check(os.RemoveAll(clone))
	m.check(os.RemoveAll(m.source))
	project := filepath.Join(dir, "tab")
	m.commit(project)

	m.run(project, sluice, "init", "--agent", "sh '"+filepath.Join(dir, "agent", "agent.sh")+"' {prompt_file}")
	m.run(project, sluice, "run", "REQ-002")
	m.want(m.run(project, sluice, "land"), "Landed on main: REQ-002")

	m.want(m.run(project, "git", "ls-tree", "-r", "--name-only", "main"), `(?s)\.claude/skills/sluice-run/SKILL.md.*\.sluice/proofs/REQ-002.json.*split_test.go`)
	m.run(project, sluice, "upgrade", "--check")
}

func TestInstallFromAnArchive(t *testing.T) {
	m := newMachine(t)
	clone, unpacked := m.clone(), t.TempDir()
	m.run(clone, m.goreleaser, "check")
	// GoReleaser has no flag that limits archives to one target.
	settings, err := os.ReadFile(filepath.Join(clone, ".goreleaser.yaml"))
	m.check(err)
	here := filepath.Join(t.TempDir(), "goreleaser.yaml")
	m.write(here, regexp.MustCompile(`goos: \[.*\]\n( +)goarch: \[.*\]`).ReplaceAll(settings, []byte("goos: ["+runtime.GOOS+"]\n${1}goarch: ["+runtime.GOARCH+"]")))
	m.run(clone, m.goreleaser, "release", "--config", here)
	m.run(unpacked, "tar", "-xzf", filepath.Join(clone, "dist", "sluice_"+version+"_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))

	for name, pattern := range map[string]string{
		"LICENSE": "^MIT License", "CHANGELOG.md": "^# Changelog", "docs/install.md": "^# Install", "man/sluice.1": `(?s)^\.TH SLUICE 1.*sluice board claim.*\\-\\-scope`,
		"completions/_sluice": "^#compdef sluice", "completions/sluice.fish": "complete -c sluice", "completions/sluice.ps1": "Register-ArgumentCompleter",
	} {
		content, err := os.ReadFile(filepath.Join(unpacked, name))
		m.check(err)
		m.want(string(content), pattern)
	}
	m.want(m.run(unpacked, "bash", "-c", ". completions/sluice.bash && complete -p sluice"), "__start_sluice")
	sluice := filepath.Join(unpacked, "sluice")
	if runtime.GOOS == "linux" {
		program, err := elf.Open(sluice)
		m.check(err)
		defer program.Close()
		if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
			t.Error("the program is not static")
		}
	}
	m.want(m.run(unpacked, sluice, "--version"), `^sluice version v`+version+`\n$`)
	m.want(m.run(unpacked, sluice+"-fleet", "--version"), `^sluice-fleet version v`+version+`\n$`)
	m.deliver(sluice, clone)
}

func TestInstallFromAClone(t *testing.T) {
	m := newMachine(t)
	clone, bin := m.clone(), t.TempDir()
	// The flags are the archive's, so that both tests share what Go has compiled.
	m.env = append(m.env, "GOBIN="+bin, "CGO_ENABLED=0", "GOFLAGS=-trimpath")
	sluice := filepath.Join(bin, "sluice")
	m.run(clone, "go", "install", "./cmd/sluice")
	m.want(m.run(bin, sluice, "--version"), `^sluice version v`+version+`\n$`)

	m.run(clone, "git", "commit", "--allow-empty", "-qm", "After the release")
	m.run(clone, "go", "install", "./cmd/sluice")
	m.want(m.run(bin, sluice, "--version"), `^sluice version v0\.9\.2-0\.\d{14}-`+m.run(clone, "git", "rev-parse", "HEAD")[:12]+`\n$`)
	m.deliver(sluice, clone)
}

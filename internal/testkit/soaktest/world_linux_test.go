package soaktest

import (
	"embed"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sluice/internal/ui/cli"
)

//go:embed testdata/*.sh
var scripts embed.FS

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sluice": func() {
		code := cli.Main()
		notePeakMemory()
		os.Exit(code)
	}})
}

// world is a project with a home, programs and logs of its own.
type world struct {
	t testing.TB
	// dir holds what the test keeps. repo, workspaces and temp are where Sluice writes.
	dir, repo, workspaces, temp string
	// starts counts the Sluice processes so far.
	starts int
	// env is added to the environment of what it starts.
	env []string
}

// newWorld commits a project with some requirements, for one of the scripted agents.
func newWorld(t testing.TB, agent string, requirements int, options ...func(*world)) *world {
	t.Helper()
	dir := t.TempDir()
	w := &world{t: t, dir: dir, repo: filepath.Join(dir, "repo"), workspaces: filepath.Join(dir, "workspaces"), temp: filepath.Join(dir, "tmp")}
	for _, option := range options {
		option(w)
	}
	t.Cleanup(func() { killAll(w.processes) })
	for _, folder := range []string{filepath.Join(dir, "bin"), w.temp} {
		w.check(os.MkdirAll(folder, 0o755))
	}
	w.provide("sluice", "sh", "git", "grep", "sleep")
	w.write(dir, map[string]string{
		"home/.gitconfig": "[user]\nname = Tester\nemail = tester@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n",
		"log/calls":       "", "agent.sh": w.script(agent),
	})
	files := requirementFiles(1, requirements)
	maps.Copy(files, map[string]string{
		"spec.md": "# Shelf\n" + files["spec.md"], "run-tests.sh": w.script("run-tests.sh"), "src/shelf.txt": "shelf\n", "tests/shelf.txt": "shelf\n",
		matrixFile: "| Requirement | Scenario ID | Feature file | Technical artifact | Test artifact | Status |\n|---|---|---|---|---|---|\n" + files[matrixFile],
		"sluice.toml": `version = 1
agent.command = 'sh "$SOAK_WORLD/agent.sh" {prompt_file}'
sandbox.writable = ["~/../log", "~/../disk/ballast"]
test = {run = "sh run-tests.sh {report}", report = "junit", paths = ["tests/**"]}
`,
	})
	w.write(w.repo, files)
	w.commit()
	return w
}

const matrixFile = "docs/specs/traceability.md"

// requirementFiles returns the features of some requirements, and their part of spec.md and of the matrix.
func requirementFiles(first, last int) map[string]string {
	files := map[string]string{}
	var text, rows strings.Builder
	for n := first; n <= last; n++ {
		tag, feature := "", fmt.Sprintf("features/part%d.feature", n)
		if n == 4 {
			tag = "@after:REQ-001\n"
		}
		fmt.Fprintf(&text, "\n## REQ-%03d — Part %[1]d\n\nThe shelf holds part %[1]d.\n", n)
		fmt.Fprintf(&rows, "| REQ-%03d | SCN-%03[1]d | `%s` | TBD | TBD | Draft |\n", n, feature)
		files[feature] = tag + fmt.Sprintf("Feature: Part %d\n  Scenario: Part %[1]d is on the shelf\n    When I look for part %[1]d\n    Then I find it\n", n)
	}
	files["spec.md"], files[matrixFile] = text.String(), rows.String()
	return files
}

func (w *world) commit() {
	w.must("git", "init", "--quiet", "--template=", "--initial-branch=main")
	w.must("git", "add", "--all")
	w.must("git", "commit", "--quiet", "--message", "Start")
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// provide puts programs of this machine on the world's PATH.
func (w *world) provide(names ...string) {
	for _, name := range names {
		program, err := exec.LookPath(name)
		w.check(err)
		w.check(os.Symlink(program, filepath.Join(w.dir, "bin", filepath.Base(name))))
	}
}

func (w *world) script(name string) string {
	content, err := scripts.ReadFile("testdata/" + name)
	w.check(err)
	return string(content)
}

func (w *world) write(dir string, files map[string]string) {
	for name, content := range files {
		w.check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		w.check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
}

// mark is in the environment of every process that this world starts, and of no other.
func (w *world) mark() string { return "SOAK_WORLD=" + w.dir }

func (w *world) command(program string, args ...string) *exec.Cmd {
	if program == "sluice" {
		w.starts++
	}
	cmd := exec.Command(filepath.Join(w.dir, "bin", program), args...)
	cmd.Dir = w.repo
	// With the dates fixed, equal work gives equal commits, and so equal proofs.
	cmd.Env = []string{
		w.mark(), "SOAK_START=" + strconv.Itoa(w.starts), "PATH=" + filepath.Join(w.dir, "bin"), "HOME=" + filepath.Join(w.dir, "home"),
		"TMPDIR=" + w.temp, "SLUICE_WORKSPACES=" + w.workspaces, "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
		"GIT_AUTHOR_DATE=1700000000 +0000", "GIT_COMMITTER_DATE=1700000000 +0000",
	}
	cmd.Env = append(cmd.Env, w.env...)
	return cmd
}

// must runs a program in the project, and returns its output.
func (w *world) must(program string, args ...string) string {
	w.t.Helper()
	out, err := w.command(program, args...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

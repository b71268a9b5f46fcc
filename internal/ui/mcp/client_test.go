package mcp_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"sluice/internal/base/finding"
	"sluice/internal/testkit/gittest"
	"sluice/internal/ui/cli"
	"sluice/internal/work/background"
	"sluice/internal/work/query"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sluice": func() { os.Exit(cli.Main()) }})
}

const matrixFile = "docs/specs/traceability.md"

// shelf is the scenarios' fixture project with a client on `sluice mcp`. No model runs: a shell script is the agent.
type shelf struct {
	gittest.Repo
	t       *testing.T
	work    string // the scripted agent's $WORK and $LOG
	session *sdk.ClientSession
}

func newShelf(t *testing.T, requirements int) *shelf {
	if runtime.GOOS == "windows" {
		t.Skip("the scripted agent needs a POSIX shell")
	}
	s, tools := &shelf{Repo: gittest.New(t), t: t, work: t.TempDir()}, t.TempDir()
	for name := range strings.FieldsSeq("sluice sh git cp grep sleep") {
		must(t, os.Symlink(got(exec.LookPath(name))(t), filepath.Join(tools, name)))
	}
	fixture := got(filepath.Abs("../../../cmd/sluice/testdata/fixture"))(t)
	for name, value := range map[string]string{"PATH": tools, "FIXTURE": fixture, "WORK": s.work, "LOG": s.work, "GORACE": "atexit_sleep_ms=0"} {
		t.Setenv(name, value)
	}
	must(t, os.CopyFS(s.Top, os.DirFS(filepath.Join(fixture, "project"))))
	files := map[string]string{
		"sluice.toml": strings.ReplaceAll(s.read("sluice.toml"), "$LOG", s.work), "spec.md": "# Shelf\n",
		matrixFile: "| Requirement | Scenario ID | Feature file | Technical artifact | Test artifact | Status |\n|---|---|---|---|---|---|\n",
	}
	for n := 1; n <= requirements; n++ {
		files["spec.md"] += fmt.Sprintf("\n## REQ-%03d — Part %[1]d\n\nThe shelf holds part %[1]d. %s\n", n, strings.Repeat("Ünï€", 20))
		files[matrixFile] += fmt.Sprintf("| REQ-%03d | SCN-%03[1]d | `features/part%[1]d.feature` | TBD | TBD | Draft |\n", n)
		if n <= 3 {
			files[fmt.Sprintf("features/part%d.feature", n)] = fmt.Sprintf("Feature: Part\n  Scenario: Part %d is there\n    When I look\n    Then I find it\n", n)
		}
	}
	s.Save(files)
	s.connect()
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func got[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		must(t, err)
		return value
	}
}

func (s *shelf) connect() {
	client := sdk.NewClient(&sdk.Implementation{Name: "test-client", Version: "1"}, nil)
	session := got(client.Connect(s.t.Context(), &sdk.CommandTransport{Command: exec.Command("sluice", "mcp", "--project-dir", s.Top)}, nil))(s.t)
	s.t.Cleanup(func() { _ = session.Close() })
	s.session = session
}

func (s *shelf) read(name string) string {
	return string(got(os.ReadFile(filepath.Join(s.Top, name)))(s.t))
}

func (s *shelf) write(dir, name, content string) {
	must(s.t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
}

func (s *shelf) sluice(args ...string) {
	s.t.Helper()
	if out, err := exec.Command("sluice", append(args, "--project-dir", s.Top)...).CombinedOutput(); err != nil {
		s.t.Fatalf("sluice %v: %v\n%s", args, err, out)
	}
}

// answer holds the members of any tool's output that tests decode.
type answer struct {
	Status finding.List
	Page   struct {
		NextOffset int
		Totals     map[string]int
	}
	Requirements []struct{ ID, Requirement string }
	SpecMd       string
	Runs         []background.Run
	Results      []query.Result

	text    string
	refused bool
}

func (s *shelf) call(tool, arguments string) answer {
	s.t.Helper()
	result := got(s.session.CallTool(s.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}))(s.t)
	a := answer{text: result.Content[0].(*sdk.TextContent).Text, refused: result.IsError}
	if result.StructuredContent != nil {
		if must(s.t, json.Unmarshal([]byte(a.text), &a)); a.Status == nil {
			s.t.Errorf("%s has no findings: %s", tool, a.text)
		}
	}
	return a
}

// ok calls a tool, which must answer with each of the texts.
func (s *shelf) ok(tool, arguments string, texts ...string) answer {
	s.t.Helper()
	a := s.call(tool, arguments)
	if a.refused || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(a.text, text) }) {
		s.t.Fatalf("%s %s: want %q in %s", tool, arguments, texts, a.text)
	}
	return a
}

func (s *shelf) refused(tool, arguments, why string) {
	s.t.Helper()
	if a := s.call(tool, arguments); !a.refused || !strings.Contains(a.text, why) {
		s.t.Errorf("%s %s: want a refusal with %q, got %s", tool, arguments, why, a.text)
	}
}

// await polls status until it meets a condition.
func (s *shelf) await(holds func(answer) bool) answer {
	s.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if a := s.ok("status", `{}`); holds(a) {
			return a
		} else if time.Now().After(deadline) {
			s.t.Fatalf("status stays at %s", a.text)
		}
	}
}

func ended(a answer) bool { return !a.Runs[0].Running }

func sortedKeys[T any](m map[string]T) string { return strings.Join(slices.Sorted(maps.Keys(m)), " ") }

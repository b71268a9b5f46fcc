package pack

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

const example = document.Folder("../../../examples/packs/tool-library/backend")

var goVars = map[string]string{"PROJECT_NAME": "Shed", "STACK": "Go", "TESTING": "godog"}

// edited returns the example with edits, each a file, an old text and a new one.
func edited(t testing.TB, edits ...string) memory {
	t.Helper()
	files := memory{}
	names, _ := example.List(".")
	for _, name := range names {
		files[name], _ = example.ReadFile(name)
	}
	for edit := range slices.Chunk(edits, 3) {
		if !strings.Contains(string(files[edit[0]]), edit[1]) {
			t.Fatalf("%s has no %q", edit[0], edit[1])
		}
		files[edit[0]] = []byte(strings.Replace(string(files[edit[0]]), edit[1], edit[2], 1))
	}
	return files
}

func render(t *testing.T, source document.Source, vars map[string]string) memory {
	t.Helper()
	p, err := Load(source)
	if err != nil {
		t.Fatal(err)
	}
	files, err := p.Render(vars)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func codes(found finding.List) string {
	var all []string
	for _, f := range found {
		all = append(all, fmt.Sprintf("%s %s", f.Place(), f.Code))
	}
	return strings.Join(all, "; ")
}

func TestTwoStacksGetTheSameSpecs(t *testing.T) {
	inGo := render(t, example, goVars)
	inPython := render(t, example, map[string]string{"PROJECT_NAME": "Shed", "STACK": "Python", "TESTING": "behave"})
	if !strings.Contains(string(inPython[spec.RulesFile]), "Write Python, and test with behave.") {
		t.Errorf("the rules are\n%s", inPython[spec.RulesFile])
	}
	if found := spec.Load(inGo).Validate(true); found.Failed() {
		t.Errorf("the rendered project is not valid: %v", found)
	}
	inGo[spec.RulesFile] = inPython[spec.RulesFile]
	if len(inGo) != 11 || !reflect.DeepEqual(inGo, inPython) {
		t.Errorf("more than the rules differ among %v", slices.Collect(maps.Keys(inGo)))
	}
}

func TestRenderedText(t *testing.T) {
	files := render(t, edited(t,
		"templates/spec.md.tpl", "replace.\n", "replace.\n\n## REQ-LOAN-001: Own words\n\nSee REQ-LOAN-002.\n\n\n",
		File, "\nscenarios:", "  - id: REQ-LOAN-004\n    title: Close {{PROJECT_NAME}}\nscenarios:",
		File, "    feature: Holds\n", "    feature: Holds\n    technical_artifacts: [a|b, c]\n    status: DRAFT\n",
		File, "      - It has at most one borrower", "      - borrowers: 1.10",
	), map[string]string{"PROJECT_NAME": "$1 {{STACK}}", "STACK": "Go", "TESTING": "godog"})
	for _, want := range [][2]string{
		{spec.TextFile, "# $1 {{STACK}}\n"},
		{spec.TextFile, "See REQ-LOAN-002.\n\n## REQ-LOAN-002 — Charge for a late return\n\nEach day"},
		{spec.TextFile, "\n## REQ-LOAN-004 — Close $1 {{STACK}}\n"},
		{spec.MatrixFile, "| `features/loans/hold.feature` | UC-LOAN-003 Queue for a tool | CMD-LOAN-003 JoinQueue | AGG-LOAN-001 Tool | - | a\\|b, c | TBD | Draft |\n"},
		{spec.MatrixFile, "| REQ-LOAN-004 | - | - | - | - | - | - | - | TBD | Draft |\n"},
		{aggregatesFile, "| AGG-LOAN-001 | Tool | - | borrowers: 1.10, A member"},
	} {
		if !strings.Contains(string(files[want[0]]), want[1]) {
			t.Errorf("%s lacks %q:\n%s", want[0], want[1], files[want[0]])
		}
	}
}

func TestSavedOnWindows(t *testing.T) {
	want := render(t, example, goVars)
	for _, encode := range []func([]byte) ([]byte, error){
		unicode.UTF8BOM.NewEncoder().Bytes, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes,
	} {
		files := edited(t)
		for name, content := range files {
			files[name], _ = encode([]byte(strings.ReplaceAll(string(content), "\n", "\r\n")))
		}
		if got := render(t, files, goVars); !reflect.DeepEqual(got, want) {
			t.Errorf("spec.md and others differ:\n%s", got[spec.TextFile])
		}
	}
}

func TestRenderRefuses(t *testing.T) {
	p, err := Load(edited(t, "templates/lend.feature.tpl", "Lending", "{{TOWN}}", "templates/spec.md.tpl", "Neigh", strings.Repeat("{{TOWN}}", 1000)))
	if err != nil {
		t.Fatal(err)
	}
	_, err = p.Render(map[string]string{"STACK": "Go", "TESTING": ""})
	if found := finding.From(err); len(found) != 1 || !strings.HasSuffix(found[0].Message, "for PROJECT_NAME, TESTING, TOWN") {
		t.Errorf("missing variables give %v", err)
	}
	vars := maps.Clone(goVars)
	vars["TOWN"] = strings.Repeat("x", 100_000)
	if _, err = p.Render(vars); codes(finding.From(err)) != "pack.yaml pack_too_large" {
		t.Errorf("100 MB give %v", err)
	}
}

func TestLoadFindsAllFaults(t *testing.T) {
	_, err := Load(edited(t,
		File, "  language: en\n", "\n", File, "priority: Should", "priority: Maybe", File, "id: SCN-LOAN-002", "id: SCN-LOAN-001",
		File, "hold.feature.tpl", "gone.tpl", File, "command: LendTool", "command: LendTol", File, "target: AI_RULES.md", "target: ./SPEC.md",
	))
	want := "pack.yaml:5 pack_missing_field; pack.yaml:24 pack_invalid_value; pack.yaml:35 pack_duplicate_id; " +
		"pack.yaml:48 pack_template_missing; pack.yaml:51 pack_dangling_reference; pack.yaml:75 pack_duplicate_target"
	if got := codes(finding.From(err)); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if _, err := Load(edited(t, File, `"1.3.0"`, "1.10.0")); codes(finding.From(err)) != "pack.yaml:2 pack_schema_too_new" {
		t.Errorf("a newer schema gives %v", err)
	}
}

func TestUnsafePaths(t *testing.T) {
	anywhere := []string{"../x", "a/../../x", "/etc/x", `a\b`, "C:x", ".git/config", "a/.GIT/x", "GIT~1/x", ".git./x", ".g\u200cit/x", "nul.md", "."}
	for _, name := range anywhere {
		_, err := Load(edited(t, File, "template: templates/spec.md.tpl", "template: "+name))
		if codes(finding.From(err)) != "pack.yaml:74 pack_unsafe_template" {
			t.Errorf("the template %q gives %v", name, err)
		}
	}
	for _, name := range append(anywhere,
		"sluice.toml", "a/../Sluice.TOML", "sub/sluice.toml", "harness.config.yaml", "specops.config.yaml", ".sluice/proofs/a.json", ".specops.lock",
		".harness/profiles.yaml", ".github/workflows/a.yml", ".claude/commands/a.md", ".vscode/tasks.json", ".envrc", "Jenkinsfile", "opencode.json",
	) {
		_, err := Load(edited(t, File, "target: spec.md", "target: "+name, File, "target: docs/specs/traceability.md", "target: "+name))
		if codes(finding.From(err)) != "pack.yaml:73 pack_unsafe_target; pack.yaml:80 pack_unsafe_target" {
			t.Errorf("the target %q gives %v", name, err)
		}
	}
	for name, want := range map[string]string{"pacts/.gitkeep": "", "AGENTS.md": "", "docs/größe 1.md": "", "docs": "pack.yaml:73 pack_duplicate_target; pack.yaml:80 pack_duplicate_target"} {
		if _, err := Load(edited(t, File, "target: spec.md", "target: "+name)); codes(finding.From(err)) != want {
			t.Errorf("the target %q gives %v", name, err)
		}
	}
}

func TestLinks(t *testing.T) {
	for target, want := range map[string]string{"templates/spec.md.tpl": "", "../private": "link pack_unsafe_link", ".git/config": "link pack_unsafe_link"} {
		dir := filepath.Join(t.TempDir(), "pack")
		files := Draft(edited(t, File, "templates/AI_RULES.md.tpl", "link"))
		files["../private"], files[".git/config"] = []byte("secret"), []byte("secret")
		if err := files.Write(dir); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(target, filepath.Join(dir, "link")); err != nil {
			t.Skip("no symbolic links here:", err)
		}
		_, loadErr := Load(document.Folder(dir))
		_, digestErr := Digest(document.Folder(dir))
		if codes(finding.From(loadErr)) != want || codes(finding.From(digestErr)) != want {
			t.Errorf("a link to %s gives %v and %v", target, loadErr, digestErr)
		}
	}
}

func TestDigestOrder(t *testing.T) {
	files, hash := memory{".git/HEAD": {}}, sha256.New()
	for _, name := range []string{"a_b", "a-b", "a.b", "a/b", "a1", "ab", "AB", "ac", "é", "pack.yaml", "README.md"} {
		files[name] = []byte("text")
		hash.Write([]byte(name + "\x00text\x00"))
	}
	if got, err := Digest(files); err != nil || got != fmt.Sprintf("sha256:%x", hash.Sum(nil)) {
		t.Errorf("the digest is %s, %v", got, err)
	}
}

package lsp_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"sluice/internal/base/document"
	"sluice/internal/format/board"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

func TestFindingsFollowUnsavedText(t *testing.T) {
	for name, newline := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			files := shop()
			files[matrixFile] = strings.ReplaceAll(strings.Replace(matrix, "SCN-002", "😀é", 1), "\n", newline)
			e := start(t, repository(t, files))
			e.open(matrixFile)
			e.expect(matrixFile)
			e.replace(matrixFile, "Draft |"+newline+"| REQ-002 | 😀é | `features/pay.feature` | Draft", "Draft |"+newline+"| REQ-002 | 😀é | `features/pay.feature` | Drafd")
			d := e.expect(matrixFile, "4 invalid_status")[0]
			if want := e.after(matrixFile, "Drafd |").Position; d.Range.End != want || d.Severity != protocol.DiagnosticSeverityError {
				t.Errorf("got %+v, want an error up to %v", d, want)
			}
			has(t, fmt.Sprint(d.Message), "Drafd", "\nfix: ")
			e.replace(matrixFile, "fd", "ft")
			e.expect(matrixFile)
		})
	}
}

func TestFindingsInFilesThatAreNotOpen(t *testing.T) {
	e := start(t, repository(t, shop()))
	e.open(matrixFile)
	e.replace(matrixFile, "REQ-002", "REQ-003")
	e.expect("spec.md", "7 strict_tdd_3")
	must(t, e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id(matrixFile)}))
	e.expect("spec.md")
}

func TestChangesOnDiskNeedNoWordFromTheEditor(t *testing.T) {
	files := shop()
	files["features/new.feature"] = feature[:len("Feature: Pay\n")]
	delete(files, "README.md")
	e := start(t, repository(t, files))
	e.expect("features/new.feature", "1 feature_not_in_matrix")
	has(t, fmt.Sprint(e.expect("spec.md", "1 missing_required_file")[0].Message), "README.md")

	must(t, os.Remove(filepath.Join(e.root, "features/new.feature")))
	write(t, e.root, map[string]string{"README.md": "", matrixFile: strings.Replace(matrix, "Draft", "Drafd", 1)})
	e.expect("features/new.feature")
	e.expect("spec.md")
	e.expect(matrixFile, "3 invalid_status")
}

func TestProjectsOfOneWorkspaceStayApart(t *testing.T) {
	root := repository(t, map[string]string{"specops.config.yaml": "projects:\n  - apps/a\n  - apps/gone\n"})
	write(t, filepath.Join(root, "apps/a"), shop())
	write(t, filepath.Join(root, "apps/b c"), shop())
	write(t, root, map[string]string{"apps/b c/spec.md": prose + "\n## REQ-003 — Only here\n"})
	e := start(t, root)
	e.expect("specops.config.yaml", "3 no_folder")
	e.expect("apps/b c/spec.md", "11 strict_tdd_3")
	for dir, want := range map[string]int{"apps/a/": 2, "apps/b c/": 3} {
		e.open(dir + "features/pay.feature")
		same(t, e.definitions(dir+"features/pay.feature", "@REQ-001"), dir+"spec.md:3:3")
		if got := e.offers(dir+"features/pay.feature", "@REQ"); len(got) != want {
			t.Errorf("%s offers %q", dir, got)
		}
	}
}

func TestFoldersComeAndGo(t *testing.T) {
	e := start(t, repository(t, nil))
	write(t, e.root, map[string]string{"../other/spec.md": "## REQ 1 — No id\n"})
	other := []protocol.WorkspaceFolder{{URI: e.id("../other").URI}}
	must(t, e.server.DidChangeWorkspaceFolders(t.Context(), &protocol.DidChangeWorkspaceFoldersParams{Event: protocol.WorkspaceFoldersChangeEvent{Added: other}}))
	e.expect("../other/spec.md", "1 bad_requirement_id")
	must(t, e.server.DidChangeWorkspaceFolders(t.Context(), &protocol.DidChangeWorkspaceFoldersParams{Event: protocol.WorkspaceFoldersChangeEvent{Removed: other}}))
	e.expect("../other/spec.md")
}

func TestPlacesKeepTheNameOfALinkedFolder(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(repository(t, shop()), link); err != nil {
		t.Skip("no links here:", err)
	}
	e := start(t, link)
	e.open(matrixFile)
	same(t, e.definitions(matrixFile, "REQ-002"), "spec.md:7:3")
	e.replace(matrixFile, "REQ-002", "REQ-003")
	e.expect("spec.md", "7 strict_tdd_3")
}

func TestDefinitions(t *testing.T) {
	files := shop()
	files["spec.md"] += "\nSee 😀 REQ-001, not REQ-0011, and UC-1.\n"
	files["docs/specs/use-cases.md"] = "| ID | Use Case |\n|---|---|\n| UC-1 | Pay |\n"
	e := start(t, repository(t, files))
	e.open(matrixFile)
	e.open("spec.md")
	same(t, e.definitions(matrixFile, "| REQ-002"), "spec.md:7:3")
	same(t, e.definitions(matrixFile, "SCN-002"), "features/pay.feature:7:12")
	same(t, e.definitions("spec.md", "😀 R"), "spec.md:3:3")
	same(t, e.definitions("spec.md", "## REQ-001"), matrixFile+":3:2", "features/pay.feature:3:3")
	same(t, e.definitions("spec.md", "UC-1"), "docs/specs/use-cases.md:3:2")
	same(t, e.definitions("spec.md", "not REQ-00"))
}

func TestCompletion(t *testing.T) {
	e := start(t, repository(t, shop()))
	e.open("spec.md")
	e.open(matrixFile)
	e.replace("spec.md", "Cards count.", "## REQ-003 — Unsaved")
	e.replace(matrixFile, "| REQ-002 | SCN-002 |", "| req-00 | 😀 sc1 |")
	same(t, e.offers(matrixFile, "req-0"), "REQ-001", "REQ-002", "REQ-003")
	edit := e.completion(matrixFile, "😀 sc").Items[0].TextEdit.(*protocol.TextEdit)
	same(t, []string{fmt.Sprint(*edit)}, "{{{3 14} {3 17}} SCN-001}")
	e.replace("spec.md", "Unsaved", "Unsaved\n@type:f @after:")
	same(t, e.offers("spec.md", "@type:f"), "feature", "fix")
	if offers := e.offers("spec.md", "@after:"); !slices.Contains(offers, "REQ-001") || slices.Contains(offers, "SCN-001") {
		t.Errorf("@after: offers %v", offers)
	}
}

func TestHoverShowsTheStateAsText(t *testing.T) {
	files := shop()
	files["spec.md"] = strings.Replace(prose, "Coins count.", "<script>x</script> ![a](b)\x1b[31m", 1)
	files[matrixFile] = strings.Replace(matrix, "Draft", "Implemented", 1)
	root := repository(t, files)
	name, note, err := proof.ByHand{Requirement: "REQ-001", Hash: spec.Load(document.Folder(root)).Get("REQ-001").Hash()}.File()
	must(t, err)
	write(t, root, map[string]string{name: string(note)})
	e := start(t, root)
	e.open("spec.md")
	hover := e.hover("spec.md", "REQ-001")
	has(t, hover, "REQ-001 — Pay in cash\nState: marked by hand\n", "Status: Implemented")
	if !strings.HasSuffix(hover, "\n<script>x</script> ![a](b)") {
		t.Errorf("the text is not as written, less its escape sequence: %q", hover)
	}
	has(t, e.hover("spec.md", "REQ-002"), "State: pending (NEEDS_EVERYTHING)")
	e.replace("spec.md", "in cash", "in gold")
	has(t, e.hover("spec.md", "REQ-001"), "State: stale")
	same(t, []string{e.hover("spec.md", "Shop")}, "")
}

const packFile, template = "packs/tools/pack.yaml", "packs/tools/templates/lend.feature.tpl"

func withPack(t *testing.T) *editor {
	root := repository(t, shop())
	must(t, os.CopyFS(filepath.Join(root, "packs/tools"), os.DirFS("../../../examples/packs/tool-library/backend")))
	e := start(t, root)
	e.open(packFile)
	return e
}

func TestPack(t *testing.T) {
	e := withPack(t)
	e.expect(packFile)
	same(t, e.definitions(packFile, "requirement_id: REQ-LOAN-002"), packFile+":18:8")
	same(t, e.definitions(packFile, "command: Lend"), packFile+":56:29")
	same(t, e.definitions(packFile, "id: SCN-LOAN-001"), template+":1:0")
	same(t, e.offers(packFile, "requirement_id: "), "REQ-LOAN-001", "REQ-LOAN-002", "REQ-LOAN-003")

	e.open("spec.md")
	e.replace("spec.md", "Coins count.", "Like REQ-LOAN-003.")
	same(t, e.definitions("spec.md", "REQ-LOAN"), packFile+":22:8")

	e.open(template)
	e.replace(template, "Feature:", "Feture:")
	e.expect(template, "1 gherkin_syntax")

	e.replace(packFile, "use_case: UC-LOAN-001", "use_case: UC-LOAN-009")
	e.expect(packFile, "30 pack_dangling_reference")
	e.replace(packFile, "emits: [ToolLent]}", "emits: [Tool")
	same(t, e.offers(packFile, "emits: [Tool"), "ToolLent", "ToolReturned")
}

func TestPackGraphShowsUnsavedTextAsText(t *testing.T) {
	e := withPack(t)
	e.replace(packFile, "name: Borrow a tool", "name: <script>")
	var graph struct {
		SVG string `json:"svg"`
	}
	_, err := e.conn.Call(t.Context(), "sluice/packGraph", e.id(template), &graph)
	must(t, err)
	has(t, graph.SVG, "<svg", "UC-LOAN-001 &lt;script&gt;")
	_, err = e.conn.Call(t.Context(), "sluice/packGraph", e.id("spec.md"), &graph)
	has(t, fmt.Sprint(err), "in no pack")
}

func TestBoardAboveAProject(t *testing.T) {
	root := repository(t, nil)
	for name, content := range board.Fresh() {
		write(t, root, map[string]string{name: string(content)})
	}
	write(t, filepath.Join(root, "app"), shop())
	e := start(t, filepath.Join(root, "app"))
	const todo = "../" + board.TodoFile
	e.open(todo)
	e.replace(todo, "## Blocked\n", "## Blocked\n\n- [ ] T-001 — Wait\n")
	e.expect(todo, "9 board_field_missing")
	e.open("spec.md")
	e.replace("spec.md", "Coins", "T-001")
	same(t, e.definitions("spec.md", "T-001"), todo+":9:6")
	has(t, e.hover("spec.md", "T-001"), "Wait (Blocked)")
	e.replace(todo, "\n- [ ] T-001 — Wait\n", "")
	e.expect(todo)
}

// Every file passes through broken states while it is typed.
func TestHalfTypedFilesAreAnswered(t *testing.T) {
	e := withPack(t)
	for _, name := range []string{packFile, "spec.md", matrixFile, "features/pay.feature"} {
		e.open(name)
		whole := []rune(e.texts[name])
		for end := 1; end < len(whole); end += 1 + len(whole)/100 {
			e.replace(name, e.texts[name], string(whole[:end]))
			e.completion(name, e.texts[name])
			e.definitions(name, e.texts[name])
		}
		e.replace(name, e.texts[name], string(whole))
		e.expect(name)
	}
}

func TestLifecycle(t *testing.T) {
	e := connect(t, repository(t, shop()))
	refused := func(want jsonrpc2.Code, method, params string) {
		t.Helper()
		_, err := e.conn.Call(t.Context(), method, protocol.LSPAny(params), nil)
		if got, ok := errors.AsType[*jsonrpc2.Error](err); !ok || got.Code != want {
			t.Errorf("%s: got %v, want code %d", method, err, want)
		}
	}
	refused(-32002, protocol.MethodTextDocumentHover, "{}")
	_, err := e.conn.Call(t.Context(), protocol.MethodInitialize, protocol.LSPAny(`{"capabilities":{}}`), nil)
	must(t, err)
	refused(jsonrpc2.MethodNotFound, protocol.MethodTextDocumentRename, "{}")
	refused(jsonrpc2.InvalidParams, protocol.MethodTextDocumentHover, `{"position":"here"}`)
	must(t, e.conn.Notify(t.Context(), "$/unknown", nil))
	must(t, e.server.DidOpen(t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: uri.MustParse("untitled:1")}}))

	e.open(matrixFile)
	beyond := protocol.TextDocumentPositionParams{TextDocument: e.id(matrixFile), Position: protocol.Position{Line: 99, Character: 99}}
	_, err = e.server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: beyond})
	must(t, err)
	same(t, e.definitions(matrixFile, "REQ-001"), "spec.md:3:3")

	must(t, e.server.Shutdown(t.Context()))
	refused(jsonrpc2.InvalidRequest, protocol.MethodTextDocumentHover, "{}")
	must(t, e.server.Exit(t.Context()))
	must(t, <-e.served)
}

func TestExitWithoutShutdownFails(t *testing.T) {
	e := start(t, repository(t, nil))
	must(t, e.server.Exit(t.Context()))
	if <-e.served == nil {
		t.Error("no error")
	}
}

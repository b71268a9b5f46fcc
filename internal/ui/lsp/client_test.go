package lsp_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"sluice/internal/ui/lsp"
)

const (
	matrixFile = "docs/specs/traceability.md"
	header     = "| Requirement | Scenario ID | Feature file | Status |\n|---|---|---|---|\n"
	matrix     = header + "| REQ-001 | SCN-001 | `features/pay.feature` | Draft |\n| REQ-002 | SCN-002 | `features/pay.feature` | Draft |\n"
	feature    = "Feature: Pay\n\n  @REQ-001\n  Scenario: In cash\n    Given a fee\n\n  @REQ-002 @SCN-002\n  Scenario: By card\n    Given a card\n"
	prose      = "# Shop\n\n## REQ-001 — Pay in cash\n\nCoins count.\n\n## REQ-002 — Pay by card\n\nCards count.\n"
)

// shop returns a project in which validate finds nothing.
func shop() map[string]string {
	return map[string]string{
		"spec.md": prose, matrixFile: matrix, "features/pay.feature": feature,
		"README.md": "# Shop\n", "AI_RULES.md": "# Rules\n", "docs/specs/adr/README.md": "# Decisions\n",
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func run(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return string(out)
}

// repository returns a new one with some files, at a path that a URI must escape.
func repository(t testing.TB, files map[string]string) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	root := filepath.Join(t.TempDir(), "café #1 & 100%")
	must(t, os.Mkdir(root, 0o755))
	write(t, root, files)
	run(t, root, "git", "init", "--quiet")
	return root
}

// editor is a client of a server in this process. It names files from its one folder.
type editor struct {
	testing.TB
	root    string
	conn    jsonrpc2.Conn
	server  protocol.Server
	served  chan error
	texts   map[string]string
	version int32

	mu    sync.Mutex
	shown map[uri.URI]*protocol.PublishDiagnosticsParams
	news  chan struct{}
	protocol.UnimplementedClient
}

func connect(t testing.TB, root string) *editor {
	e := &editor{
		TB: t, root: root, served: make(chan error, 1), texts: map[string]string{},
		shown: map[uri.URI]*protocol.PublishDiagnosticsParams{}, news: make(chan struct{}, 1),
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() {
		e.served <- lsp.Serve(context.Background(), serverIn, serverOut, "test")
		close(e.served)
		serverOut.Close()
	}()
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{clientIn, clientOut}), jsonrpc2.WithCodec(codec{}))
	e.conn.Go(context.Background(), protocol.ClientHandler(e, jsonrpc2.MethodNotFoundHandler))
	e.server = protocol.ServerDispatcher(e.conn)
	t.Cleanup(func() {
		clientOut.Close()
		must(t, <-e.served)
	})
	return e
}

type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

func start(t testing.TB, root string) *editor {
	e := connect(t, root)
	var params protocol.InitializeParams
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(root)}})
	_, err := e.server.Initialize(t.Context(), &params)
	must(t, err)
	must(t, e.server.Initialized(t.Context(), &protocol.InitializedParams{}))
	return e
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.shown[params.URI] = params
	select {
	case e.news <- struct{}{}:
	default:
	}
	return nil
}

func (e *editor) id(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.root, name))}
}

func (e *editor) open(name string) {
	text, err := os.ReadFile(filepath.Join(e.root, name))
	must(e, err)
	e.texts[name] = string(text)
	must(e, e.server.DidOpen(e.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: e.id(name).URI, Text: string(text)}}))
}

// after returns the position at the end of a text's first occurrence in an open file.
func (e *editor) after(name, text string) protocol.TextDocumentPositionParams {
	e.Helper()
	before, _, found := strings.Cut(e.texts[name], text)
	if !found {
		e.Fatalf("%s has no %q", name, text)
	}
	return protocol.TextDocumentPositionParams{TextDocument: e.id(name), Position: endOf(before + text)}
}

func endOf(text string) protocol.Position {
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return protocol.Position{Line: uint32(strings.Count(text, "\n")), Character: uint32(len(utf16.Encode([]rune(last))))}
}

// replace edits an open file without saving it.
func (e *editor) replace(name, old, text string) {
	e.Helper()
	end := e.after(name, old).Position
	before, rest, _ := strings.Cut(e.texts[name], old)
	e.texts[name] = before + text + rest
	e.version++
	must(e, e.server.DidChange(e.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument: protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(name), Version: e.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{
			&protocol.TextDocumentContentChangePartial{Range: protocol.Range{Start: endOf(before), End: end}, Text: text},
		},
	}))
}

// expect waits until a file shows just these findings, each as "line code", and returns them.
func (e *editor) expect(name string, want ...string) []protocol.Diagnostic {
	e.Helper()
	for patience := time.After(time.Minute); ; {
		e.mu.Lock()
		shown := e.shown[e.id(name).URI]
		e.mu.Unlock()
		var got []string
		if shown != nil {
			for _, d := range shown.Diagnostics {
				got = append(got, fmt.Sprint(d.Range.Start.Line+1, " ", d.Code))
			}
			if slices.Equal(got, want) {
				return shown.Diagnostics
			}
		}
		select {
		case <-e.news:
		case <-patience:
			e.Fatalf("%s shows %q, not %q", name, got, want)
		}
	}
}

// definitions returns where the id that ends a text leads, each as "file:line:column".
func (e *editor) definitions(name, text string) (places []string) {
	result, err := e.server.Definition(e.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: e.after(name, text)})
	must(e, err)
	locations, _ := result.(protocol.LocationSlice)
	for _, l := range locations {
		file, err := filepath.Rel(uri.File(e.root).FsPath(), l.URI.FsPath())
		must(e, err)
		places = append(places, fmt.Sprintf("%s:%d:%d", filepath.ToSlash(file), l.Range.Start.Line+1, l.Range.Start.Character))
	}
	return places
}

func (e *editor) completion(name, text string) *protocol.CompletionList {
	result, err := e.server.Completion(e.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.after(name, text)})
	must(e, err)
	return result.(*protocol.CompletionList)
}

func (e *editor) offers(name, text string) (labels []string) {
	for _, item := range e.completion(name, text).Items {
		labels = append(labels, item.Label)
	}
	return labels
}

func (e *editor) hover(name, text string) string {
	e.Helper()
	hover, err := e.server.Hover(e.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.after(name, text)})
	must(e, err)
	if hover == nil || hover.Contents == nil {
		return ""
	}
	content := hover.Contents.(*protocol.MarkupContent)
	if content.Kind != protocol.MarkupKindPlainText {
		e.Errorf("the hover is %s", content.Kind)
	}
	return content.Value
}

func same(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func has(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

package lsp

import (
	"context"
	"os"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"sluice/internal/base/finding"
)

// problem is a finding with its range.
type problem struct {
	finding.Finding
	at protocol.Range
}

// place sorts findings by path. One about a folder or a missing file goes to the scope's main file.
func (s *scope) place(found finding.List) map[string][]problem {
	problems, texts := map[string][]problem{}, map[string]lines{}
	for _, f := range found {
		if _, read := texts[f.File]; !read && !s.isFile(f.File) {
			f.Message = f.Error()
			f = f.At(s.mainFile(), 0)
		}
		if _, read := texts[f.File]; !read {
			texts[f.File] = s.lines(f.File)
		}
		path := s.path(f.File)
		problems[path] = append(problems[path], problem{f, texts[f.File].mark(f.Line, "")})
	}
	return problems
}

func (s *scope) isFile(name string) bool {
	info, err := os.Stat(s.path(name))
	return s.files.Files[name] != nil || err == nil && !info.IsDir()
}

// publish sends the findings of each file in which they differ from those sent, or that was edited:
// an editor moves its marks along with the text.
func (s *server) publish(ctx context.Context) {
	if s.shutDown {
		return
	}
	now := map[uri.URI][]problem{}
	for _, scope := range s.scopes {
		scope.check(ctx, s.buffers)
		for path, problems := range scope.problems {
			file := s.uriOf(path)
			now[file] = append(now[file], problems...)
		}
	}
	due := map[uri.URI]protocol.Optional[int32]{}
	for _, side := range []map[uri.URI][]problem{now, s.published} {
		for file := range side {
			if !slices.Equal(now[file], s.published[file]) {
				due[file] = protocol.Optional[int32]{}
			}
		}
	}
	for _, b := range s.buffers {
		if _, differs := due[b.uri]; differs || b.edited {
			due[b.uri] = protocol.NewOptional(b.version)
			b.edited = false
		}
	}
	s.published = now
	for file, version := range due {
		params := &protocol.PublishDiagnosticsParams{
			URI: file, Version: version, Diagnostics: make([]protocol.Diagnostic, len(now[file])),
		}
		for i, p := range now[file] {
			params.Diagnostics[i] = p.diagnostic()
		}
		if raw, err := protocol.Marshal(params); err == nil {
			_ = s.conn.Notify(ctx, protocol.MethodTextDocumentPublishDiagnostics,
				jsonrpc2.RawMessage(raw)) // a broken connection ends the session
		}
	}
}

func (p problem) diagnostic() protocol.Diagnostic {
	severity := protocol.DiagnosticSeverityInformation
	switch p.Severity {
	case finding.Error:
		severity = protocol.DiagnosticSeverityError
	case finding.Warning:
		severity = protocol.DiagnosticSeverityWarning
	}
	message := p.Message
	if p.Fix != "" {
		message += "\nfix: " + p.Fix
	}
	return protocol.Diagnostic{
		Range: p.at, Severity: severity, Code: protocol.String(p.Code), Source: protocol.NewOptional("sluice"),
		Message: protocol.String(finding.Plain(message)),
	}
}

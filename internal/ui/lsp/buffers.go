package lsp

import (
	"context"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// buffer is a file that the editor has open. Its text counts in place of the disk's.
type buffer struct {
	lines
	uri     uri.URI
	version int32
	edited  bool // since its findings were sent
}

func (w *workspace) open(ctx context.Context, params *protocol.DidOpenTextDocumentParams) {
	doc := params.TextDocument
	if path := pathOf(doc.URI); path != "" {
		w.buffers[path] = &buffer{linesOf(doc.Text), doc.URI, doc.Version, true}
		w.discover(ctx, filepath.Dir(path))
		w.touch(path)
	}
}

func (w *workspace) edit(_ context.Context, params *protocol.DidChangeTextDocumentParams) {
	path, b := w.buffer(params.TextDocument.URI)
	if b == nil {
		return
	}
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			b.lines = b.replace(change.Range, change.Text)
		case *protocol.TextDocumentContentChangeWholeDocument:
			b.lines = linesOf(change.Text)
		}
	}
	b.version, b.edited = params.TextDocument.Version, true
	w.touch(path)
}

func (w *workspace) save(ctx context.Context, params *protocol.DidSaveTextDocumentParams) {
	if path, b := w.buffer(params.TextDocument.URI); b != nil {
		w.discover(ctx, filepath.Dir(path))
		w.reread(path)
	}
}

func (w *workspace) close(_ context.Context, params *protocol.DidCloseTextDocumentParams) {
	if path, b := w.buffer(params.TextDocument.URI); b != nil {
		delete(w.buffers, path)
		w.reread(path)
		w.dropUnused()
	}
}

func (w *workspace) changeOnDisk(ctx context.Context, params *protocol.DidChangeWatchedFilesParams) {
	var paths []string
	created := false
	for _, change := range params.Changes {
		paths = append(paths, pathOf(change.URI))
		created = created || change.Type == protocol.FileChangeTypeCreated
	}
	if created {
		w.scan(ctx)
	}
	w.reread(paths...)
}

// buffer finds an open file by its URI, which still works once its folder is gone.
func (w *workspace) buffer(file uri.URI) (path string, b *buffer) {
	for path, b := range w.buffers {
		if b.uri == file {
			return path, b
		}
	}
	return "", nil
}

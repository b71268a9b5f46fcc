package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"sluice/internal/base/finding"
	"sluice/internal/format/pack"
)

// methodPackGraph is Sluice's own request. Its parameter names any file of a pack.
const methodPackGraph = "sluice/packGraph"

type packGraph struct {
	SVG string `json:"svg"`
}

func (w *workspace) packGraph(ctx context.Context, file *protocol.TextDocumentIdentifier) (*packGraph, error) {
	refuse := func(message string) error {
		return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), finding.Line(message, widestTitle))
	}
	for _, s := range w.scopes {
		if s.kind == aPack && s.holds(pathOf(file.URI)) {
			s.check(ctx, w.buffers)
			svg, found := pack.Graph(s.files, pack.SVG)
			if svg == "" {
				return nil, refuse(found.Error())
			}
			return &packGraph{svg}, nil
		}
	}
	return nil, refuse("this file is in no pack; open a " + pack.File + " or one of its templates")
}

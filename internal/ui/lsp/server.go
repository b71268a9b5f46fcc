// Package lsp serves editors over the Language Server Protocol. It keeps their unsaved text, runs
// the commands' own checks on it, and translates places.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// server is one editor's session.
type server struct {
	conn    jsonrpc2.Conn
	version string
	wake    chan struct{}
	exit    context.CancelFunc

	mu                sync.Mutex // held for a whole message, and a whole check
	started, shutDown bool
	workspace
	published map[uri.URI][]problem
}

// Serve answers an editor until it says exit, its input ends or the context does.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	session, exit := context.WithCancel(ctx)
	defer exit()
	stream := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out}
	s := &server{
		conn: jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream)), version: version,
		wake: make(chan struct{}, 1), exit: exit,
		workspace: workspace{buffers: map[string]*buffer{}}, published: map[uri.URI][]problem{},
	}
	s.conn.Go(ctx, func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		result, err := s.handle(session, request)
		if !request.IsCall() {
			return nil, nil // an error here would end the connection
		}
		return result, err
	})
	err := s.watch(session)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(func(*scope) bool { return true })
	if session.Err() != nil && ctx.Err() == nil && !s.shutDown {
		return errors.New("the editor said exit without shutdown")
	}
	return err
}

// watch checks after edits, and looks at the disk in between: not every editor reports changes there.
func (s *server) watch(ctx context.Context) error {
	const (
		editPause = 5 * time.Millisecond // lets in the edits that queued up during a check
		leastRest = time.Second
		restRatio = 50 // so looking takes at most 2% of a core
	)
	look := time.NewTimer(leastRest)
	defer look.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-s.conn.Done():
			if err := s.conn.Err(); err != nil && !errors.Is(err, io.EOF) {
				return fmt.Errorf("talk to the editor: %w", err)
			}
			return nil
		case <-s.wake:
			time.Sleep(editPause)
			s.mu.Lock()
		case <-look.C:
			s.mu.Lock()
			start := time.Now()
			for _, scope := range s.scopes {
				scope.look(ctx, s.buffers)
			}
			look.Reset(max(leastRest, restRatio*time.Since(start)))
		}
		s.publish(ctx)
		s.mu.Unlock()
	}
}

// method answers one kind of message.
type method func(ctx context.Context, params jsonrpc2.RawMessage) (jsonrpc2.RawMessage, error)

func call[P, R any](answer func(context.Context, *P) (R, error)) method {
	return func(ctx context.Context, raw jsonrpc2.RawMessage) (jsonrpc2.RawMessage, error) {
		var params P
		if err := protocol.Unmarshal(raw, &params); err != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
		}
		result, err := answer(ctx, &params)
		if err != nil {
			return nil, err
		}
		return protocol.Marshal(result)
	}
}

// change is a notification after which findings may differ.
func change[P any](s *server, apply func(context.Context, *P)) method {
	return call(func(ctx context.Context, params *P) (*struct{}, error) {
		apply(ctx, params)
		select {
		case s.wake <- struct{}{}:
		default:
		}
		return nil, nil
	})
}

// handle runs on the connection's reader, which keeps edits in order. The library's own dispatcher would not.
func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (jsonrpc2.RawMessage, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch name := request.Method(); {
	case name == protocol.MethodExit:
		s.exit()
		return nil, nil
	case s.shutDown, s.started && name == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, name+" comes too late")
	case !s.started && name != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "initialize comes first")
	case name == protocol.MethodShutdown:
		s.shutDown = true
		return nil, nil
	}
	if answer := s.method(request.Method()); answer != nil {
		return answer(ctx, request.Params())
	}
	return nil, jsonrpc2.ErrMethodNotFound
}

func (s *server) method(name string) method {
	switch name {
	case protocol.MethodInitialize:
		return call(s.initialize)
	case protocol.MethodInitialized:
		return change(s, func(ctx context.Context, _ *protocol.InitializedParams) { s.scan(ctx) })
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return change(s, s.changeFolders)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return change(s, s.changeOnDisk)
	case protocol.MethodTextDocumentDidOpen:
		return change(s, s.open)
	case protocol.MethodTextDocumentDidChange:
		return change(s, s.edit)
	case protocol.MethodTextDocumentDidSave:
		return change(s, s.save)
	case protocol.MethodTextDocumentDidClose:
		return change(s, s.close)
	case protocol.MethodTextDocumentCompletion:
		return call(s.complete)
	case protocol.MethodTextDocumentDefinition:
		return call(s.define)
	case protocol.MethodTextDocumentHover:
		return call(s.hover)
	case methodPackGraph:
		return call(s.packGraph)
	}
	return nil
}

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.started = true
	folders, _ := params.WorkspaceFolders.Get()
	root := params.RootURI //nolint:staticcheck // older editors send nothing else
	if len(folders) == 0 && root != nil {
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.addFolders(folders)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "sluice", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental),
				Save: protocol.Boolean(true),
			},
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{"-", "@"}},
			DefinitionProvider: protocol.Boolean(true),
			HoverProvider:      protocol.Boolean(true),
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
					Supported: new(true), ChangeNotifications: protocol.Boolean(true),
				},
			},
		},
	}, nil
}

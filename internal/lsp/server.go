package lsp

import (
	"context"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/chartlint/chartlint/chart"
)

// name is the server's, and the source of its diagnostics.
const name = "chartlint"

type phase int

const (
	starting phase = iota
	running
	stopped
)

// server holds one editor's session. Its methods run with mu held.
type server struct {
	protocol.UnimplementedServer

	client  protocol.Client
	version string
	exited  chan error
	// edited wakes checkAfterEdits.
	edited chan struct{}

	mu       sync.Mutex
	phase    phase
	canWatch bool
	// pending is set from an edit until the next check.
	pending bool
	// loader has the text of the open documents as its overlay.
	loader *chart.Loader
	// documents are the open ones, by path.
	documents map[string]*document
	// charts are those that have an open document, by folder.
	charts map[string]*openChart
	// shown holds the paths for which the editor has diagnostics.
	shown map[string]bool
}

// document is a file that the editor has open.
type document struct {
	uri     uri.URI
	version int32
	// chart is the folder of the chart that it belongs to. It is empty for a file in no chart.
	chart string
}

func newServer(client protocol.Client, version string) *server {
	loader := chart.NewLoader()
	loader.Overlay, loader.KeepTrees = map[string][]byte{}, true
	return &server{
		client: client, version: version, loader: loader,
		exited: make(chan error, 1), edited: make(chan struct{}, 1),
		documents: map[string]*document{}, charts: map[string]*openChart{}, shown: map[string]bool{},
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.phase = running
	if w := params.Capabilities.Workspace; w != nil && w.DidChangeWatchedFiles != nil {
		dynamic := w.DidChangeWatchedFiles.DynamicRegistration
		s.canWatch = dynamic != nil && *dynamic
	}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
			HoverProvider:      protocol.Boolean(true),
			DefinitionProvider: protocol.Boolean(true),
		},
	}, nil
}

// Initialized asks to hear of changes made outside the editor, such as a checkout.
func (s *server) Initialized(ctx context.Context, _ *protocol.InitializedParams) error {
	if !s.canWatch {
		return nil
	}
	options, err := protocol.Marshal(protocol.DidChangeWatchedFilesRegistrationOptions{
		Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*.{yaml,yml,tpl,txt,json,lock,tgz,helmignore}")}},
	})
	if err != nil {
		return err
	}
	// The answer arrives on the loop that runs this handler, so the call cannot be waited for here.
	go func(ctx context.Context) {
		err := s.client.RegisterCapability(ctx, &protocol.RegistrationParams{Registrations: []protocol.Registration{
			{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: options},
		}})
		if err != nil {
			s.log(ctx, "changes on disk will show at the next edit: "+err.Error())
		}
	}(jsonrpc2.DetachContext(ctx))
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	if opened := params.TextDocument; opened.URI.IsFile() {
		s.store(opened.URI, opened.Version, opened.Text)
	}
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok && params.TextDocument.URI.IsFile() {
			s.store(params.TextDocument.URI, params.TextDocument.Version, whole.Text)
		}
	}
	return nil
}

func (s *server) store(at uri.URI, version int32, text string) {
	path := at.FsPath()
	s.documents[path] = &document{uri: at, version: version}
	s.loader.Overlay[path] = []byte(text)
	s.touchBuffer(path)
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	path := params.TextDocument.URI.FsPath()
	delete(s.documents, path)
	delete(s.loader.Overlay, path)
	s.touchBuffer(path)
	return nil
}

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.touchDisk()
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.touchDisk()
	return nil
}

// log writes to the editor's log. A failure means that the editor has gone, which ends Serve.
func (s *server) log(ctx context.Context, message string) {
	_ = s.client.LogMessage(ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: message})
}

// alert shows an error to the user. It fails only as log does.
func (s *server) alert(ctx context.Context, err error) {
	_ = s.client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: name + ": " + err.Error()})
}

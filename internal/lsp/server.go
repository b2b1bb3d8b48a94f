package lsp

import (
	"context"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/chartlint/chartlint/internal/workspace"
)

// name is the server's, and the source of its diagnostics.
const name = "chartlint"

type phase int

const (
	starting phase = iota
	running
	stopped
)

// server holds one editor's session. Its handlers run one at a time, until one lets the next go ahead.
type server struct {
	protocol.UnimplementedServer

	client    protocol.Client
	version   string
	exited    chan error
	workspace *workspace.Workspace
	stopWork  context.CancelFunc
	// uris holds the URI of each open file as the editor spells it, by path.
	uris sync.Map

	phase phase
	// canWatch and canNest say whether the editor reports changes on disk, and takes symbols within symbols.
	canWatch, canNest bool
}

func newServer(ctx context.Context, client protocol.Client, version string) *server {
	s := &server{client: client, version: version, exited: make(chan error, 1)}
	work, stop := context.WithCancel(ctx)
	s.workspace, s.stopWork = workspace.New(work, &publisher{server: s, ctx: ctx}), stop
	return s
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.phase = running
	if w := params.Capabilities.Workspace; w != nil && w.DidChangeWatchedFiles != nil {
		s.canWatch = isSet(w.DidChangeWatchedFiles.DynamicRegistration)
	}
	var rename protocol.RenameProvider = protocol.Boolean(true)
	if d := params.Capabilities.TextDocument; d != nil {
		s.canNest = d.DocumentSymbol != nil && isSet(d.DocumentSymbol.HierarchicalDocumentSymbolSupport)
		if d.Rename != nil && isSet(d.Rename.PrepareSupport) {
			rename = &protocol.RenameOptions{PrepareProvider: new(true)}
		}
	}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			CodeActionProvider:     &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{".", "$", `"`}},
			HoverProvider:          protocol.Boolean(true),
			DefinitionProvider:     protocol.Boolean(true),
			ReferencesProvider:     protocol.Boolean(true),
			DocumentSymbolProvider: protocol.Boolean(true),
			RenameProvider:         rename,
		},
	}, nil
}

func isSet(capability *bool) bool { return capability != nil && *capability }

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
	s.store(params.TextDocument.URI, params.TextDocument.Version, params.TextDocument.Text)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.store(params.TextDocument.URI, params.TextDocument.Version, whole.Text)
		}
	}
	return nil
}

func (s *server) store(at uri.URI, version int32, text string) {
	if at.IsFile() {
		s.uris.Store(at.FsPath(), at)
		s.workspace.Edit(at.FsPath(), version, text)
	}
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	if at := params.TextDocument.URI; at.IsFile() {
		s.uris.Delete(at.FsPath())
		s.workspace.Close(at.FsPath())
	}
	return nil
}

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.workspace.DiskChanged()
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.workspace.DiskChanged()
	return nil
}

// log writes to the editor's log. A failure means that the editor has gone, which ends Serve.
func (s *server) log(ctx context.Context, message string) {
	_ = s.client.LogMessage(ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: message})
}

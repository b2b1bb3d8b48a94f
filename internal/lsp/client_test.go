package lsp

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/chart/charttest"
)

// patience only turns a hang into a failure.
const patience = time.Minute

// client is an editor, at the other end of a server's pipe.
type client struct {
	testing.TB
	protocol.Server

	dir      string
	inbox    *inbox
	conn     jsonrpc2.Conn
	served   chan error
	buffers  map[string]string
	versions map[string]int32
	// shown is what the server last published for each file.
	shown map[uri.URI]*protocol.PublishDiagnosticsParams
}

type inbox struct {
	protocol.UnimplementedClient

	published  chan *protocol.PublishDiagnosticsParams
	alerts     chan string
	registered chan string
}

func (i *inbox) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	i.published <- params
	return nil
}

func (i *inbox) ShowMessage(_ context.Context, params *protocol.ShowMessageParams) error {
	i.alerts <- params.Message
	return nil
}

func (i *inbox) RegisterCapability(ctx context.Context, params *protocol.RegistrationParams) error {
	jsonrpc2.Async(ctx) // the pipe has no buffer, so the editor must go on reading while it answers
	i.registered <- params.Registrations[0].Method
	return nil
}

func receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("the server sent nothing")
	}
	return value
}

// connect starts a server for a folder, and does not initialize it.
func connect(t testing.TB, dir string) *client {
	near, far := net.Pipe()
	e := &client{
		TB: t, dir: dir, served: make(chan error, 1),
		inbox: &inbox{
			published: make(chan *protocol.PublishDiagnosticsParams, 4096), alerts: make(chan string, 16), registered: make(chan string, 1),
		},
		conn:    jsonrpc2.NewConn(jsonrpc2.NewStream(near), jsonrpc2.WithCodec(codec{})),
		buffers: map[string]string{}, versions: map[string]int32{}, shown: map[uri.URI]*protocol.PublishDiagnosticsParams{},
	}
	e.Server = protocol.ServerDispatcher(e.conn)
	e.conn.Go(t.Context(), protocol.ClientHandler(e.inbox, jsonrpc2.MethodNotFoundHandler))
	go func() { e.served <- Serve(t.Context(), far, far, "1.2.3") }()
	t.Cleanup(func() { e.must(near.Close()) })
	return e
}

func (e *client) initialize() *client {
	_, err := e.Initialize(e.Context(), &protocol.InitializeParams{Capabilities: protocol.ClientCapabilities{
		Workspace: &protocol.WorkspaceClientCapabilities{
			DidChangeWatchedFiles: &protocol.DidChangeWatchedFilesClientCapabilities{DynamicRegistration: new(true)},
		},
	}})
	e.must(err)
	e.must(e.Initialized(e.Context(), &protocol.InitializedParams{}))
	return e
}

// start writes a chart from a txtar archive, and returns an editor on it.
func start(t *testing.T, archive string) *client {
	e := connect(t, filepath.Join(t.TempDir(), "my chärt"))
	e.write("Chart.yaml", "apiVersion: v2\nname: demo\nversion: 0.1.0\n")
	for _, file := range txtar.Parse([]byte(archive)).Files {
		e.write(file.Name, string(file.Data))
	}
	return e.initialize()
}

func (e *client) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *client) id(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.dir, name))}
}

func (e *client) write(name, text string) {
	charttest.WriteFile(e.TB, filepath.Join(e.dir, name), text)
}

func (e *client) open(name string) {
	data, err := os.ReadFile(filepath.Join(e.dir, name))
	e.must(err)
	e.edit(name, string(data))
}

// edit sets a buffer's text, and opens it if need be.
func (e *client) edit(name, text string) {
	_, isOpen := e.buffers[name]
	e.buffers[name] = text
	e.versions[name]++
	if !isOpen {
		e.must(e.DidOpen(e.Context(), &protocol.DidOpenTextDocumentParams{
			TextDocument: protocol.TextDocumentItem{URI: e.id(name).URI, LanguageID: "helm", Version: e.versions[name], Text: text},
		}))
		return
	}
	e.must(e.DidChange(e.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(name), Version: e.versions[name]},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}))
}

func (e *client) close(name string) {
	delete(e.buffers, name)
	e.must(e.DidClose(e.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id(name)}))
}

// await takes in diagnostics until a condition holds.
func (e *client) await(what string, holds func() bool) {
	e.Helper()
	for timeout := time.After(patience); !holds(); {
		select {
		case params := <-e.inbox.published:
			e.shown[params.URI] = params
		case <-timeout:
			e.Fatalf("waited in vain for %s", what)
		}
	}
}

// sync waits until every buffer has been checked.
func (e *client) sync() {
	e.Helper()
	for name := range e.buffers {
		e.await("the diagnostics of "+name, func() bool {
			params := e.shown[e.id(name).URI]
			return params != nil && params.Version == protocol.NewOptional(e.versions[name])
		})
	}
}

// expect waits until a file shows so many diagnostics of a rule, and returns them.
func (e *client) expect(name, rule string, count int) (found []protocol.Diagnostic) {
	e.Helper()
	e.sync()
	e.await(fmt.Sprintf("%d of %s in %s", count, rule, name), func() bool {
		found = nil
		if params := e.shown[e.id(name).URI]; params != nil {
			found = slices.DeleteFunc(slices.Clone(params.Diagnostics), func(d protocol.Diagnostic) bool { return d.Code != protocol.String(rule) })
		}
		return len(found) == count
	})
	return found
}

// at returns the place in a buffer where some text first starts.
func (e *client) at(name, text string) protocol.TextDocumentPositionParams {
	e.Helper()
	before, _, found := strings.Cut(e.buffers[name], text)
	if !found {
		e.Fatalf("no %q in %s", text, name)
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return protocol.TextDocumentPositionParams{
		TextDocument: e.id(name),
		Position:     protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))},
	}
}

// actions returns the code actions at some text, by title.
func (e *client) actions(name, text string) map[string]*protocol.CodeAction {
	e.sync()
	at := e.at(name, text).Position
	list, err := e.CodeAction(e.Context(), &protocol.CodeActionParams{TextDocument: e.id(name), Range: protocol.Range{Start: at, End: at}})
	e.must(err)
	actions := map[string]*protocol.CodeAction{}
	for _, item := range list {
		action := item.(*protocol.CodeAction)
		actions[action.Title] = action
	}
	return actions
}

// choose applies a code action, whose one edit must be within a line, and returns the new text.
func (e *client) choose(name, text, title string) string {
	e.Helper()
	actions := e.actions(name, text)
	if actions[title] == nil {
		e.Fatalf("no action %q among %v", title, actions)
	}
	edit := actions[title].Edit.Changes[e.id(name).URI][0]
	lines := strings.Split(e.buffers[name], "\n")
	from, to := edit.Range.Start, edit.Range.End
	units := utf16.Encode([]rune(lines[from.Line]))
	lines[from.Line] = string(utf16.Decode(units[:from.Character])) + edit.NewText + string(utf16.Decode(units[to.Character:]))
	e.edit(name, strings.Join(lines, "\n"))
	return e.buffers[name]
}

package lsp

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/chartlint/chartlint/chart/source"
)

const (
	notes   = "templates/NOTES.txt"
	helpers = "templates/_helpers.tpl"
	dashed  = "{{ .Values.my-key }}\n"
)

func TestDiagnosticsArriveUnasked(t *testing.T) {
	e := start(t, "")
	e.edit(notes, "first\r\n😀é {{ .Values.my-key }}\r\n")
	params := receive(t, e.inbox.published)
	if version, _ := params.Version.Get(); params.URI != e.id(notes).URI || version != 1 {
		t.Fatalf("got %+v", params)
	}
	e.shown[params.URI] = params
	d := e.expect(notes, "dashed-key", 1)[0]
	want := protocol.Range{Start: protocol.Position{Line: 1, Character: 7}, End: protocol.Position{Line: 1, Character: 21}}
	if d.Range != want || d.Severity != protocol.DiagnosticSeverityError || !strings.Contains(fmt.Sprint(d.Message), "\nhelp: ") {
		t.Errorf("got %+v", d)
	}
}

func TestPositions(t *testing.T) {
	file := source.NewFile("/x", []byte("a😀é\rb"))
	for offset := range file.Text {
		if back := offsetOf(file, positionOf(file, offset)); back != offset {
			t.Errorf("%d comes back as %d", offset, back)
		}
	}
	for position, want := range map[protocol.Position]int{{Character: 2}: 1, {Character: 99}: 7, {Line: 9}: 9} {
		if got := offsetOf(file, position); got != want {
			t.Errorf("%+v is at %d, want %d", position, got, want)
		}
	}
}

func TestBareCREndsALine(t *testing.T) {
	e := start(t, "")
	e.edit(notes, "one\rtwo\r\r\n"+dashed)
	if at := e.expect(notes, "dashed-key", 1)[0].Range.Start; at != (protocol.Position{Line: 3, Character: 3}) {
		t.Errorf("got %+v", at)
	}
}

func TestEditInOneFileChangesAnother(t *testing.T) {
	const define = `{{ define "demo.name" }}%s{{ end }}`
	e := start(t, "-- templates/_z.tpl --\n"+fmt.Sprintf(define, "z"))
	e.edit(helpers, fmt.Sprintf(define, "other"))
	d := e.expect("templates/_z.tpl", "define-collision", 1)[0]
	if related := d.RelatedInformation; len(related) != 1 || related[0].Location.URI != e.id(helpers).URI {
		t.Errorf("related: %+v", related)
	}
	e.edit(helpers, "")
	e.expect("templates/_z.tpl", "define-collision", 0)
}

func TestClosing(t *testing.T) {
	e := start(t, "-- "+notes+" --\n"+dashed+"-- values.yaml --\n")
	e.open("values.yaml")
	e.edit(notes, "mended, but not saved")
	e.expect(notes, "dashed-key", 0)
	e.close(notes)
	e.expect(notes, "dashed-key", 1)
	e.close("values.yaml")
	e.expect(notes, "dashed-key", 0)
}

func TestSubchartIsCheckedWithItsParent(t *testing.T) {
	e := start(t, "-- "+notes+" --\n"+dashed+"-- charts/sub/Chart.yaml --\napiVersion: v2\nname: sub\nversion: 1.0.0\n")
	e.open("charts/sub/Chart.yaml")
	e.expect(notes, "dashed-key", 1)
}

func TestFilesOutsideChartsAreLeftAlone(t *testing.T) {
	e := start(t, "")
	e.edit("../other.yaml", dashed)
	e.must(e.DidOpen(t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: "untitled:new", Text: dashed}}))
	delete(e.buffers, "../other.yaml")
	e.edit(notes, "")
	if e.sync(); len(e.shown) != 1 {
		t.Errorf("got %v", e.shown)
	}
}

func TestConfigurationFollowsTheDisk(t *testing.T) {
	e := start(t, "-- "+notes+" --\n"+dashed)
	if method := receive(t, e.inbox.registered); method != protocol.MethodWorkspaceDidChangeWatchedFiles {
		t.Errorf("registered for %s", method)
	}
	configure := func(text string) {
		e.write("../.chartlint.yaml", text)
		e.must(e.DidChangeWatchedFiles(t.Context(), &protocol.DidChangeWatchedFilesParams{
			Changes: []protocol.FileEvent{{URI: e.id("../.chartlint.yaml").URI, Type: protocol.FileChangeTypeChanged}},
		}))
	}
	e.open(notes)
	e.expect(notes, "dashed-key", 1)
	configure("disable: [dashed-key]\n")
	e.expect(notes, "dashed-key", 0)

	configure("disable: [dashed-kye]\n")
	alert := receive(t, e.inbox.alerts)
	e.edit(notes, dashed+"more")
	e.sync()
	if !strings.Contains(alert, ".chartlint.yaml:1") || len(e.inbox.alerts) > 0 {
		t.Errorf("got %q and %d more, want one error with its place", alert, len(e.inbox.alerts))
	}
	configure("")
	e.expect(notes, "dashed-key", 1)
}

func TestQuickFix(t *testing.T) {
	e := start(t, "")
	e.edit(notes, "😀 "+dashed+"plain\n")
	if actions := e.actions(notes, "plain"); len(actions) > 0 {
		t.Errorf("a clean line offers %v", actions)
	}
	if got, want := e.choose(notes, "my-key", "read the key with index"), "😀 {{ index .Values \"my-key\" }}\nplain\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	e.expect(notes, "dashed-key", 0)
}

func TestUnsafeFixSaysSo(t *testing.T) {
	e := start(t, "")
	e.edit(notes, "{{ .Values.replicas-1 }}")
	actions := e.actions(notes, "replicas")
	if action := actions["read the key with index (unsafe)"]; action == nil || *action.IsPreferred {
		t.Errorf("got %v", actions)
	}
}

func TestLifecycle(t *testing.T) {
	e := connect(t, t.TempDir())
	_, err := e.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: protocol.TextDocumentPositionParams{TextDocument: e.id("x")}})
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != jsonrpc2.ServerNotInitialized {
		t.Errorf("before initialize: %v", err)
	}
	e.initialize()
	e.must(e.conn.Notify(t.Context(), "$/unheardOf", nil))
	e.must(e.conn.Notify(t.Context(), protocol.MethodTextDocumentDidOpen, []int{1}))
	if _, err := e.conn.Call(t.Context(), "unheard/of", []int{}, nil); !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
		t.Errorf("an unknown request: %v", err)
	}
	e.must(e.Shutdown(t.Context()))
	e.must(e.Exit(t.Context()))
	e.must(receive(t, e.served))
}

func TestExitWithoutShutdown(t *testing.T) {
	e := start(t, "")
	e.must(e.Exit(t.Context()))
	if err := receive(t, e.served); !errors.Is(err, ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
}

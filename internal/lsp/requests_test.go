package lsp

import (
	"errors"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// What the answers are is tested in package editor. These see each of them through the protocol.
const navigable = `-- values.yaml --
image:
  tag: v1
-- templates/NOTES.txt --
😀 {{ .Values.image.tag }}
`

// tagInNotes is where navigable reads the key.
var tagInNotes = protocol.Range{Start: protocol.Position{Character: 20}, End: protocol.Position{Character: 23}}

func TestCompletionOfAFileThatIsOpenedHalfTyped(t *testing.T) {
	e := start(t, navigable)
	e.edit(notes, "😀 {{ .Values.image.tag\n")
	at := e.at(notes, "\n")
	result, err := e.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at})
	e.must(err)
	items := result.(*protocol.CompletionList).Items
	if len(items) != 1 || *items[0].TextEdit.(*protocol.TextEdit) != (protocol.TextEdit{Range: tagInNotes, NewText: "tag"}) {
		t.Errorf("got %+v", items)
	}
}

func TestHoverDefinitionAndReferences(t *testing.T) {
	e := start(t, navigable)
	e.open(notes)
	at := e.at(notes, "tag")

	hover, err := e.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: at})
	e.must(err)
	if text := hover.Contents.(*protocol.MarkupContent); text.Kind != protocol.MarkupKindPlainText || !strings.Contains(text.Value, "default: v1") {
		t.Errorf("hover: got %+v", text)
	}
	definition, err := e.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at})
	e.must(err)
	if got := definition.(protocol.LocationSlice); len(got) != 1 || got[0].URI != e.id("values.yaml").URI || got[0].Range.Start.Line != 1 {
		t.Errorf("definition: got %+v", got)
	}
	references, err := e.References(t.Context(), &protocol.ReferenceParams{TextDocumentPositionParams: at})
	e.must(err)
	if len(references) != 1 || references[0].Range != tagInNotes {
		t.Errorf("references: got %+v", references)
	}
}

func TestRenameSeesTheLastKeystroke(t *testing.T) {
	e := start(t, navigable)
	e.open(notes)
	e.sync()
	e.edit(notes, e.buffers[notes]+"{{ with .Values.image }}{{ .tag }}{{ end }}")
	params := &protocol.RenameParams{TextDocumentPositionParams: e.at(notes, "tag"), NewName: "version"}
	edit, err := e.Rename(t.Context(), params)
	e.must(err)
	if got := edit.Changes[e.id(notes).URI]; len(got) != 2 || got[0].Range != tagInNotes || len(edit.Changes[e.id("values.yaml").URI]) != 1 {
		t.Errorf("got %+v", edit.Changes)
	}

	e.edit(notes, e.buffers[notes]+"{{ toYaml .Values.image }}")
	_, err = e.Rename(t.Context(), params)
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || !strings.Contains(refusal.Message, ".Values.image as a whole") {
		t.Errorf("got %v", err)
	}
}

func TestSymbolsAreFlatForAnEditorThatCannotNest(t *testing.T) {
	e := start(t, navigable)
	e.open("values.yaml")
	result, err := e.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.id("values.yaml")})
	e.must(err)
	if got := result.(protocol.SymbolInformationSlice); len(got) != 2 || got[1].Name != "tag" || *got[1].ContainerName != "image" {
		t.Errorf("got %+v", got)
	}
}

func TestValuesFileBesideTheChart(t *testing.T) {
	const prod = "../values-prod.yaml"
	e := start(t, navigable)
	e.edit(prod, "image:\n  Tag: v2\n")
	e.expect(prod, "unknown-override", 1)
	if got, want := e.choose(prod, "Tag", "write tag (unsafe)"), "image:\n  tag: v2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	e.expect(prod, "unknown-override", 0)
}

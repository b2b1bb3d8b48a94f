package lsp

import (
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/chartlint/chartlint/chart/source"
)

// positionOf returns an offset as the protocol counts: from 0, in UTF-16 units, and with a bare CR ending a line as in YAML.
func positionOf(file *source.File, offset int) protocol.Position {
	file = file.AsYAML()
	line := file.Position(offset).Line
	units := 0
	for _, r := range file.Text[file.Line(line).Start:offset] {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(line - 1), Character: uint32(units)}
}

// offsetOf is the inverse of positionOf. A position past the end of its line is that end.
func offsetOf(file *source.File, p protocol.Position) int {
	if file = file.AsYAML(); int(p.Line) >= file.Position(len(file.Text)).Line {
		return len(file.Text)
	}
	line := file.Line(int(p.Line) + 1)
	units := 0
	for i, r := range line.Text() {
		if units += utf16.RuneLen(r); units > int(p.Character) {
			return line.Start + i
		}
	}
	return line.End
}

func rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: positionOf(span.File, span.Start), End: positionOf(span.File, span.End)}
}

// uriOf returns a file's URI, as the editor gave it if the file is open.
func (s *server) uriOf(path string) uri.URI {
	if spelt, isOpen := s.uris.Load(path); isOpen {
		return spelt.(uri.URI)
	}
	return uri.File(path)
}

// locationOf returns a place, unless there is none that an editor can open.
func (s *server) locationOf(span source.Span) (protocol.Location, bool) {
	if span.File == nil || span.File.Archived {
		return protocol.Location{}, false
	}
	return protocol.Location{URI: s.uriOf(span.File.Path), Range: rangeOf(span)}, true
}

// locationsOf returns those of the places that an editor can open.
func (s *server) locationsOf(spans []source.Span) []protocol.Location {
	locations := []protocol.Location{}
	for _, span := range spans {
		if location, ok := s.locationOf(span); ok {
			locations = append(locations, location)
		}
	}
	return locations
}

package values

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
)

const (
	separator    = "---"
	maxDocuments = 100
)

// readFor reads a values file as a major version of Helm does. Helm 3 reads its first document, and Helm 4 merges
// them all. For 0, which is both, the values are those of the first and the problem is that of any.
// The document is nil where the values are not known.
func readFor(helm int, file *source.File, origin Origin) (*document, *Problem) {
	doc, problem := readValues(file, origin)
	if problem != nil || helm == 3 {
		return doc, problem
	}
	root := doc.root
	later, problem := laterDocuments(file)
	for i := 0; i < len(later) && problem == nil; i++ {
		var next *document
		if next, problem = readPart(later[i], origin); problem == nil {
			root = overlay(next.root, root)
		} else {
			problem.Message = "Helm 4 reads every document of a values file, and fails here: " + problem.Message
		}
	}
	switch {
	case helm != 4:
	case problem != nil:
		doc = nil
	default:
		doc.root = root
	}
	return doc, problem
}

func hasSeveralDocuments(file *source.File) bool {
	later, problem := laterDocuments(file)
	return later != nil || problem != nil
}

// laterDocuments returns the text of each document after the first. Helm 4 splits a file at its lines before it parses any.
func laterDocuments(file *source.File) (later []source.Span, problem *Problem) {
	if !strings.HasPrefix(file.Text, separator) && !strings.Contains(file.Text, "\n"+separator) {
		return nil, nil
	}
	at, begun := 0, false
	for line := range strings.Lines(file.Text) {
		rest, separates := strings.CutPrefix(line, separator)
		rest = strings.TrimSpace(rest)
		isBlank := rest == "" || rest[0] == '#'
		switch {
		case separates && !isBlank:
			return nil, &Problem{Span: lineAt(file, file.Position(at).Line), Message: "Helm 4 allows only a comment after " + separator + " in a values file"}
		case separates && len(later)+1 == maxDocuments:
			return nil, &Problem{Span: lineAt(file, file.Position(at).Line), Message: fmt.Sprintf("the file has more than %d documents", maxDocuments)}
		case separates && begun:
			if len(later) > 0 {
				later[len(later)-1].End = at
			}
			later = append(later, file.Span(at+len(line), len(file.Text)))
		}
		begun = begun || separates || !isBlank && line[0] != '%'
		at += len(line)
	}
	return later, nil
}

// readPart is readValues for one document of a file.
func readPart(part source.Span, origin Origin) (*document, *Problem) {
	alone, problem := readValues(&source.File{Path: part.File.Path, Text: part.Text()}, origin)
	move := func(span *source.Span) {
		if span.File != nil && span.File != part.File {
			*span = part.File.Span(part.Start+span.Start, part.Start+span.End)
		}
	}
	if problem != nil {
		move(&problem.Span)
		return nil, problem
	}
	var moveAll func(*entry)
	moveAll = func(e *entry) {
		move(&e.Key)
		move(&e.Span)
		for _, below := range e.parts {
			moveAll(below)
		}
	}
	moveAll(alone.root)
	for i := range alone.repeats {
		move(&alone.repeats[i].First)
		move(&alone.repeats[i].Second)
	}
	return alone, nil
}

// withoutNulls returns the defaults as Helm 4 leaves them: a null is no key of its map, unless that lies in a list.
// The entry stays among the parts, since the file still declares the key.
func withoutNulls(e *entry) *entry {
	if !e.isMap() {
		return e
	}
	parts := make([]*entry, len(e.parts))
	for i, part := range e.parts {
		if parts[i] = withoutNulls(part); part.Value == nil {
			parts[i] = part.named(part.name)
			parts[i].dropped = true
		}
	}
	return e.withParts(parts)
}

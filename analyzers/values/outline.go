package values

import "github.com/chartlint/chartlint/chart/source"

// Written is a key, or an item of a list, as one file has it.
type Written struct {
	Known
	// Name is empty for an item.
	Name   string
	IsItem bool
	// Anchored is set within a value that an alias refers to.
	Anchored bool
	// Parts are the keys or items of the value. Those that an alias brings have the places of its anchor's.
	Parts []Written
}

// Outline returns the top-level keys of a values file, or the problem for which Helm refuses it.
func Outline(file *source.File) ([]Written, *Problem) {
	doc, problem := readValues(file, FromUser)
	if problem != nil {
		return nil, problem
	}
	return doc.root.written(), nil
}

// Document is a YAML map with the place of every part.
type Document struct {
	Root    Written
	Repeats []Repeat
}

// ReadFile reads a values file as a major version of Helm does, or both for 0.
func ReadFile(helm int, file *source.File) (Document, *Problem) {
	return outlined(readFor(helm, file, FromUser))
}

// ReadPart reads some whole lines of a file as if they were a values file.
func ReadPart(lines source.Span) (Document, *Problem) { return outlined(readPart(lines, FromUser)) }

func outlined(doc *document, problem *Problem) (Document, *Problem) {
	if problem != nil {
		return Document{}, problem
	}
	return Document{Written{Known: doc.root.Known, Parts: doc.root.written()}, doc.repeats}, nil
}

func (e *entry) written() []Written {
	parts := make([]Written, len(e.parts))
	for i, part := range e.parts {
		parts[i] = Written{Known: part.Known, Name: part.name, IsItem: !e.isMap(), Anchored: part.anchored, Parts: part.written()}
	}
	return parts
}

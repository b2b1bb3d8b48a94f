package values

import "github.com/chartlint/chartlint/chart/source"

// Written is a key, or an item of a list, as one file has it.
type Written struct {
	Known
	// Name is empty for an item.
	Name   string
	IsItem bool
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

func (e *entry) written() []Written {
	parts := make([]Written, len(e.parts))
	for i, part := range e.parts {
		parts[i] = Written{Known: part.Known, Name: part.name, IsItem: !e.isMap(), Parts: part.written()}
	}
	return parts
}

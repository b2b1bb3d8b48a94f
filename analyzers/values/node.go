// Package values knows what each value of a chart may be, and where it is declared.
package values

import "github.com/chartlint/chartlint/internal/source"

// Origin says where a known value comes from.
type Origin uint8

// The origins.
const (
	FromDefaults Origin = iota // values.yaml, of the chart or of a parent
	FromUser                   // -f or --set
	FromCI                     // ci/*-values.yaml
	FromExample                // commented out in values.yaml
)

// Known is one value that a path is known to take.
type Known struct {
	// Value is as Helm decodes it.
	Value  any
	Origin Origin
	// Key and Span are the places of the key and of its value. Both are zero for --set.
	Key, Span source.Span
}

// Node is one path into the values of a release. The tree holds every path
// that some evidence names, and grows as templates ask for others.
type Node struct {
	// ID numbers the nodes of a tree from 0.
	ID     int
	Parent *Node
	// Key is empty for the root and for an item.
	Key string
	// IsItem marks the node that stands for every entry of its parent at once.
	IsItem bool
	// InItem is set for an item and for everything below it.
	InItem bool

	// Declared reports whether the defaults have the key, even as null.
	// Below an item it speaks of the first default entry, as Default does.
	Declared bool
	Default  any
	// Documented reports whether the schema or a commented example names the key.
	Documented bool
	// Foreign is set where an absent dependency or a values file that does not
	// parse may declare anything.
	Foreign bool
	// Kinds is what all the evidence allows when the value is not nil. It is
	// Any without Nil where there is no evidence.
	Kinds Kind
	// Known lists the values that the path takes, the default first. Below an
	// item it has those of every known entry.
	Known []Known
	// Enum is the schema's list of allowed values, if it has one.
	Enum []any
}

package config

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/chartlint/chartlint/analyzers/spell"
)

// decoder walks the nodes of a file and collects its mistakes, each with its place.
type decoder struct {
	file string
	errs []error
}

// fields maps each key of a mapping to what reads its value.
type fields map[string]func(*yaml.Node)

func (d *decoder) fail(n *yaml.Node, err error) {
	d.errs = append(d.errs, fmt.Errorf("%s:%d:%d: %w", d.file, n.Line, n.Column, err))
}

// expect returns the node, or its anchor's, if that is of the kind wanted.
func (d *decoder) expect(n *yaml.Node, kind yaml.Kind, what string) (*yaml.Node, bool) {
	at := n
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Kind != kind {
		d.fail(at, errors.New("expected "+what))
	}
	return n, n.Kind == kind
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

func (d *decoder) entries(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		n, ok := d.expect(n, yaml.MappingNode, "a mapping of the form key: value")
		if !ok {
			return
		}
		lines := map[string]int{}
		for pair := range slices.Chunk(n.Content, 2) {
			key := pair[0]
			if line, twice := lines[key.Value]; twice {
				d.fail(key, fmt.Errorf("%q is already set on line %d", key.Value, line))
				continue
			}
			lines[key.Value] = key.Line
			if !yield(key, pair[1]) {
				return
			}
		}
	}
}

func (d *decoder) items(n *yaml.Node) []*yaml.Node {
	if n, ok := d.expect(n, yaml.SequenceNode, "a list, such as [a, b]"); ok {
		return n.Content
	}
	return nil
}

// record reads a mapping with fixed keys. A key with no value counts as not set.
func (d *decoder) record(n *yaml.Node, known fields) {
	for key, value := range d.entries(n) {
		switch read := known[key.Value]; {
		case read == nil:
			d.fail(key, unknownKey(key.Value, slices.Sorted(maps.Keys(known))))
		case !isNull(value):
			read(value)
		}
	}
}

func unknownKey(key string, known []string) error {
	if near, ok := spell.Nearest(key, known); ok {
		return fmt.Errorf("unknown key %q: did you mean %s?", key, near)
	}
	return fmt.Errorf("unknown key %q: the keys are %s", key, strings.Join(known, ", "))
}

// scalar reads a value from its text as written, so that 1.30 keeps its zero.
func scalar[T any](d *decoder, into *T, parse func(string) (T, error)) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if n, ok := d.expect(n, yaml.ScalarNode, "a single value"); ok {
			var err error
			if *into, err = parse(n.Value); err != nil {
				d.fail(n, err)
			}
		}
	}
}

func list[T any](d *decoder, into *[]T, parse func(string) (T, error)) func(*yaml.Node) {
	return func(n *yaml.Node) {
		items := d.items(n)
		*into = make([]T, len(items))
		for i, item := range items {
			scalar(d, &(*into)[i], parse)(item)
		}
	}
}

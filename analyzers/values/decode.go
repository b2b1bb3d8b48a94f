package values

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
	helmyaml "sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// The limits on a values file.
const (
	maxDepth = 1000
	// maxAliased bounds the values that aliases stand for, counted in full.
	maxAliased = 400_000
)

// decoder gives parsed YAML the meaning that Helm's decoder gives it.
type decoder struct {
	cursor
	// file holds the cursor's text, or text of the same shape, at base.
	file   *source.File
	base   int
	origin Origin

	outline []*heading
	repeats []Repeat
	anchors map[*yaml.Node]anchor
	// count is the number of values so far, and aliased the part of it that aliases stand for.
	count, aliased int
	// deepest is the greatest depth reached in the current anchor.
	deepest int
	// end is the end of the last text read.
	end int

	// hashInScalar is set when a line of a quoted or plain scalar looks like a comment.
	hashInScalar bool
	problem      *Problem
}

type anchor struct {
	entry         *entry
	count, height int
}

// decode reads text whose lines and columns are those of the cursor's.
func (d *decoder) decode(text []byte) (*document, error) {
	n, err := parse(text)
	if err != nil {
		return nil, err
	}
	root := &heading{entry: &entry{Known: Known{Origin: d.origin, Span: d.span(0, 0)}}}
	if n != nil {
		d.value(n, root, 0)
	}
	if d.anchors != nil {
		if alias := chart.ExcessAlias(n); alias != nil {
			d.fail(alias, "%v", chart.ErrAliases)
		}
	}
	if d.problem != nil {
		return nil, errors.New(d.problem.Message)
	}
	return &document{root: root.entry, outline: append([]*heading{root}, d.outline...), repeats: d.repeats}, nil
}

func (d *decoder) span(start, end int) source.Span { return d.file.Span(d.base+start, d.base+end) }

func (d *decoder) fail(n *yaml.Node, format string, args ...any) {
	if d.problem == nil {
		at := d.seek(n)
		d.problem = &Problem{Span: d.span(at, d.lineEnd(at)), Message: fmt.Sprintf(format, args...)}
	}
}

// value fills in the entry of h.
func (d *decoder) value(n *yaml.Node, h *heading, depth int) {
	if depth > maxDepth {
		d.fail(n, "values are nested more than %d levels deep", maxDepth)
	}
	if d.problem != nil {
		return
	}
	count, deepest := d.count, d.deepest
	d.count, d.deepest = d.count+1, depth
	start := d.content(n)
	switch n.Kind {
	case yaml.AliasNode:
		d.alias(n, h.entry, depth)
		d.end = min(start+len("*")+len(n.Value), len(d.text))
	case yaml.ScalarNode:
		h.Value = d.jsonScalar(n)
		d.readScalar(n, start)
	default:
		d.collection(n, h, start, depth)
	}
	if n.Kind != yaml.AliasNode {
		h.Span = d.span(start, d.end)
	}
	if len(n.Content) == 0 {
		h.end = d.end
	}
	if n.Anchor != "" {
		d.remember(n, anchor{h.entry, d.count - count, d.deepest - depth})
	}
	d.deepest = max(d.deepest, deepest)
}

func (d *decoder) remember(n *yaml.Node, a anchor) {
	if d.anchors == nil {
		d.anchors = map[*yaml.Node]anchor{}
	}
	d.anchors[n] = a
}

// readScalar moves the end past a scalar.
func (d *decoder) readScalar(n *yaml.Node, start int) {
	d.end = d.scalarEnd(n, start)
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		return
	}
	_, rest, _ := strings.Cut(d.text[start:d.end], "\n")
	for line := range strings.Lines(rest) {
		d.hashInScalar = d.hashInScalar || strings.HasPrefix(line[indentOf(line):], "#")
	}
}

func (d *decoder) collection(n *yaml.Node, h *heading, start, depth int) {
	d.end = min(start+1, len(d.text))
	if n.Kind == yaml.MappingNode {
		d.mapping(n, h, depth)
	} else {
		d.sequence(n, h, depth)
	}
	// A pair in a flow sequence is a flow mapping with no braces.
	if n.Style&yaml.FlowStyle != 0 && start < len(d.text) && (d.text[start] == '{' || n.Kind == yaml.SequenceNode) {
		d.end = d.flowEnd(d.end)
	}
}

func (d *decoder) open(parent *heading, name string, start, end int) *heading {
	h := &heading{&entry{name: name, Known: Known{Origin: d.origin, Key: d.span(start, end)}}, parent, start, end}
	d.outline = append(d.outline, h)
	return h
}

func (d *decoder) sequence(n *yaml.Node, h *heading, depth int) {
	list := make([]any, len(n.Content))
	h.parts = make([]*entry, len(n.Content))
	for i, item := range n.Content {
		start := d.seek(item)
		part := d.open(h, "", start, start)
		d.value(item, part, depth+1)
		firstLine, _, _ := strings.Cut(d.text[start:max(start, d.end)], "\n")
		part.Key = d.span(start, start+len(firstLine))
		list[i], h.parts[i] = part.Value, part.entry
	}
	h.Value = list
}

func (d *decoder) mapping(n *yaml.Node, h *heading, depth int) {
	parts := make([]*entry, 0, len(n.Content)/2)
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		start := d.content(key)
		name := d.key(key, start)
		part := d.open(h, name, start, d.end)
		d.value(value, part, depth+1)
		if key.Tag == "!!merge" && key.Value == "<<" {
			parts = append(parts, d.merged(value, part.entry)...)
		} else {
			parts = append(parts, part.entry)
		}
	}
	h.setParts(parts)
	if len(h.Value.(map[string]any)) < len(parts) {
		h.parts = lastOfEach(parts)
		d.noteRepeats(h)
	}
}

// lastOfEach drops the keys that a later one of the same name replaces.
func lastOfEach(parts []*entry) []*entry {
	last := map[string]int{}
	for i, part := range parts {
		last[part.name] = i
	}
	kept := make([]*entry, 0, len(last))
	for i, part := range parts {
		if last[part.name] == i {
			kept = append(kept, part)
		}
	}
	return kept
}

func (d *decoder) key(n *yaml.Node, start int) string {
	d.count++
	scalar := n
	if n.Kind == yaml.AliasNode {
		scalar = n.Alias
		d.end = min(start+len("*")+len(n.Value), len(d.text))
		if target, ok := d.anchors[scalar]; ok {
			target.entry.markAnchored()
		}
	} else {
		d.readScalar(n, start)
	}
	if scalar.Kind != yaml.ScalarNode {
		d.fail(n, "a key here is a map or a list; if this is {{ template }} text, quote it")
		return ""
	}
	if n.Anchor != "" {
		d.remember(n, anchor{&entry{Known: Known{Value: d.jsonScalar(n), Span: d.span(start, d.end)}}, 1, 0})
	}
	name, ok := keyText(d.scalar(scalar))
	if !ok {
		d.fail(n, "Helm cannot turn the key %q into a string: quote it", scalar.Value)
	}
	return name
}

// merged returns the keys that a merge key brings, those that win last.
func (d *decoder) merged(n *yaml.Node, e *entry) []*entry {
	sources := []*entry{e}
	if n.Kind == yaml.SequenceNode {
		sources = e.parts
	}
	var parts []*entry
	for _, from := range slices.Backward(sources) {
		if !from.isMap() {
			d.fail(n, "the merge key << needs a map or a list of maps")
			return nil
		}
		parts = append(parts, from.parts...)
	}
	return parts
}

// alias shares the anchor's value, and keeps its place as the one to edit.
func (d *decoder) alias(n *yaml.Node, e *entry, depth int) {
	target, ok := d.anchors[n.Alias]
	if !ok {
		d.fail(n, "the anchor %s contains itself", n.Value)
		return
	}
	d.count += target.count
	d.aliased += target.count
	d.deepest = depth + target.height
	switch {
	case d.count > 1000 && d.aliased*100 > d.count*99:
		d.fail(n, "aliases make up over 99%% of the values, which Helm refuses")
	case d.aliased > maxAliased:
		d.fail(n, "aliases stand for more than %d values", maxAliased)
	case d.deepest > maxDepth:
		d.fail(n, "values are nested more than %d levels deep", maxDepth)
	}
	target.entry.markAnchored()
	e.Value, e.Span, e.parts = target.entry.Value, target.entry.Span, target.entry.parts
}

func (e *entry) markAnchored() {
	if !e.anchored {
		e.anchored = true
		for _, part := range e.parts {
			part.markAnchored()
		}
	}
}

// jsonScalar returns a scalar as it comes out of Helm's round trip through JSON.
func (d *decoder) jsonScalar(n *yaml.Node) any {
	switch v := d.scalar(n).(type) {
	case int64:
		return float64(v)
	case uint64:
		return float64(v)
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			d.fail(n, "Helm cannot hold the number %s: quote it", n.Value)
		}
		return v
	default:
		return v
	}
}

func (d *decoder) scalar(n *yaml.Node) any {
	switch {
	case n.Style == 0:
		return resolve(n.Value)
	case n.Style&yaml.TaggedStyle == 0 || n.Tag == "!!str" || !strings.HasPrefix(n.Tag, "!!"):
		return n.Value
	}
	// Standard tags are rare enough to leave to Helm's decoder.
	var value any
	if err := helmyaml.Unmarshal(fmt.Appendf(nil, "%s %q", n.Tag, n.Value), &value); err != nil {
		d.fail(n, "%q is not a valid %s", n.Value, n.Tag)
	}
	return value
}

package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/flow"
)

// Inventory works out the objects with immutable fields that some documents come to.
// Their mutable fields hold stand-ins. With trace they can tell where their text comes from.
func (s *Summary) Inventory(documents []*Document, in concrete.Input, trace bool) *Inventory {
	inv, r := &Inventory{}, s.concrete.Under(in)
	var done []*flow.Frame
	for _, d := range documents {
		if holds, known := r.Holds(d.when); slices.Contains(done, d.Root) || known && !holds && !s.Flow.DependsOnItem(d.when) {
			continue
		}
		done = append(done, d.Root)
		sealed := slices.ContainsFunc(documents, func(other *Document) bool { return other.Root == d.Root && other.sealed })
		key := printKey{d.Root, fmt.Sprintf("%#v", s.UsesOf(d.Root).Relevant(in.Values)), in.Name, in.Upgrade, sealed, trace}
		own := s.printed[key]
		if own == nil {
			own = &Inventory{}
			output := r.Print(d.Root, concrete.PrintOptions{Skips: newCutter(sealed).skips, Trace: trace})
			s.read(own, Object{Template: d.Root.Template.Name, output: output}, newCutter(sealed), in.Namespace)
			s.printed[key] = own
		}
		inv.Objects, inv.Unread = append(inv.Objects, own.Objects...), append(inv.Unread, own.Unread...)
	}
	return inv
}

// printKey is all that differs between the times that one comparison prints a template.
type printKey struct {
	root                   *flow.Frame
	values, release        string
	upgrade, sealed, trace bool
}

// Whole works out the objects of some templates with all their fields, where they can be read.
func (s *Summary) Whole(roots []*flow.Frame, in concrete.Input) *Inventory {
	inv, r := &Inventory{}, s.concrete.Under(in)
	for _, root := range roots {
		c := newCutter(true)
		c.whole = true
		s.read(inv, Object{Template: root.Template.Name, output: r.Print(root, concrete.PrintOptions{})}, c, in.Namespace)
	}
	return inv
}

// read adds the objects of a template's output. A line that is cut stays as an empty one.
func (s *Summary) read(inv *Inventory, o Object, c *cutter, namespace string) {
	var kept strings.Builder
	text, end := []byte(o.output.Text), 0
	finish := func(kind string) {
		o.text = kept.String()
		unknown := !o.output.IsSure(concrete.Range{Start: o.offset, End: end})
		if c.whole {
			o.Body, _ = apiserver.Parse([]byte(o.text)) // What has no body is noted below.
		} else {
			o.Body = s.bodyOf(kind, o.text)
		}
		if o.Body != nil {
			inv.add(o, namespace)
		} else if hasImmutableFields(kind) || kind == "" && unknown {
			inv.Unread = append(inv.Unread, Unread{o.Template, kind, unknown})
		}
		kept.Reset()
	}
	for line := range strings.Lines(o.output.Text) {
		kind := c.kind
		if isSeparator(text[end:]) {
			finish(kind)
			o.offset = end
		}
		if c.keeps(text[end : end+len(line)]) {
			kept.WriteString(strings.TrimSuffix(line, "\n"))
		}
		kept.WriteByte('\n')
		end += len(line)
	}
	finish(c.kind)
}

// bodyOf returns nil for a document that is empty, does not parse, or has no immutable fields.
func (s *Summary) bodyOf(kind, document string) map[string]any {
	if kind != "" && kind != "List" && !hasImmutableFields(kind) || strings.TrimSpace(document) == "" {
		return nil
	}
	body, done := s.bodies[document]
	if !done {
		if body, _ = apiserver.Parse([]byte(document)); body != nil { // The caller notes what has no body.
			standIn(body)
		}
		s.bodies[document] = body
	}
	return body
}

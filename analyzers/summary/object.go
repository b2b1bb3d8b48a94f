package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/refs"
)

// ID is what Helm matches the objects of two releases by.
type ID struct{ Kind, Namespace, Name string }

// Object is one that a release has.
type Object struct {
	ID
	// Body is as the API server gets it. It is shared, and must not be changed.
	Body map[string]any
	// Template is Helm's name for the file that prints it.
	Template string

	// output is nil for an object of a real render. The object's document starts at an offset of it, and text is what is kept of that.
	output *concrete.Output
	offset int
	text   string
	// within is the path of the object in its document, for an item of a List.
	within apiserver.Path
}

// Inventory is the objects of a release.
type Inventory struct {
	Objects []*Object
	// Unread holds the templates that print something whose kind or name is not known.
	Unread []Unread
}

// Unread is a document that could not be identified. Its Kind may be empty.
type Unread struct {
	Template, Kind string
	// Unknown is set when it may have immutable fields, and its text is not wrong but could not be worked out.
	Unknown bool
}

// Find returns the object with an ID, or nil.
func (inv *Inventory) Find(id ID) *Object {
	if i := slices.IndexFunc(inv.Objects, func(o *Object) bool { return o.ID == id }); i >= 0 {
		return inv.Objects[i]
	}
	return nil
}

// MayHide reports whether there may be an object of a kind besides those that are listed.
func (inv *Inventory) MayHide(kind string) bool {
	return slices.ContainsFunc(inv.Unread, func(u Unread) bool { return u.Kind == "" || u.Kind == kind })
}

// Add adds the objects of a document that Helm's engine has rendered.
func (inv *Inventory) Add(template, document, namespace string) {
	body, err := apiserver.Parse([]byte(document))
	if err != nil {
		inv.Unread = append(inv.Unread, Unread{Template: template})
	} else if body != nil {
		inv.add(Object{Template: template, Body: body}, namespace)
	}
}

func (inv *Inventory) add(o Object, namespace string) {
	o.Kind, o.Name, o.Namespace = o.Text("kind"), o.Text("metadata", "name"), cmp.Or(o.Text("metadata", "namespace"), namespace)
	if items, isList := o.Body["items"].([]any); isList && o.Kind == "List" {
		for i, item := range items {
			o.Body, _ = item.(map[string]any)
			o.within = apiserver.Path{}.Key("items").Item(i)
			inv.add(o, namespace)
		}
		return
	}
	if kubetypes.ClusterScoped(o.Text("apiVersion"), o.Kind) {
		o.Namespace = ""
	}
	metadata := apiserver.Path{}.Key("metadata")
	switch {
	case !o.IsSure(apiserver.Path{}.Key("kind")):
		inv.Unread = append(inv.Unread, Unread{o.Template, "", true})
	case !o.IsSure(metadata.Key("name")) || o.Text("metadata", "namespace") != "" && !o.IsSure(metadata.Key("namespace")):
		inv.Unread = append(inv.Unread, Unread{o.Template, o.Kind, hasImmutableFields(o.Kind)})
	case o.Kind == "" || o.Name == "":
		inv.Unread = append(inv.Unread, Unread{o.Template, o.Kind, false})
	default:
		inv.Objects = append(inv.Objects, &o)
	}
}

// Text returns the string at a path of keys, or "".
func (o *Object) Text(keys ...string) string {
	return apiserver.TextAt(o.Body, apiserver.PathOf(keys...))
}

// IsHook reports whether Helm creates the object anew each time, and never updates it.
func (o *Object) IsHook() bool { return o.Text("metadata", "annotations", refs.HookAnnotation) != "" }

// Inventory works out the objects with immutable fields that some documents come to.
// Their mutable fields hold stand-ins. With trace they can tell where their text comes from.
func (s *Summary) Inventory(documents []*Document, in concrete.Input, trace bool) *Inventory {
	inv, r := &Inventory{}, concrete.New(s.Flow, in)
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
	inv, r := &Inventory{}, concrete.New(s.Flow, in)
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

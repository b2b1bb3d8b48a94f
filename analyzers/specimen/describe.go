package specimen

import (
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// describe ties a refusal to the templates.
func (f *finding) describe() Refusal {
	site := f.site()
	r := Refusal{Refusal: f.Refusal, Subject: f.subject(), Resource: f.in.resource, Key: site.node, Node: site.node}
	if text, _ := f.Value.(string); site.partly {
		r.Reason, r.Value = strings.Replace(r.Reason, strconv.Quote(text), "it", 1), nil
	}
	if site.leaf != nil && (!f.OfKey || len(f.rest) > 0) {
		r.Node, r.Part, r.Sources = site.leaf, f.in.partOf(site.leaf), f.in.sources(site.leaf)
	}
	if site.sampled && f.shape() == kubetypes.Integer && len(r.Sources) == 1 && f.in.values.Sets(r.Sources[0]) {
		r.Given = []sym.Assignment{{Node: r.Sources[0], Value: largeNumber}}
	}
	if len(site.parts) > 0 {
		r.Printer = site.parts[0].node.At.Trail.Beyond(site.node.At.Trail)
	}
	for _, rival := range f.rivals() {
		r.Rivals = append(r.Rivals, rival.node)
	}
	return r
}

func (f *finding) subject() Subject {
	switch path := f.Path.String(); {
	case path == "metadata.name":
		return Name
	case path == "spec.selector" && f.in.resource.APIVersion == "apps/v1":
		return EmptySelector
	}
	return Field
}

// sources returns the values that a scalar or a splice prints under the setting.
func (sp *specimen) sources(n *layout.Node) []*values.Node {
	if n.Kind == layout.Splice {
		return sp.values.Paths(n.Value)
	}
	var paths []*values.Node
	n.Text.Pieces(sp.values.Decide, func(_ string, hole *sym.Value, _ layout.Origin) {
		if hole != nil && hole.Size() <= maxPrinted {
			paths = append(paths, sp.values.Paths(hole)...)
		}
	})
	return paths
}

// partOf returns where the last piece of a scalar comes from, if that is all of it, and otherwise where it starts.
func (sp *specimen) partOf(n *layout.Node) layout.Origin {
	var parts []layout.Origin
	n.Text.Pieces(sp.values.Decide, func(literal string, hole *sym.Value, at layout.Origin) {
		if hole != nil || strings.TrimSpace(literal) != "" {
			parts = append(parts, at)
		}
	})
	if len(parts) == 1 && (n.Style == layout.Plain || parts[0].Literal == nil) {
		return parts[0].Trimmed()
	}
	return n.At
}

package rules

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// inOutput starts a fault in what a manifest prints under a condition. reached is the condition
// of getting to the place at all: the fault may rest on no more guesses than that does.
func (p *Pass) inOutput(m *layout.Manifest, when, reached cond.Cond) fault {
	return fault{at: flow.Place{Frame: m.Frame, When: when}, certain: true, reached: []cond.Cond{reached}}
}

// inResource starts a fault of a node of a resource, which the API server refuses at the node's path.
func (p *Pass) inResource(at kube.Placement, when cond.Cond) fault {
	f := p.inOutput(at.Resource.Manifest, when, at.Node.Root().Reached)
	for n := at.Node; n.Parent != nil; n = n.Parent {
		// host:{{ .port }} is a key only if the port is empty, which is no part of getting there.
		if n.Kind != layout.Key || n.Text == nil || n != at.Node {
			f.reached = append(f.reached, n.Reached)
		}
	}
	f.claim = lint.Claim{Stage: lint.StageSchema, Path: at.Node.Path()}
	return f
}

// place puts a fault at a piece of output, with the actions around it as related. A piece
// in a vendored chart is not ours to mend, and the fault is then left with no place.
func (p *Pass) place(f *fault, at layout.Origin) {
	f.Span = at.Span()
	trail := at.Trail
	if at.Literal == nil && trail != nil {
		trail = trail.Outer
	}
	f.relateTrail(trail)
}

// relateTrail adds the actions that print a piece of output, from the innermost outwards.
func (f *fault) relateTrail(trail *layout.Trail) {
	for ; trail != nil && len(f.Related) < maxCallers; trail = trail.Outer {
		f.relate(trail.Span(), "printed from here")
	}
}

// relate adds a related place, if it is one and is new.
func (f *fault) relate(span source.Span, message string) {
	if span.File != nil && span != f.Span && !slices.ContainsFunc(f.Related, func(r lint.Related) bool { return r.Span == span }) {
		f.Related = append(f.Related, lint.Relate(span, message))
	}
}

// valueAction returns the action that prints a part of the value of a key or an item: the one
// on the entry's own line, not one in a helper that it calls. It is nil for literal text.
func valueAction(n *layout.Node, part layout.Origin) *layout.Trail {
	entry := n.Parent.At
	if entry.Literal == nil && entry.Trail != nil && entry.Trail.Beyond(part.Trail) != nil {
		entry.Trail = entry.Trail.Outer // the key is itself printed
	}
	return part.Trail.Beyond(entry.Trail)
}

// pipelineOf returns the code of an action that prints a pipeline. A template action has none to add to.
func pipelineOf(action *layout.Trail) (source.Span, bool) {
	site := action.Action.Site
	node, ok := site.Node.(*parse.ActionNode)
	if !ok {
		return source.Span{}, false
	}
	span := flow.Site{Template: site.Template, Node: node.Pipe}.Span()
	return span, span.File != nil
}

// pathName returns a YAML path as a message writes it.
func pathName(path []string) string {
	if len(path) == 0 {
		return "the document"
	}
	return strings.ReplaceAll(strings.Join(path, "."), ".[]", "[]")
}

// useKnown ties a fault to a known value: it names the value's line, and asks for the value unless it is the default.
func (f *fault) useKnown(n *values.Node, known *values.Known) {
	if n == nil {
		return
	}
	if known == nil {
		f.relate(n.Place(), n.String()+" is declared here")
		return
	}
	f.relate(known.Span, n.String()+" is set here")
	if known.Origin != values.FromDefaults || n.InItem && known != &n.Known[0] {
		f.given = append(f.given, flow.Assignment{Node: n, Value: known.Value})
	}
}

// printedLeaves calls visit for each value with one of the traits that a text prints as Go's fmt does.
// It looks through helpers, quotes and indentation, and not into functions such as toYaml.
func (p *Pass) printedLeaves(t *layout.Text, traits flow.Traits, when cond.Cond, visit func(v *flow.Value, trail *layout.Trail, when cond.Cond)) {
	steps := 0
	var descend func(*flow.Value, *layout.Trail, cond.Cond)
	descend = func(v *flow.Value, trail *layout.Trail, when cond.Cond) {
		if steps++; !v.Has(traits) || !p.Flow.Conds.Possible(when) || steps > maxLeafSteps {
			return
		}
		switch v.Form {
		case flow.Choice:
			descend(v.Args[0], trail, p.Flow.Conds.And(when, v.Cond))
			descend(v.Args[1], trail, p.Flow.Conds.And(when, v.Cond.Not()))
		case flow.Print:
			descend(v.Args[0], trail.Enter(v), when)
		case flow.Indent, flow.Trim, flow.Tpl:
			if v.Args[0].Kinds.May(values.String) { // these fail on anything else
				descend(v.Args[0], trail, when)
			}
		case flow.Seq, flow.Repeat, flow.Quote:
			for _, part := range v.Args {
				descend(part, trail, when)
			}
		default:
			visit(v, trail, when)
		}
	}
	t.Holes(p.Flow.Conds, traits, when, descend)
}

// maxLeafSteps bounds the search in one scalar.
const maxLeafSteps = 10_000

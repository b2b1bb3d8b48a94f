package rules

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// checkStrayFields reports an action that prints a field at the wrong level.
func checkStrayFields(p *Pass) {
	for i := range p.Kube.Misfits {
		m := &p.Kube.Misfits[i]
		if action := p.wrongWidth(m); action != nil {
			f := p.inResource(m.Placement, m.When)
			p.place(&f, layout.Origin{Trail: action})
			f.relate(m.Node.At.Span(), "the key is printed here")
			f.Message = fmt.Sprintf("this indentation puts %s in %s, which has no such field", m.Field, pathName(m.Node.Parent.Path()))
			p.reportFault(f)
		}
	}
}

// wrongWidth returns the action that prints an unknown field at its own top level, if the field is right a level up or down.
func (p *Pass) wrongWidth(m *kube.Misfit) *layout.Trail {
	n := m.Node
	if m.Field == "" || n.Kind != layout.Key || lostIndentation(m) != nil {
		return nil
	}
	action := n.At.Trail.Beyond(n.Parent.At.Trail)
	if _, misspelt := nearestField(m); misspelt || action == nil || n.At.Literal == nil || !action.PrintsLines() && action.Indent() == nil {
		return nil
	}
	has := func(owner *layout.Node) bool {
		t := m.Resource.TypeAt(owner)
		return t != nil && t.Shape == kubetypes.Object && t.Field(m.Field) != nil
	}
	if action.Indent() != nil && (has(n.Parent.Parent) || n.Parent.Kind == layout.Item && has(n.Parent.Parent.Parent)) {
		return action
	}
	for _, open := range n.OpenBefore(action) {
		if t := m.Resource.TypeAt(open); has(open) || t != nil && t.Shape == kubetypes.Map && action.IsIndentedPast(open.At) {
			return action
		}
	}
	return nil
}

// checkListsAmongFields reports a list that is spliced between the fields of an object.
func checkListsAmongFields(p *Pass) {
	for _, at := range p.Kube.Values {
		n := at.Node
		if !isListAmongFields(at) {
			continue
		}
		list, intruders := n.Interrupted()
		if intruders != nil {
			continue // the width is right, and misplaced-block names the key that is in the way
		}
		if action := n.At.Trail.Beyond(n.Parent.At.Trail); action != nil && len(n.OpenBefore(action)) > 0 && !isPlaceholderFor(n.Value, n.Parent.Key) {
			f := p.inOutput(at.Resource.Manifest, p.Kube.When(at), n.When)
			p.place(&f, layout.Origin{Trail: action})
			f.Message = fmt.Sprintf("this width puts the items of %s among the fields of %s", n.Value, pathName(n.Path()))
			if list != nil && !p.Flow.Conds.Possible(p.Flow.Conds.And(list.When, n.When)) {
				f.Message = fmt.Sprintf("%s is not printed on this path, which leaves the items of %s among the fields of %s", list.Key, n.Value, pathName(n.Path()))
				f.Help = fmt.Sprintf("print %s: whenever it has items", list.Key)
				f.relate(list.At.Span(), "the key is printed here")
			}
			f.claim.Stage = lint.StageYAML
			p.reportFault(f)
		}
	}
}

func isListAmongFields(at kube.Placement) bool {
	return at.Node.InMapping && at.Node.Value.Kinds.Is(values.List) && at.Type.Shape == kubetypes.Object && !at.Type.Open
}

// isPlaceholderFor reports whether a value is named after the object that it extends, so that its [] stands for a map.
func isPlaceholderFor(v *flow.Value, key string) bool {
	return key != "" && v.Form == flow.Ref && strings.Contains(strings.ToLower(v.Node.Key), strings.ToLower(key))
}

// checkLevelMaps reports a splice in the column of its key where the field, or else the value, is a map.
func checkLevelMaps(p *Pass) {
	for _, at := range p.Kube.Values {
		n := at.Node
		if !n.Level || at.Type.Shape == kubetypes.List || at.Type.Shape == kubetypes.Any && !n.Value.Kinds.Is(values.Map) {
			continue
		}
		shape := &layout.Fault{Cause: layout.Outside, Key: n.Parent, Column: n.Column, Want: n.Column + 2}
		action := n.At.Trail.Beyond(n.Parent.At.Trail)
		f := p.inOutput(at.Resource.Manifest, p.Kube.When(at), n.When)
		p.place(&f, layout.Origin{Trail: action})
		f.relate(n.Parent.At.Span(), "it belongs to this key")
		f.Message, f.claim.Stage = blockMessage(shape, action), lint.StageYAML
		if f.Fix, f.Help = indentFix(shape, action); at.Type.Shape == kubetypes.String {
			adviseOnString(&f, shape)
		}
		if !refusesStrangers(at.Resource.TypeAt(n.Parent.Parent)) {
			f.Severity, f.claim = lint.Warning, lint.Claim{}
		}
		p.reportFault(f)
	}
}

// refusesStrangers reports whether a type takes only fields of its own, or items that have such a type.
func refusesStrangers(t *kubetypes.Type) bool {
	if t != nil && t.Shape == kubetypes.List {
		t = t.Elem()
	}
	return t != nil && t.Shape == kubetypes.Object && !t.Open
}

// typeOf returns the type of an entry's value, or nil where none is known.
func (p *Pass) typeOf(m *layout.Manifest, n *layout.Node) *kubetypes.Type {
	for _, r := range p.Kube.Resources {
		if n != nil && r.Manifest == m && r.Node == n.Root() {
			return r.TypeAt(n)
		}
	}
	return nil
}

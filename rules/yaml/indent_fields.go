package yaml

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// checkStrayFields reports an action that prints a field at the wrong level.
func checkStrayFields(p *lint.Pass) {
	for m := range kube.Having(p.Kube.Misfits, kube.WrongWidth) {
		f := p.InResource(m.Placement, m.When)
		p.Place(&f, layout.Origin{Trail: m.Action()})
		f.Relate(m.Node.At.Span(), "the key is printed here")
		f.Message = fmt.Sprintf("this indentation puts %s in %s, which has no such field", m.Field, layout.PathName(m.Node.Parent.Path()))
		p.ReportFault(f)
	}
}

// checkListsAmongFields reports a list that is spliced between the fields of an object.
func checkListsAmongFields(p *lint.Pass) {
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
			f := p.InOutput(at.Resource.Manifest, p.Kube.When(at))
			p.Place(&f, layout.Origin{Trail: action})
			f.Message = fmt.Sprintf("this width puts the items of %s among the fields of %s", n.Value, layout.PathName(n.Path()))
			if item := fellowItem(n, action); item != nil && action.Indent() != nil {
				f.Fix, f.Help = indentFix(&layout.Fault{Cause: layout.Misaligned, At: layout.Origin{Trail: action}, Column: n.Column, Want: item.Column}, action)
			}
			if list != nil && !p.Flow.Conds.Possible(p.Flow.Conds.And(list.When, n.When)) {
				f.Message = fmt.Sprintf("%s is not printed on this path, which leaves the items of %s among the fields of %s", list.Key, n.Value, layout.PathName(n.Path()))
				f.Help, f.Fix = fmt.Sprintf("print %s: whenever it has items", list.Key), nil
				f.Relate(list.At.Span(), "the key is printed here")
			}
			f.Predicts.Stage = lint.StageYAML
			p.ReportFault(f)
		}
	}
}

// fellowItem returns an item of the list that a splice is named after, if that is open just before the splice or around it.
func fellowItem(n *layout.Node, action *layout.Trail) *layout.Node {
	for _, item := range append(n.OpenBefore(action), n.Parent) {
		if isFellow(item, n.Value) {
			return item
		}
	}
	return nil
}

// isFellow reports whether a node is an item of the list that a value is named after.
func isFellow(item *layout.Node, v *sym.Value) bool {
	return item.Kind == layout.Item && isPlaceholderFor(v, item.Parent.Key)
}

func isListAmongFields(at kube.Placement) bool {
	return at.Node.InMapping && at.Node.Value.Kinds.Is(values.List) && at.Type.Shape == kubetypes.Object && !at.Type.Open
}

// isPlaceholderFor reports whether a value is named after the object that it extends, so that its [] stands for a map.
func isPlaceholderFor(v *sym.Value, key string) bool {
	return key != "" && v.IsPath() && strings.Contains(strings.ToLower(v.Node.Key), strings.ToLower(key))
}

// checkLevelMaps reports a splice in the column of its key where the field, or else the value, is a map.
func checkLevelMaps(p *lint.Pass) {
	for _, at := range p.Kube.Values {
		n := at.Node
		if !n.Level || at.Type.Shape == kubetypes.List || at.Type.Shape == kubetypes.Any && !n.Value.Kinds.Is(values.Map) {
			continue
		}
		action := n.At.Trail.Beyond(n.Parent.At.Trail)
		shape := &layout.Fault{Cause: layout.Outside, At: layout.Origin{Trail: action}, Key: n.Parent, Column: n.Column, Want: n.Column + 2}
		f := p.InOutput(at.Resource.Manifest, p.Kube.When(at))
		p.Place(&f, layout.Origin{Trail: action})
		f.Relate(n.Parent.At.Span(), "it belongs to this key")
		f.Message, f.Predicts = blockMessage(shape, action), lint.Misplaced(shape)
		if f.Fix, f.Help = indentFix(shape, action); at.Type.Shape == kubetypes.String {
			adviseOnString(&f, shape)
		}
		if !refusesStrangers(at.Resource.TypeAt(n.Parent.Parent)) {
			f.Severity = lint.Warning
		}
		p.ReportFault(f)
	}
}

// refusesStrangers reports whether a type takes only fields of its own, or items that have such a type.
func refusesStrangers(t *kubetypes.Type) bool {
	if t != nil && t.Shape == kubetypes.List {
		t = t.Elem()
	}
	return t != nil && t.Shape == kubetypes.Object && !t.Open
}

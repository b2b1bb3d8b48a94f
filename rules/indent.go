package rules

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/finding"
)

var _ = register(&Rule{
	Name:     "indent",
	Group:    Core,
	Severity: finding.Error,
	Summary:  "Lines that land in the wrong column",
	Doc: `Helm pastes text and reads it as YAML afterwards, so a block is right only if every line of it lands in
the right column. The rule follows each branch and reports:

- ` + "`indent`" + ` after leading spaces, which moves the first line further than the rest, or after a trimmed line break;
- several lines, from ` + "`toYaml`, `include`" + ` or a file, printed with no indentation;
- a width that breaks the YAML, or that puts a block level with or outside its key;
- literal lines that do not line up. Where an action and a literal line disagree, the action is reported.

It stays quiet on output of one line, on a helper that carries its own indentation, on any deeper width that is
consistent, and on a list level with its key unless it may print as ` + "`[]`" + `.

The fix writes ` + "`nindent`" + ` with the width that the place needs. It is unsafe where that width is a guess.`,
	Wrong: `-- values.yaml --
annotations: {}
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  annotations:
    {{ toYaml .Values.annotations | indent 4 }}
`,
	Right: `-- values.yaml --
annotations: {}
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  annotations:
    {{- toYaml .Values.annotations | nindent 4 }}
`,
	Check: checkIndent,
})

func checkIndent(p *Pass) {
	disputed := map[layout.Origin]bool{}
	p.eachShapeFault(func(m *layout.Manifest, shape *layout.Fault, f fault) {
		action := shape.Culprit()
		if shape.Cause == layout.Glued {
			action = shape.Cut.Action
		}
		if action == nil && shape.Cause == layout.Misaligned && disputed[shape.Other] {
			return // several lines that disagree with one: that one may be the wrong one
		} else if action == nil {
			p.place(&f, shape.At)
			f.Message = "this line " + misfitOf(shape)
			f.relate(shape.Other.Span(), "it does not line up with this line")
			disputed[shape.Other] = p.reportFault(f)
			return
		}
		p.place(&f, layout.Origin{Trail: action})
		f.relate(shape.At.Span(), "this line does not fit")
		f.relate(shape.Other.Span(), "it disagrees with this line")
		f.Message = blockMessage(shape, action)
		f.Fix, f.Help = indentFix(shape, action)
		if f.claim.Stage != "" && shape.Cause != layout.Glued {
			f.claim.Place = action.Span()
		}
		if shape.Parses && !refusesStrangers(p.typeOf(m, shape.Lands)) {
			f.Severity, f.claim = finding.Warning, finding.Claim{}
		}
		if t := p.typeOf(m, shape.Key); shape.Cause == layout.Ragged && t != nil && t.Shape == kube.Object && !t.Open && len(t.Fields()) == 1 {
			return // a map with one possible key has one line
		}
		if v := shape.Value; shape.Cause == layout.Ragged && v != nil && v.Form == flow.Ref && !v.Kinds.Is(values.Collection) && !shape.Soft {
			p.needLines(&f, v.Node)
		}
		p.reportFault(f)
	})
	checkLevelMaps(p)
	for i := range p.Kube.Misfits {
		if m := &p.Kube.Misfits[i]; p.wrongWidth(m) != nil {
			f := p.inResource(m.Placement, m.When)
			p.place(&f, layout.Origin{Trail: p.wrongWidth(m)})
			f.relate(m.Node.At.Span(), "the key is printed here")
			f.Message = fmt.Sprintf("this width puts %s in %s, which has no such field", m.Field, pathName(m.Node.Parent.Path()))
			p.reportFault(f)
		}
	}
}

func misfitOf(shape *layout.Fault) string {
	switch shape.Cause {
	case layout.UnderScalar:
		return "is indented below an entry that already has its value"
	case layout.Folded:
		return "is indented below a scalar, and becomes part of its text"
	case layout.ItemInMapping:
		return "is a list item among the keys of a mapping"
	case layout.KeyInSequence:
		return "is a key among the items of a list"
	case layout.StrayScalar:
		return "is bare text among the entries of a mapping or list"
	}
	return fmt.Sprintf("is indented by %d, where no mapping or list is open", shape.Column)
}

func blockMessage(shape *layout.Fault, action *layout.Trail) string {
	key := "its key"
	if shape.Key != nil && shape.Key.Key != "" {
		key = shape.Key.Key
	}
	switch {
	case shape.Cause == layout.Glued:
		return "the line break before indent is trimmed, so its first line joins " + shape.Detail
	case shape.Cause == layout.SameLine:
		return fmt.Sprintf("a block starts on the line of %s, where YAML allows only a scalar", key)
	case shape.Cause == layout.Ragged && action.Indent() == nil:
		return "this prints several lines and only the first is indented"
	case shape.Cause == layout.Ragged:
		return fmt.Sprintf("the first line of this block is indented by %d and the rest by %d", shape.Want, shape.Column)
	case shape.Cause == layout.Outside:
		return fmt.Sprintf("this block is indented by %d, so it lands outside %s", shape.Column, key)
	case shape.Cause == layout.EmptyLevel:
		return fmt.Sprintf("when it is empty this prints a scalar level with %s, which is not YAML", key)
	case shape.At.Trail.Beyond(action) == nil && shape.At.Trail != action && action.Beyond(shape.At.Trail) != nil:
		return "the line after this block " + misfitOf(shape)
	}
	return "a line of this block " + misfitOf(shape)
}

// checkLevelMaps reports a splice in the column of its key where the field, or else the value, is a map.
func checkLevelMaps(p *Pass) {
	for _, at := range p.Kube.Values {
		n := at.Node
		if !n.Level || at.Type.Shape == kube.List || at.Type.Shape == kube.Any && !n.Value.Kinds.Is(values.Map) {
			continue
		}
		shape := &layout.Fault{Cause: layout.Outside, Key: n.Parent, Column: n.Column, Want: n.Column + 2}
		action := n.At.Trail.Beyond(n.Parent.At.Trail)
		f := p.inOutput(at.Resource.Manifest, p.Kube.When(at), n.When)
		p.place(&f, layout.Origin{Trail: action})
		f.relate(n.Parent.At.Span(), "it belongs to this key")
		f.Message, f.claim.Stage = blockMessage(shape, action), finding.StageYAML
		f.Fix, f.Help = indentFix(shape, action)
		if !refusesStrangers(at.Resource.TypeAt(n.Parent.Parent)) {
			f.Severity, f.claim = finding.Warning, finding.Claim{}
		}
		p.reportFault(f)
	}
}

// refusesStrangers reports whether a type takes only fields of its own, or items that have such a type.
func refusesStrangers(t *kube.Type) bool {
	if t != nil && t.Shape == kube.List {
		t = t.Elem()
	}
	return t != nil && t.Shape == kube.Object && !t.Open
}

// typeOf returns the type of an entry's value, or nil where none is known.
func (p *Pass) typeOf(m *layout.Manifest, n *layout.Node) *kube.Type {
	for _, r := range p.Kube.Resources {
		if n != nil && r.Manifest == m && r.Node == n.Root() {
			return r.TypeAt(n)
		}
	}
	return nil
}

// needLines ties a fault to the first known value of a path that has several lines.
func (p *Pass) needLines(f *fault, n *values.Node) {
	for i, known := range n.Known {
		if text, _ := known.Value.(string); flow.HasLines(text) && known.Origin != values.FromExample {
			f.useKnown(n, &n.Known[i])
			return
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
	if action == nil || action.Indent() == nil || n.At.Literal == nil || n.Parent.Kind == layout.Document && action.Base+int(action.Indent().Width) > 0 {
		return nil
	}
	fits := func(owner *layout.Node) bool {
		t := m.Resource.TypeAt(owner)
		return t != nil && (t.Shape == kube.Object && t.Field(m.Field) != nil || t.Shape == kube.Map && owner.Parent == n.Parent)
	}
	if _, misspelt := nearestField(m); !misspelt && (fits(n.Parent.Parent) || n.Parent.Kind == layout.Item && fits(n.Parent.Parent.Parent) || fits(n.Before())) {
		return action
	}
	return nil
}

package yaml

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "indent",
	Group:    lint.Core,
	Severity: lint.Error,
	Cause:    lint.WrongColumn,
	Summary:  "Lines that land in the wrong column",
	Doc: `Helm pastes text and reads it as YAML afterwards, so a block is right only if every line of it lands in
the right column. The rule follows each branch and reports:

- ` + "`indent`" + ` after leading spaces, which moves the first line further than the rest, or after a trimmed line break;
- several lines, from ` + "`toYaml`, `include`" + ` or a file, printed with no indentation;
- a width that breaks the YAML, or that puts a block level with or outside its key;
- literal lines that do not line up. Where an action and a literal line disagree, the action is reported.

The same checks run inside a file of a ConfigMap or a Secret whose key ends in ` + "`.yaml`, `.yml` or `.json`" + `, be it a
block scalar or a helper that is quoted or in base64. There a fault is a warning: Helm installs the file, and the program that
reads it meets the fault. A file is left alone from a line of another template language on, and so is text between JSON's brackets.

It stays quiet on output of one line, on a helper that carries its own indentation, on any deeper width that is
consistent, and on a list level with its key unless it may print as ` + "`[]`" + `.

The fix writes ` + "`nindent`" + ` with the width that the place needs. It is unsafe where that width is a guess,
where a comment hides the block, where it would put the ` + "`{}`" + ` of an empty value among other entries, where
the action also runs without that key, within a line of a block scalar, and for a string of the user's, who may have indented its lines to suit.`,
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

func checkIndent(p *lint.Pass) {
	var disputes disputes
	p.EachShapeFault(layout.WrongColumn, func(m *layout.Manifest, shape *layout.Fault, f lint.Fault) {
		action := shape.Culprit()
		if shape.Joins() {
			action = shape.Cut.Action
		}
		if action == nil {
			p.Place(&f, shape.At)
			f.Message = "this line " + misfitOf(shape)
			f.Relate(shape.Other.Span(), "it does not line up with this line")
			disputes.report(p, f, shape, nil)
			return
		}
		p.Place(&f, layout.Origin{Trail: action})
		f.Relate(shape.At.Span(), "this line does not fit")
		f.Relate(shape.Other.Span(), "it disagrees with this line")
		f.Message = blockMessage(shape, action)
		if f.Help == "" { // no width mends an entry whose key is not printed
			f.Fix, f.Help = indentFix(shape, action)
		}
		if t := p.Kube.TypeOf(m, shape.Key); t != nil && t.Shape == kubetypes.String && !shape.InBlock {
			adviseOnString(&f, shape)
		}
		if shape.Cause == layout.StrayScalar && shape.At.LeadsHelper(action) {
			f.Message = "the helper's output starts with a line break, so its text falls out of this line"
			f.Help = "add | trim, or trim that line break in the helper with -}}"
			f.Fix, _ = lint.PipeThrough(action, "trim", "quote")
		}
		if !shape.Joins() && (shape.Cause != layout.Folded || shape.At.Trail.Within(action)) {
			f.Predicts.Place = action.Span()
		}
		if shape.Parses && !shape.Joins() && !refusesStrangers(p.Kube.TypeOf(m, shape.Lands)) {
			f.Severity = lint.Warning
		}
		if t := p.Kube.TypeOf(m, shape.Key); shape.Cause == layout.Ragged && t != nil && t.Shape == kubetypes.Object && !t.Open && len(t.Fields()) == 1 {
			f.Doubt = reach.OneLine
		}
		if v := shape.Value; shape.Cause == layout.Ragged && v != nil && v.IsPath() && !v.Kinds.Is(values.Collection) && !shape.Soft {
			needLines(&f, v.Node)
		}
		disputes.report(p, f, shape, action)
	})
	checkLevelMaps(p)
	checkListsAmongFields(p)
	checkStrayFields(p)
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
	case shape.Joins():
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

// needLines ties a fault to the first known value of a path that has several lines.
func needLines(f *lint.Fault, n *values.Node) {
	for i, known := range n.Known {
		if text, _ := known.Value.(string); sym.HasLines(text) && known.Origin != values.FromExample {
			f.UseKnown(n, &n.Known[i])
			return
		}
	}
}

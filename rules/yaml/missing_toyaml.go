package yaml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "missing-toyaml",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Cause:    lint.RawCollection,
	Summary:  "A map or list printed in Go's syntax",
	Doc: `Printed as it is, a map comes out as ` + "`map[a:b]`" + ` and a list as ` + "`[a b]`" + `. The list even parses, and is right for one
entry, but two entries become one string. It is an error where the field then has the wrong type.

An empty ` + "`{}` or `[]`" + ` that only holds the place of a scalar is not reported, nor is a list that a script pipes into
a command that strips its brackets.

The fix adds ` + "`toYaml`" + ` where the value is all of its field. It is safe only for a map that the
template builds: a user may have given the string ` + "`\"[a, b]\"`" + `, which works as it is printed now.`,
	Wrong: `-- values.yaml --
labels: {team: shop}
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  labels: {{ .Values.labels }}
`,
	Right: `-- values.yaml --
labels: {team: shop}
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  labels: {{- toYaml .Values.labels | nindent 4 }}
`,
	Check: checkMissingToYAML,
})

func checkMissingToYAML(p *lint.Pass) {
	for _, at := range p.Kube.Values {
		if at.Node.Text == nil || at.Node.Text.Traits&sym.Collection == 0 {
			continue
		}
		at.Node.Text.Leaves(p.Flow.Conds, sym.Collection, p.Kube.When(at), func(v *sym.Value, trail *layout.Trail, when cond.Cond) {
			// indent fails on anything but a string, which is for func-args to say.
			if kind := v.CollectionKind(); kind != 0 && trail != nil && (trail.Indent() == nil || trail.Indent().Operand() != v) && !isUnbracketed(kind, trail) {
				reportRawCollection(p, at, v, kind, trail, when)
			}
		})
	}
}

// isUnbracketed reports whether the line that prints a list goes on to deal with its brackets, as a
// script does with tr -d '[]'.
func isUnbracketed(kind values.Kind, trail *layout.Trail) bool {
	span := trail.Span()
	if kind != values.List || span.File == nil {
		return false
	}
	rest, _, _ := strings.Cut(span.File.Text[span.End:], "\n")
	_, piped, _ := strings.Cut(rest, "|")
	return strings.Contains(piped, "[]") || strings.Contains(piped, "][")
}

// isShapedByExample reports whether a value is null by default, and only comments show anything else.
func isShapedByExample(n *values.Node) bool {
	return n.Declared && !slices.ContainsFunc(n.Known, func(k values.Known) bool { return k.Value != nil && k.Origin != values.FromExample })
}

func reportRawCollection(p *lint.Pass, at kube.Placement, v *sym.Value, kind values.Kind, trail *layout.Trail, when cond.Cond) {
	n, shape := at.Node, at.Type.Shape
	whole := n.Style == layout.Plain && n.Text.Hole() != nil && n.Text.Hole().Bare() == v
	wantsCollection := whole && (shape == kubetypes.Map || shape == kubetypes.Object || shape == kubetypes.List)
	if whole && shape == kubetypes.String && v.IsPath() && isShapedByExample(v.Node) {
		return // the field says more about the value than a comment that may belong to its neighbour
	}
	// Empty, only a map shows that it is one. In a list field one scalar is still right.
	shows := p.Flow.Conds.And(p.Flow.IsNil(v).Not(), cond.Of(kind == values.Map))
	isPlaceholder := v.IsPath() && !slices.ContainsFunc(v.Node.Known, func(k values.Known) bool { return values.Truth(k.Value) })
	switch {
	case isPlaceholder && !wantsCollection && (!whole || shape != kubetypes.Any || kind == values.Map && n.Kind != layout.Opaque):
		shows = p.Flow.Conds.And(shows, p.Flow.Truth(v).Not())
	case kind == values.List && whole && (shape == kubetypes.Any || shape == kubetypes.List && at.Type.Elem().Shape != kubetypes.Object):
		shows = p.Flow.Several(v)
	case kind == values.List:
		shows = p.Flow.Truth(v)
	}
	f := p.InResource(at, p.Flow.Conds.And(when, shows))
	f.Culprit = v
	if !p.Chart.Owns(trail.Span()) {
		trail = n.ValueAction(layout.Origin{Trail: trail})
	}
	p.Place(&f, layout.Origin{Trail: trail})
	sample := map[values.Kind]string{values.Map: "map[a:b]", values.List: "[a b]"}[kind]
	f.Message = fmt.Sprintf("%s is %s, and prints as %s", v, kind, sample)
	if f.Help = "pipe it through toYaml and nindent, or toJson"; kind == values.List && !whole {
		f.Help = `pipe it through join "," or toJson`
	}
	if isPlaceholder && !whole {
		f.Help = `if it is meant to be a string, make its default ""; otherwise ` + f.Help
	}
	if fails := wantsCollection && (kind == values.Map || shape != kubetypes.List || at.Type.Elem().Shape == kubetypes.Object); !fails {
		f.Severity, f.Predicts = lint.Warning, lint.Claim{Stage: lint.StageOutput, Expect: strings.TrimSuffix(sample[:len(sample)-4], "a")}
	} else if kind == values.List && shape == kubetypes.List {
		f.Predicts.Path = append(f.Predicts.Path, "[]") // [a b] is a list of one string
	}
	if v.IsPath() {
		f.UseKnown(v.Node, nil)
	}
	if whole && trail != nil && trail.Action.Operand().Bare() == v {
		f.Fix = toYAMLFix(n, trail, wantsCollection && v.IsOwnDict() && trail.Outer == nil)
	}
	p.ReportFault(f)
}

func toYAMLFix(n *layout.Node, action *layout.Trail, safe bool) *lint.Fix {
	pipeline, ok := action.Pipeline()
	if !ok || n.InFlow || action != n.ValueAction(layout.Origin{Trail: action}) || n.Parent.Kind == layout.Document {
		return nil
	}
	column := n.Parent.Column + 2
	if n.Kind == layout.Opaque {
		column = n.Column
	}
	code := pipeline.Text() + " | toYaml"
	if !strings.ContainsAny(pipeline.Text(), " \n") {
		code = "toYaml " + pipeline.Text()
	}
	edit := lint.Replace(pipeline, fmt.Sprintf("%s | nindent %d", code, column-action.Base))
	return &lint.Fix{Description: "print it with toYaml", Safe: safe, Edits: append(trimBefore(action), edit)}
}

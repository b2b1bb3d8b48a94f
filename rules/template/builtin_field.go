package template

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "builtin-field",
	Group:    lint.Types,
	Severity: lint.Error,
	Summary:  "A field that a built-in object does not have",
	Doc: "The fields of the built-in objects start with a capital: `.Chart.AppVersion`, `.Release.Name`, `.Values`.\n" +
		"A wrong one fails on `.Capabilities` and, in Helm 3, on `.Chart`" + `. On the root and on
` + "`.Release` and `.Files`" + `, which are maps, it silently gives nothing: that is a warning, unless the chain reads on below it.

A helper may look for an optional key in a root that it is given, and a template may test for a
subchart. The fix writes the nearest field; it is safe when only the case differs and the render fails
without it. Filling in what was empty may rename an installed object.`,
	Wrong: `-- templates/NOTES.txt --
Installed {{ .Chart.appVersion }}
`,
	Right: `-- templates/NOTES.txt --
Installed {{ .Chart.AppVersion }}
`,
	Check: checkBuiltinField,
})

func checkBuiltinField(p *lint.Pass) {
	for _, r := range p.Flow.Reads {
		object := r.Base
		if !object.IsBuiltin() {
			continue
		}
		keys := syntax.Keys(r.Node)
		if _, _, missing := r.Result.Missing(); keys == nil || object.IsDict() && !missing {
			continue
		}
		if sym.IsRootKey(r.Key) && !slices.ContainsFunc(keys[:r.Step], sym.IsRootKey) || p.Scope.ReadsWrongArgument(r) {
			continue // a wrong context, which is for dot-scope
		}
		meant, near := spell.Nearest(r.Key, object.Fields())
		isMap := object.Kinds == values.Map || object.Name == sym.ChartName && p.Helm == 4 || object.Name == sym.FilesName && !r.Site().Called()
		fails := len(r.Rest) > 0 || !isMap
		if !fails && isOptionalKey(p, r, near) {
			continue
		}
		f := lint.Fault{At: r.Place, Culprit: object}
		f.Span, f.Severity = r.KeySpan(), lint.Warning
		f.Message = fmt.Sprintf("%s has no field %s, so this gives nothing", object.Name, r.Key)
		if fails {
			f.Message = fmt.Sprintf("%s has no field %s, so the render fails", object.Name, r.Key)
			f.Severity, f.Predicts = lint.Error, lint.RenderFails("")
		}
		switch {
		case object.Name == sym.ChartName && r.Key == "Metadata":
			f.Message, f.Help = "only Helm 3 has .Chart.Metadata: in Helm 4 it is nil", "leave .Metadata out"
			f.Fix, f.Predicts = lint.Rewrite(f.Span, "", false), lint.Claim{} // proofs run on Helm 3
		case near:
			oneObject := r.Step > 0 && sym.IsRootKey(keys[r.Step-1]) || p.Scope.EveryArg(r.Frame, r.Frame.Arg.Same)
			f.Help, f.Fix = "write ."+meant, lint.Rewrite(f.Span, "."+meant, fails && oneObject && strings.EqualFold(meant, r.Key))
		case object.IsRoot() && isDeclaredValue(p, r):
			f.Help, f.Fix = "write .Values."+r.Key, lint.Rewrite(f.Span, ".Values."+r.Key, false)
		case len(object.Fields()) > 0:
			f.Help = "its fields are " + strings.Join(object.Fields(), ", ")
		}
		p.ReportFault(f)
	}
}

// isOptionalKey reports whether a read that gives nothing may be meant to.
func isOptionalKey(p *lint.Pass, r *flow.Read, near bool) bool {
	switch {
	case r.Base.Name == sym.SubchartsName:
		return r.Site().Tested()
	case !r.Base.IsRoot():
		// A helper may take either a built-in object or a map of its own.
		return r.Step == 0 && r.Frame.Define != nil && r.Site().Tested()
	case slices.Contains([]string{"AsMap", "Table", "PathValue", "YAML"}, r.Key):
		return true // the root has the methods of .Values
	case r.Frame.Define == nil:
		return !near && !isDeclaredValue(p, r) && r.Site().Tested()
	}
	// Helpers take options as keys that a caller adds to the root, or to a dict.
	return !p.Scope.EveryArg(r.Frame, (*sym.Value).IsRoot) || r.Site().Tested() || !near && !isDeclaredValue(p, r)
}

func isDeclaredValue(p *lint.Pass, r *flow.Read) bool {
	all := p.Flow.Key(r.Base, "Values")
	return all.IsPath() && all.Node.Find(r.Key) != nil && all.Node.Find(r.Key).Declared
}

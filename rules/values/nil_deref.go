package values

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "nil-deref",
	Group:    lint.Types,
	Severity: lint.Error,
	Cause:    lint.AbsentSection,
	Summary:  "A field read below a value that is absent by default, or is not a map",
	Doc: "`.Values.a.b` fails when `a` is absent or null, even as the test of an `if`, and so does `index .Values.a \"b\"`.\n" +
		`It also fails when the value is a string, a number, a boolean or a list.

The rule stays quiet under a guard, wherever that stands: in an ` + "`and`" + `, a variable, a caller or a helper's
result. It accepts ` + "`(.Values.a).b`, `dig` and `default dict`" + `. Where the user has to supply a whole section
to get to the read, the shape of that section is unknown and nothing is reported. Nor is a section that goes with a
mode which the user picks, as a commented example or a neighbouring section shows. An absent section is one finding,
with its other reads as related places. It is a warning if a values file kept with the chart (` + "`*values*.yaml`, `ci/`" + `)
supplies the section, and there is none if ` + "`-f` or `--set`" + ` does.

A dependency that is switched off takes its defaults with it, and a subchart's globals do not reach its parent or its
siblings. A section that a packaged library reads and the chart lacks is reported at the chart's call.

The unsafe fix corrects a misspelt key, and otherwise adds the parentheses that make the read give nil.`,
	Wrong: `-- values.yaml --
resources: {}
-- templates/NOTES.txt --
{{ if .Values.resources.limits.memory }}Memory is limited.{{ end }}
`,
	Right: `-- values.yaml --
resources: {}
-- templates/NOTES.txt --
{{ if (.Values.resources.limits).memory }}Memory is limited.{{ end }}
`,
	Check:    checkNilDeref,
	Silences: (*usage.Facts).UnknownValues,
})

func checkNilDeref(p *lint.Pass) {
	for _, read := range p.Flow.Reads {
		base := read.Base
		isMap := base.Kinds.May(values.Map|values.Object) && (base.Node == nil || !values.KindOf(base.Node.Default).May(values.Scalar|values.List))
		switch {
		case base.Name == sym.SubchartsName && len(read.Rest) > 0:
			checkSubchartOff(p, read)
		case isMap && len(read.Rest) == 0, p.Scope.IsAboutContext(read):
		case !isMap:
			checkFieldOfScalar(p, read)
		default:
			p.Flow.Arms(read.Result, read.When, func(arm *sym.Value, when cond.Cond) { checkFieldOfNil(p, read, arm, when) })
		}
	}
	for _, call := range p.Flow.Calls["index"] {
		if len(call.Args) > 1 && call.Args[0].Kinds.May(values.Nil) {
			checkIndexOfNil(p, call)
		}
	}
}

func checkFieldOfNil(p *lint.Pass, read *flow.Read, arm *sym.Value, when cond.Cond) {
	f := lint.Fault{At: read.Place, Culprit: arm, Predicts: lint.RenderFails("nil pointer")}
	f.At.When = when
	if from, key, ok := arm.Missing(); ok && from.Name == "" && !p.Scope.ReadsWrongArgument(read) {
		if key == read.Key {
			from = read.Base // as set and merge have left it
		}
		f.At = p.Under(f.At, p.Flow.Lacks(from, key))
		f.Message = fmt.Sprintf("%s has no key %s, so reading .%s from it fails", from, key, read.Rest[0])
		f.Help, f.Repeats = "add the key where the map is made", lint.Repeat{Name: from.String() + "." + key, Of: source.Span{File: read.Span().File}}
		if chain, safe := nilSafe(read); safe != "" && from.IsEmptyDict() {
			// An empty map stands in for a section that the user has left out.
			f.Help, f.Fix = "write "+safe, allowNil(chain, safe)
		}
		p.ReportFault(f)
	}
	if !arm.IsPath() || p.Flow.Absent(arm.Node) == cond.False {
		return
	}
	// A chain that starts from nil gives nil and does not fail.
	f.At = p.Under(f.At, p.Flow.IsNil(read.Base).Not())
	p.ReportAbsent(f, arm.Node, func(f *lint.Fault) {
		f.Message = fmt.Sprintf("%s %s, so reading .%s from it fails", arm, lint.Absence(arm.Node), read.Rest[0])
		f.Help, f.Fix = nilDerefRemedy(p, read, arm.Node)
	})
}

func checkSubchartOff(p *lint.Pass, read *flow.Read) {
	p.Flow.Arms(read.Result, read.When, func(arm *sym.Value, when cond.Cond) {
		if arm.IsSubchartOff() {
			p.ReportFault(lint.Fault{At: p.Under(read.Place, when), Predicts: lint.RenderFails(""), Finding: lint.Finding{
				Message: fmt.Sprintf(".Subcharts has no %s while that dependency is off, so reading .%s from it fails", read.Key, read.Rest[0]),
				Help:    "read it only where " + read.Key + " is on",
			}})
		}
	})
}

func nilDerefRemedy(p *lint.Pass, read *flow.Read, n *values.Node) (string, *lint.Fix) {
	if sub := read.Frame.Template.Chart; sub != nil && sub.Parent != nil && !sub.IsLibrary() && !n.IsGlobal() && !n.IsWithin(p.Values.Of(sub)) {
		return fmt.Sprintf("this helper reads the values of %s: call it with (index .Subcharts %[1]q)", sub.Name), nil
	}
	switch {
	case n.Dormant != nil:
		return fmt.Sprintf("read it only where %s is on, or give %s a default in this chart's own values.yaml", n.Dormant.Name, n), nil
	case read.Span().File != nil && !p.Chart.Owns(read.Span()):
		return fmt.Sprintf("give %s a default in values.yaml: the dependency's helper reads it", n), nil
	}
	if meant := p.Usage.MeantBy(n); meant != nil && n.Key == read.Key && mayHold(meant, read.Rest[0]) {
		return "did you mean " + sym.PathName(meant) + "?", renameKey(meant, []*flow.Read{read})
	}
	if meant := usage.Skipping(n, read.Rest); meant != nil && n.Key == read.Key {
		return "did you mean " + sym.PathName(meant) + "?", nil
	}
	if meant := testedNamesake(p, read); meant != nil && !n.IsOffered() {
		return fmt.Sprintf("did you mean %s, which the block around it tests?", sym.PathName(meant)), nil
	}
	chain, safe := nilSafe(read)
	if section := usage.Misplaced(n, func(m *values.Node) bool {
		return m.Declared && m.Find(read.Rest[0]) != nil && m.Find(read.Rest[0]).Declared
	}); section != nil && safe != "" {
		return fmt.Sprintf("did you mean %s? If not, write %s, or give %s a default", sym.PathName(section), safe, n), allowNil(chain, safe)
	}
	if safe == "" {
		return fmt.Sprintf("test it first, or give %s a default", n), nil
	}
	if !isTested(read) {
		// Nil in place of the failure would print nothing where something is needed.
		return fmt.Sprintf("give %s a default, or write %s if it is optional", n, safe), allowNil(chain, safe)
	}
	return fmt.Sprintf("write %s, or give %s a default", safe, n), allowNil(chain, safe)
}

// mayHold reports whether a section has a key, or is left for the user to fill.
func mayHold(section *values.Node, key string) bool {
	return !values.Truth(section.Default) || section.Find(key) != nil && section.Find(key).IsOffered()
}

// testedNamesake returns the declared value that a block around a read tests, if the chain ends in its key. Otherwise it is nil.
func testedNamesake(p *lint.Pass, read *flow.Read) *values.Node {
	around, last := read.Site().Ancestors(), read.Rest[len(read.Rest)-1]
	for _, branch := range p.Flow.Branches {
		if tested := branch.Tested.Node; tested != nil && tested.Key == last && tested.IsOffered() && !tested.Kinds.Is(values.Bool) && slices.Contains(around, branch.Node) {
			return tested
		}
	}
	return nil
}

// nilSafe returns a chain of fields, and the text that gives nil where its key is absent. That is empty for index.
func nilSafe(read *flow.Read) (chain source.Span, safe string) {
	chain, key := read.Span(), read.KeySpan()
	if _, isIndex := read.Node.(*parse.CommandNode); isIndex || chain.File == nil {
		return chain, ""
	}
	return chain, "(" + chain.File.Text[chain.Start:key.End] + ")" + chain.File.Text[key.End:chain.End]
}

func allowNil(chain source.Span, safe string) *lint.Fix {
	return &lint.Fix{Description: "read the field in a way that allows nil", Edits: []lint.Edit{lint.Replace(chain, safe)}}
}

// isTested reports whether a read is in the test of a block, and not in an action that prints or assigns it.
func isTested(read *flow.Read) bool {
	return !slices.ContainsFunc(read.Site().Ancestors(), func(n parse.Node) bool { return n.Type() == parse.NodeAction })
}

func checkIndexOfNil(p *lint.Pass, call *flow.Call) {
	p.Flow.Arms(call.Args[0], call.When, func(arm *sym.Value, when cond.Cond) {
		if !arm.IsPath() {
			return
		}
		f := lint.Fault{At: call.Place, Culprit: arm, Predicts: lint.RenderFails("index of")}
		f.At.When = when
		p.ReportAbsent(f, arm.Node, func(f *lint.Fault) {
			f.Span = call.ArgSpan(0)
			f.Message = fmt.Sprintf("%s %s, so index fails on it", arm, lint.Absence(arm.Node))
			f.Help = fmt.Sprintf("test it first, or give %s a default", arm.Node)
		})
	})
}

func checkFieldOfScalar(p *lint.Pass, read *flow.Read) {
	base, kinds := read.Base, read.Base.Kinds&^values.Nil
	if _, isIndex := read.Node.(*parse.CommandNode); isIndex || kinds == 0 || base.IsUnknown() && base.Kinds.May(values.Nil) {
		return
	}
	f := lint.Fault{At: read.Place, Culprit: base, Predicts: lint.RenderFails("can't evaluate field")}
	if base.IsPath() {
		// A user who replaces an empty default may well write a map.
		kinds = values.KindOf(base.Node.Default)
		f.At = p.Under(f.At, p.Flow.Conds.And(p.Flow.Unfilled(base.Node), p.Flow.IsKind(base, kinds)))
		f.Related, f.Repeats = lint.RelateValue(base.Node), lint.Repeat{Name: base.Node.String()}
	}
	f.Message = fmt.Sprintf("%s is %s, so reading .%s from it fails", base, kinds, read.Key)
	f.Help = "only a map has fields: check the path, and what the dot is here"
	if key, isGot := base.KeyNotGot(); isGot && p.Chart.Owns(base.Site.Span()) {
		f.Span, f.Help = base.Site.Span(), "correct the key, or add | default dict"
		f.Message = fmt.Sprintf(`get finds no key %q and gives "", so reading .%s from that fails`, key, read.Key)
		f.Relate(read.Span(), "it is read here")
	}
	p.ReportFault(f)
}

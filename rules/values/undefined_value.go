package values

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "undefined-value",
	Group:    lint.Types,
	Severity: lint.Warning,
	Cause:    lint.UndeclaredKey,
	Summary:  "A template reads a key that the chart does not declare",
	Doc: `Helm gives nil for a key that is not there, so a slip in a path prints nothing, or switches a block off
for good. The rule reports an undeclared key in two cases:

- A declared key is a near miss: it differs in spelling or case, or it has the same name on another
  level and nothing reads it.
- The key is printed with no guard and no default. Through ` + "`toYaml`" + `, which gives a harmless null,
  that counts only if another level has a key of that name.

It stays quiet on an optional key that is guarded and has no near miss, on an old name that is read
beside the new one, and on keys that the schema, a commented example, given values, ` + "`set` or `merge`" + ` supply.
A printed key is also left alone if the README names it, or a ` + "`*values*.yaml`" + ` beside the chart sets it.
It is an info where it only leaves an optional field null, such as a probe's delay, and no other key looks meant.

All the reads of one near miss are one finding. The unsafe fix writes the near miss.`,
	Wrong: `-- values.yaml --
hostname: example.com
-- templates/NOTES.txt --
Visit {{ .Values.hostName }}
`,
	Right: `-- values.yaml --
hostname: example.com
-- templates/NOTES.txt --
Visit {{ .Values.hostname }}
`,
	Check:    checkUndefinedValue,
	Silences: (*usage.Facts).UnknownValues,
})

func checkUndefinedValue(p *lint.Pass) {
	strays := p.Usage.UndeclaredReads()
	printable := map[*values.Node]bool{}
	for _, s := range strays {
		// Whoever reads below an undeclared section has allowed for nil, or gets nil-deref.
		printable[s.Node] = p.Usage.Extent(s.Node) == tally.Whole && (s.Node.Parent.Default != nil || s.Node.Parent.Parent == nil)
	}
	search := p.Flow.SearchPrints(func(n *values.Node) bool { return n.Default == nil && printable[n] })
	printings := map[*flow.Frame][]sym.Printing{}
	for _, s := range strays {
		if s.Meant != nil {
			// In an entry of the user's making, two keys that are both read may well both exist.
			if !p.Usage.IsRead(s.Meant) || p.Flow.Unfilled(s.Node) != cond.False && !s.IsSecondName() {
				reportSlip(p, s)
			}
			continue
		}
		for _, read := range s.Reads {
			if !printable[s.Node] || !p.Flow.Conds.Possible(p.Under(read.Place, p.Flow.Absent(s.Node)).When) {
				continue
			}
			if _, ok := printings[read.Frame]; !ok {
				printings[read.Frame] = search.In(read.Frame.Output)
			}
			reportPrinted(p, s, read, printings[read.Frame])
		}
	}
}

// reportSlip reports a near miss in each file that reads it, with a fix for that file. They make one finding.
func reportSlip(p *lint.Pass, s *usage.Undeclared) {
	var done []*source.File
	for _, read := range s.Reads {
		file := read.Frame.Template.File
		if slices.Contains(done, file) {
			continue
		}
		f := lint.Fault{At: read.Place, Culprit: read.Result, Misspelt: s.Node, Finding: lint.Finding{Span: read.KeySpan()}}
		f.Message = fmt.Sprintf("%s is not declared, so this reads nil and not %s", sym.PathName(s.Node), s.Meant)
		suggest(p, &f, s, slices.DeleteFunc(slices.Clone(s.Reads), func(other *flow.Read) bool { return other.Frame.Template.File != file }))
		if p.ReportFault(f) {
			done = append(done, file)
		}
	}
}

func suggest(p *lint.Pass, f *lint.Fault, s *usage.Undeclared, reads []*flow.Read) {
	f.Help, f.Related, f.Fix = "write "+sym.PathName(s.Meant), lint.RelateValue(s.Meant), renameKey(s.Meant, reads)
	if s.Meant.Key == s.Node.Key+"s" && s.Meant.Kinds.Is(values.List) && p.Usage.IsRead(s.Meant) {
		f.Help, f.Fix = fmt.Sprintf("read %s, or an item of it if one is meant", sym.PathName(s.Meant)), nil
	} else if parts := s.Meant.Children(); s.Meant.Kinds.Is(values.Map) && len(parts) > 0 && isPrintedAsScalar(p, s.Node, f.At.Frame) {
		f.Help, f.Fix = fmt.Sprintf("%s is a map: write one of its keys, such as %s", sym.PathName(s.Meant), sym.PathName(parts[0])), nil
	} else if p.Usage.Extent(s.Meant) == tally.Unread && s.Meant.Parent == s.Node.Parent {
		f.Help += ", or rename the key to " + s.Node.Key + " if the slip is in the values"
	}
	for _, read := range reads {
		if again := read.KeySpan(); again != f.Span && !slices.ContainsFunc(f.Related, func(r lint.Related) bool { return r.Span == again }) {
			f.Related = append(f.Related, lint.Relate(again, "it is read here too"))
		}
	}
}

// isPrintedAsScalar reports whether a frame prints a path as it stands, which only a scalar can be meant for.
func isPrintedAsScalar(p *lint.Pass, n *values.Node, frame *flow.Frame) bool {
	printings := p.Flow.SearchPrints(func(other *values.Node) bool { return other == n }).In(frame.Output)
	return slices.ContainsFunc(printings, func(printing sym.Printing) bool { return !printing.AsYAML && !printing.Encoded })
}

func reportPrinted(p *lint.Pass, s *usage.Undeclared, read *flow.Read, printings []sym.Printing) {
	others := usage.Namesakes(s.Node, func(m *values.Node) bool { return m.Declared })
	for _, printing := range printings {
		// toYaml prints null, which is how a chart leaves an optional field out.
		if printing.Node != s.Node || printing.Reworked || !feeds(read, printing) || printing.AsYAML && others == nil {
			continue
		}
		p.ReportAbsent(lint.Fault{At: p.Under(read.Place, printing.When), Doubt: p.Reach.DoubtOfSlip(s.Node)}, s.Node, func(f *lint.Fault) {
			f.Span = read.KeySpan()
			f.Message = sym.PathName(s.Node) + " is not declared, and is printed with no guard and no default"
			f.Help = fmt.Sprintf("correct the path, or declare %s in values.yaml", s.Node)
			if len(others) == 1 {
				f.Help, f.Fix = "did you mean "+sym.PathName(others[0])+"?", renameKey(others[0], []*flow.Read{read})
			}
			if others == nil && !p.Usage.HasIdleSibling(s.Node) && p.Kube.PrintsOnlyOptional(s.Node) {
				f.Severity = lint.Info
			}
		})
	}
}

// feeds reports whether a read is in the action that prints, or in one before it that sets a variable.
func feeds(read *flow.Read, printing sym.Printing) bool {
	span, printer := read.Span(), printing.Actions[0].Span()
	action, _ := read.Frame.Template.Tree().ActionAt(span.Start)
	words := strings.Fields(span.File.Text[action.Inner.Start:action.Inner.End])
	if slices.Contains(words, "default") || slices.Contains(words, "coalesce") || slices.Contains(words, "required") {
		return false // it is itself the fallback for another value, or is meant to fail
	}
	assigns := len(words) > 1 && (words[1] == ":=" || words[1] == "=")
	return printer.Contains(span) || assigns && span.End < printer.Start
}

package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "undefined-value",
	Group:    Types,
	Severity: lint.Warning,
	Summary:  "A template reads a key that the chart does not declare",
	Doc: `Helm gives nil for a key that is not there, so a slip in a path prints nothing, or switches a block off
for good. The rule reports an undeclared key in two cases:

- A declared key is a near miss: it differs in spelling or case, or it has the same name on another
  level and nothing reads it.
- The key is printed with no guard and no default. Through ` + "`toYaml`" + `, which gives a harmless null,
  that counts only if another level has a key of that name.

It stays quiet on an optional key that is guarded and has no near miss, on an old name that is read
beside the new one, and on keys that the schema, a commented example, given values, ` + "`set` or `merge`" + ` supply.

The unsafe fix writes the near miss.`,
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
	Check: checkUndefinedValue,
})

func checkUndefinedValue(p *Pass) {
	strays := p.strays()
	printable := map[*values.Node]bool{}
	for _, s := range strays {
		// Whoever reads below an undeclared section has allowed for nil, or gets nil-deref.
		printable[s.node] = p.Flow.Reach(s.node) == flow.Whole && (s.node.Parent.Default != nil || s.node.Parent.Parent == nil)
	}
	search := p.Flow.SearchPrints(func(n *values.Node) bool { return n.Default == nil && printable[n] })
	printings := map[*flow.Frame][]flow.Printing{}
	for _, s := range strays {
		if s.meant != nil {
			// In an entry of the user's making, two keys that are both read may well both exist.
			if !p.isRead(s.meant) || p.Flow.Unfilled(s.node) != cond.False && !s.isSecondName() {
				reportSlip(p, s)
			}
			continue
		}
		for _, read := range s.reads {
			if !printable[s.node] || !p.Flow.Conds.Possible(p.under(read.Place, p.Flow.Absent(s.node)).When) {
				continue
			}
			if _, ok := printings[read.Frame]; !ok {
				printings[read.Frame] = search.In(read.Frame)
			}
			reportPrinted(p, s, read, printings[read.Frame])
		}
	}
}

// reportSlip reports a near miss once in each file.
func reportSlip(p *Pass, s *stray) {
	var done []*source.File
	for _, read := range s.reads {
		file := read.Frame.Template.File
		if slices.Contains(done, file) {
			continue
		}
		f := fault{at: read.Place, Finding: lint.Finding{Span: read.KeySpan()}}
		f.Message = fmt.Sprintf("%s is not declared, so this reads nil and not %s", flow.PathName(s.node), s.meant)
		suggest(p, &f, s, slices.DeleteFunc(slices.Clone(s.reads), func(other *flow.Read) bool { return other.Frame.Template.File != file }))
		if p.reportFault(f) {
			done = append(done, file)
		}
	}
}

func suggest(p *Pass, f *fault, s *stray, reads []*flow.Read) {
	f.Help, f.Related, f.Fix = "write "+flow.PathName(s.meant), relateValue(s.meant), renameKey(s.meant, reads)
	if s.meant.Key == s.node.Key+"s" && s.meant.Kinds.Is(values.List) && p.isRead(s.meant) {
		f.Help, f.Fix = fmt.Sprintf("read %s, or an item of it if one is meant", flow.PathName(s.meant)), nil
	} else if p.Flow.Reach(s.meant) == flow.Unread && s.meant.Parent == s.node.Parent {
		f.Help += ", or rename the key to " + s.node.Key + " if the slip is in the values"
	}
	for _, read := range reads {
		if again := read.KeySpan(); again != f.Span && !slices.ContainsFunc(f.Related, func(r lint.Related) bool { return r.Span == again }) {
			f.Related = append(f.Related, lint.Relate(again, "it is read here too"))
		}
	}
}

func reportPrinted(p *Pass, s *stray, read *flow.Read, printings []flow.Printing) {
	others := namesakes(s.node, func(m *values.Node) bool { return m.Declared })
	for _, printing := range printings {
		// toYaml prints null, which is how a chart leaves an optional field out.
		if printing.Node != s.node || printing.Reworked || !feeds(read, printing) || printing.AsYAML && others == nil {
			continue
		}
		p.reportAbsent(fault{at: p.under(read.Place, printing.When)}, s.node, func(f *fault) {
			f.Span = read.KeySpan()
			f.Message = flow.PathName(s.node) + " is not declared, and is printed with no guard and no default"
			f.Help = fmt.Sprintf("correct the path, or declare %s in values.yaml", s.node)
			if len(others) == 1 {
				f.Help = "did you mean " + flow.PathName(others[0]) + "?"
			}
		})
	}
}

// feeds reports whether a read is in the action that prints, or in one before it that sets a variable.
func feeds(read *flow.Read, printing flow.Printing) bool {
	span, printer := read.Span(), printing.Actions[0].Span()
	action, _ := read.Frame.Template.Tree().ActionAt(span.Start)
	words := strings.Fields(span.File.Text[action.Inner.Start:action.Inner.End])
	if slices.Contains(words, "default") || slices.Contains(words, "coalesce") || slices.Contains(words, "required") {
		return false // it is itself the fallback for another value, or is meant to fail
	}
	assigns := len(words) > 1 && (words[1] == ":=" || words[1] == "=")
	return printer.Contains(span) || assigns && span.End < printer.Start
}

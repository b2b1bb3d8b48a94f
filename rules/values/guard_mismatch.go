package values

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "guard-mismatch",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "A block tests one value and splices another",
	Doc: `A block that was copied from another component often keeps one of the old paths. The value that is tested
then never shows, and the one that is spliced shows only when the other is set.

The rule looks at blocks whose only action prints one value. It stays quiet when the test is a switch
such as ` + "`enabled`" + `, and when one value lies inside the other. Two values with different key names
count only if both are maps, or both lists, that are empty by default.`,
	Wrong: `-- values.yaml --
api: {labels: {}}
web: {labels: {}}
-- templates/NOTES.txt --
{{- if .Values.api.labels }}
{{ toYaml .Values.web.labels }}
{{- end }}
`,
	Right: `-- values.yaml --
api: {labels: {}}
-- templates/NOTES.txt --
{{- if .Values.api.labels }}
{{ toYaml .Values.api.labels }}
{{- end }}
`,
	Check: checkGuardMismatch,
})

func checkGuardMismatch(p *lint.Pass) {
	for _, branch := range p.Flow.Branches {
		tested := branch.Tested.Node
		if tested == nil || tested.Kinds.Is(values.Bool) {
			continue
		}
		action := onlyAction(branch.Node)
		if action == nil {
			continue
		}
		spliced := branch.Body.OnlyPath()
		if spliced == nil || spliced.IsWithin(tested) || tested.IsWithin(spliced) || !areTwins(p, tested, spliced) {
			continue
		}
		f := lint.Fault{At: branch.Place, Finding: lint.Finding{
			Message: fmt.Sprintf("this tests %s, but the block prints only %s", sym.PathName(tested), sym.PathName(spliced)),
			Help:    "test and print the same value",
		}}
		f.Relate(branch.Frame.SpanOf(action), "it is printed here")
		f.Related = append(f.Related, lint.RelateValue(tested)...)
		p.ReportFault(f)
	}
}

// areTwins reports whether one path looks like a copy of the other that was left unedited.
func areTwins(p *lint.Pass, tested, spliced *values.Node) bool {
	switch {
	case !spliced.IsOffered() || p.Usage.MeantBy(tested) != nil:
		return false // nil-deref and undefined-value speak for these
	case tested.Key == spliced.Key:
		return tested.Kinds.May(spliced.Kinds)
	case !tested.Kinds.Is(values.Collection) || tested.Kinds != spliced.Kinds || values.Truth(tested.Default) || values.Truth(spliced.Default):
		return false
	}
	// One list may switch on another, so it takes a further sign: the first shows nowhere, or the second has a test of its own.
	return p.Usage.Extent(tested) != tally.Whole && !p.Usage.IsTakenApart(tested) ||
		slices.ContainsFunc(p.Flow.Branches, func(other flow.Branch) bool { return other.Tested.Node == spliced })
}

// onlyAction returns the action in the first arm of an if or with, when all else there is text.
func onlyAction(block parse.Node) parse.Node {
	var body *parse.ListNode
	switch block := block.(type) {
	case *parse.IfNode:
		body = block.List
	case *parse.WithNode:
		body = block.List
	}
	var only parse.Node
	for _, n := range body.Nodes {
		switch n.(type) {
		case *parse.TextNode, *parse.CommentNode:
		case *parse.ActionNode, *parse.RangeNode:
			if only != nil {
				return nil
			}
			only = n
		default:
			return nil
		}
	}
	return only
}

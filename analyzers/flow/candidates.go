package flow

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Candidates returns the strings that a path is meant to take: its default first, then
// what the schema lists and what the templates compare it with.
func (d *Domain) Candidates(n *values.Node) []string {
	options := append([]any{n.Default}, n.Enum...)
	for _, o := range d.of(n).equals {
		options = append(options, o.answer)
	}
	var texts []string
	for _, option := range options {
		if text, _ := option.(string); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// MayHold returns the condition that a path may be a text that no template compares it with.
func (d *Domain) MayHold(n *values.Node, text string) cond.Cond {
	may := d.pathTruth(n)
	for _, o := range d.of(n).equals {
		if o.answer != text {
			may = d.Conds.And(may, o.holds.Not())
		}
	}
	return may
}

// HelperOf returns the name of the define whose output an action prints, or "".
func (f *Facts) HelperOf(action *Value) string {
	if f.helpers == nil {
		f.helpers = map[*Value]string{}
		for _, call := range slices.Concat(f.Calls["include"], f.Calls["template"]) {
			if call.Callee != nil && call.Result.Has(Literal|Newline) {
				f.helpers[call.Result] = call.Callee.Define.Name
			}
		}
	}
	v := action.Args[0]
	for f.helpers[v] == "" && (v.Form == Indent || v.Form == Trim || v.Form == Tpl) {
		v = v.Args[0]
	}
	return f.helpers[v]
}

// HasLines reports whether a text has more than one line.
func HasLines(text string) bool { return strings.Contains(strings.TrimRight(text, "\n"), "\n") }

// AtLeast returns the condition that a path is a number, or has a length, of k or more.
func (d *Domain) AtLeast(n *values.Node, k int) cond.Cond { return d.pathAtLeast(n, k) }

package flow

import (
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// maxArguments is the most arguments of a define that new code in it is walked with.
const maxArguments = 24

// Sighting is the value of a dot, a variable or a field chain, as the walk meets it.
type Sighting struct {
	Place
	Value, Dot *sym.Value
	// Rest is the keys that the chain has yet to read from Value. A chain is sighted before each key, and after the last.
	Rest []string
}

// Inspection is a walk of a release that can go on into code that the release did not have, such as an editor's.
type Inspection struct {
	*Facts
	interp *interp
	// arguments holds what each define is called with.
	arguments map[string][]*sym.Value
}

// Inspect walks a release for any cluster, and tells see of each expression. A define of
// the chart's own that nothing calls is walked with the root context.
func Inspect(c *chart.Chart, tree *values.Tree, see func(Sighting)) *Inspection {
	e := newInterp(c, tree, sym.NewDomain(versionsFor(c, tree.Helm, Options{NewestMinor: oldestMinor})), Options{})
	e.Kube.Oldest, e.Kube.Newest = 0, 99
	e.watch = see
	e.run(c)
	i := &Inspection{Facts: e.Facts, interp: e, arguments: map[string][]*sym.Value{}}
	seen := map[*Frame]bool{}
	for _, name := range []string{"include", "template"} {
		for _, call := range e.Calls[name] {
			if callee := call.Callee; callee != nil && !seen[callee] {
				seen[callee] = true
				i.arguments[callee.Define.Name] = append(i.arguments[callee.Define.Name], callee.Arg)
			}
		}
	}
	for _, define := range e.names.All() {
		if t := define.Template; !t.Chart.Vendored && i.arguments[define.Name] == nil {
			e.walkRoot(&Frame{Template: t, Define: define, Arg: e.contexts[t.Chart].root, Enabled: cond.True}, define.Body)
		}
	}
	e.forgetChanges()
	return i
}

// Walk tells see of the expressions of a template, as if its text were the body of a define. For a
// define that nothing calls, the dot is the root context of the template's chart. The facts do not change.
func (i *Inspection) Walk(t *chart.Template, define string, see func(Sighting)) {
	e := newInterp(t.Chart, i.Values, i.Domain, Options{})
	e.filesOf, e.watch = i.interp.filesOf, see
	arguments := i.arguments[define]
	if arguments == nil {
		arguments = []*sym.Value{i.interp.contexts[t.Chart].root}
	}
	defer e.forgetChanges()
	for _, arg := range arguments[:min(len(arguments), maxArguments)] {
		e.walkRoot(&Frame{Template: t, Arg: arg, Enabled: cond.True}, t.Tree().Root)
	}
}

// observe tells the watcher, if there is one, the value of an expression. The keys after it in its chain are rest.
func (e *interp) observe(n parse.Node, v *sym.Value, rest ...string) {
	if e.watch != nil {
		e.watch(Sighting{e.place(n), e.freeze(v, 1), e.dot.Current(), rest})
	}
}

package release

import (
	"sync"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
)

// facts is the static analysis of a chart, made once with no values given. It proposes, and a render decides.
// Its tree grows as it is asked, so the releases take turns.
type facts struct {
	mu    sync.Mutex
	ready func()

	tree  *values.Tree
	flow  *flow.Facts
	usage *usage.Facts
}

func analyze(c *chart.Chart) *facts {
	f := &facts{}
	f.ready = sync.OnceFunc(func() {
		f.tree = values.Analyze(c, nil)
		f.flow = flow.Analyze(c, f.tree, flow.Options{NewestMinor: kubetypes.NewestMinor})
		f.usage = usage.Of(c, f.flow)
	})
	go func() {
		defer func() { _ = recover() }() // the same panic reaches the release that asks
		f.ready()
	}()
	return f
}

// hold waits for the facts, and keeps them for the caller until it calls the result.
func (f *facts) hold() (release func()) {
	f.ready()
	f.mu.Lock()
	return f.mu.Unlock
}

// nodeOf returns the path of the analysis that a key of the user's sets. The caller holds the facts.
func (f *facts) nodeOf(n *setting.Node) *values.Node {
	switch {
	case n.Parent == nil:
		return f.tree.Root
	case n.IsItem():
		return f.nodeOf(n.Parent).Item()
	}
	return f.nodeOf(n.Parent).Child(n.Name)
}

// defaultOf returns what the charts give a key of the user's, or nil. A wrapper's own file, if one is named, does not count.
func (f *facts) defaultOf(n *setting.Node, own *setting.Layer) any {
	defer f.hold()()
	for _, known := range f.nodeOf(n).Known {
		if known.Origin == values.FromDefaults && (own == nil || known.Key.File != own.At.File) {
			return known.Value
		}
	}
	return nil
}

// required returns the paths that the call of required at a place may be given. "[]" is every entry.
func (f *facts) required(at source.Span) (paths [][]string) {
	defer f.hold()()
	for _, call := range f.flow.Calls["required"] {
		if len(call.Args) == 2 && call.Span() == at {
			f.flow.Arms(call.Args[1], cond.True, func(arm *sym.Value, _ cond.Cond) {
				if arm = arm.Original(); arm.IsPath() {
					paths = append(paths, arm.Node.Path())
				}
			})
		}
	}
	return paths
}

// isMisshapen reports whether a value is a map, a list or a scalar where its default is another of those.
func (c *check) isMisshapen(n *setting.Node) bool {
	return differInShape(c.chart.facts.defaultOf(n, c.own), n.Value)
}

func differInShape(a, b any) bool {
	return a != nil && b != nil && values.KindOf(a)&values.Collection != values.KindOf(b)&values.Collection
}

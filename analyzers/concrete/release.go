// Package concrete knows what the templates come to under one set of values. It runs no chart code: it works
// out the abstract values of package flow, and says so wherever the result cannot be known.
package concrete

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// maxSteps bounds the values and tests that one Release works out. Past it nothing more is known.
const maxSteps = 2_000_000

// Input is all that a render gets besides the chart.
type Input struct {
	// Values are laid over the chart's defaults.
	Values          map[string]any
	Name, Namespace string
	Upgrade         bool
	// Minor is the cluster's minor version, and APIVersions are the groups and kinds that it serves.
	Minor       int
	APIVersions []string
}

// Chart makes the releases of one analysis. They belong to one goroutine, with its facts.
type Chart struct {
	flow *flow.Facts
	// encoded remembers the text of data as YAML, which is dear and mostly the same in each release.
	encoded map[string]outcome
}

// Of returns the chart of what a walk has found.
func Of(f *flow.Facts) *Chart { return &Chart{f, map[string]outcome{}} }

// Release works a chart out under one Input.
type Release struct {
	*Chart
	in    Input
	steps int
	scope
}

// scope is what holds within one iteration of the loops that are running.
type scope struct {
	loops   []iteration
	results map[*sym.Value]outcome
	answers map[cond.Cond]answer
}

// iteration is one entry of a map or list that a loop ranges over.
type iteration struct {
	over      *sym.Value
	number    int
	key, item any
}

// Under returns a release of which nothing is worked out yet.
func (c *Chart) Under(in Input) *Release {
	r := &Release{Chart: c, in: in}
	r.enter(nil)
	return r
}

func (r *Release) enter(loops []iteration) {
	r.scope = scope{loops, map[*sym.Value]outcome{}, map[cond.Cond]answer{}}
}

// each runs visit for the entries of a map or list, until it returns false. It reports whether they are known.
func (r *Release) each(over *sym.Value, visit func(number int) bool) bool {
	if over == nil {
		return false
	}
	collection, known := r.Value(over)
	keys, items, ranges := entriesOf(collection)
	if !known || !ranges {
		return false
	}
	outer := r.scope
	defer func() { r.scope = outer }()
	for i := range items {
		r.enter(append(slices.Clip(outer.loops), iteration{over, i, keys[i], items[i]}))
		if !visit(i) || r.steps > maxSteps {
			break
		}
	}
	return r.steps <= maxSteps
}

// path returns the value at a path.
func (r *Release) path(n *values.Node) (any, bool) {
	switch {
	case n.Dormant != nil:
		return nil, true
	case n.IsItem:
		return r.item(n)
	case n.InItem:
		parent, known := r.path(n.Parent)
		table, _ := parent.(map[string]any)
		return table[n.Key], known
	}
	given, isGiven := r.given(n)
	if !isGiven {
		return n.Default, n.Declared || !n.Foreign
	}
	over, isMap := given.(map[string]any)
	under, wasMap := n.Default.(map[string]any)
	if !isMap || !wasMap {
		return given, true
	}
	merged := values.Copy(under)
	values.Merge(merged, over)
	return merged, true
}

// given returns what the input has at a path. Below anything but a map it has nil, which hides the default.
func (r *Release) given(n *values.Node) (any, bool) {
	if n.Parent == nil {
		return r.in.Values, len(r.in.Values) > 0
	}
	if source := n.Source(); source != nil {
		if value, isGiven := r.given(source); isGiven {
			return value, true
		}
	}
	parent, isGiven := r.given(n.Parent)
	if table, isMap := parent.(map[string]any); isMap {
		value, has := table[n.Key]
		return value, has
	}
	return nil, isGiven
}

// item returns the entry that the innermost loop over a path is at. Outside of one, only a sole entry is known.
func (r *Release) item(n *values.Node) (any, bool) {
	for _, loop := range slices.Backward(r.loops) {
		if slices.ContainsFunc(r.flow.Spreads(loop.over), func(c sym.Case) bool { return c.Value.Node == n.Parent }) {
			return loop.item, true
		}
	}
	collection, known := r.path(n.Parent)
	if _, items, _ := entriesOf(collection); known && len(items) == 1 {
		return items[0], true
	}
	return nil, false
}

// loopVariable returns the key or the item of the innermost loop over a value that is no path.
func (r *Release) loopVariable(v *sym.Value) (any, bool) {
	for _, loop := range slices.Backward(r.loops) {
		switch {
		case !loop.over.Same(v.Args[0]):
		case v.Name == sym.KeyName:
			return loop.key, true
		default:
			return loop.item, true
		}
	}
	return nil, false
}

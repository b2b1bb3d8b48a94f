package layout_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"
	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
)

// choice is one value of a key, and the outcome of each test of tests.yaml that reads it.
type choice struct {
	value any
	tests map[string]bool
}

var choices = map[string][]choice{
	"a": {{true, map[string]bool{"a": true}}, {false, map[string]bool{"a": false}}},
	"b": {{true, map[string]bool{"b": true}}, {false, map[string]bool{"b": false}}},
	"table": {
		{map[string]any{}, map[string]bool{"table": false}},
		{map[string]any{"x": "one"}, map[string]bool{"table": true, "table>1": false}},
		{map[string]any{"x": "one", "z": "two"}, map[string]bool{"table>1": true}},
	},
	"list": {
		{[]any{}, map[string]bool{"list": false}},
		{[]any{"p"}, map[string]bool{"list": true, "list>1": false}},
		{[]any{"p", "q"}, map[string]bool{"list>1": true}},
	},
}

// render is what Helm prints for the template under some values.
type render struct {
	values map[string]any
	when   cond.Cond
	text   string
}

func (r render) String() string { return fmt.Sprintf("under %v Helm prints:\n%s", r.values, r.text) }

// renders runs Helm's engine under every choice of the values that the template reads.
func (f *fixture) renders(t *testing.T) []render {
	t.Helper()
	all := []render{{values: map[string]any{}, when: cond.True}}
	for _, key := range slices.Sorted(maps.Keys(choices)) {
		if !strings.Contains(f.template, ".Values."+key+" ") {
			continue
		}
		var wider []render
		for _, r := range all {
			for _, c := range choices[key] {
				next := render{values: maps.Clone(r.values), when: r.when}
				next.values[key] = c.value
				for name, holds := range c.tests {
					next.when = f.conds.And(next.when, f.conds.If(cond.Of(holds), f.tests[name], f.tests[name].Not()))
				}
				wider = append(wider, next)
			}
		}
		all = wider
	}
	c, err := chart.NewLoader().Helm(f.dir)
	charttest.Must(t, err)
	for i, r := range all {
		root, err := chartutil.ToRenderValues(c, r.values, chartutil.ReleaseOptions{Name: "rel"}, nil)
		charttest.Must(t, err)
		files, err := engine.Render(c, root)
		charttest.Must(t, err)
		all[i].text = files["demo/templates/x.yaml"]
	}
	return all
}

func (f *fixture) holds(c cond.Cond, r render) bool { return f.conds.Holds(c, f.conds.Solve(r.when)) }

// decode cuts a render into documents as Helm does, and reads those that are not empty. A manifest must be a mapping.
func (r render) decode(unmarshal func([]byte, any, ...yaml.JSONOpt) error) ([]any, error) {
	split := releaseutil.SplitManifests(r.text)
	var docs []any
	for i := range len(split) {
		var doc map[string]any
		if err := unmarshal([]byte(split[fmt.Sprint("manifest-", i)]), &doc); err != nil {
			return nil, err
		} else if doc != nil {
			docs = append(docs, doc)
		}
	}
	return docs, nil
}

// checkAgainstHelm holds the layout to every render. A render that does not parse has a fault, one that
// parses has none but those that say so, and one with no fault has the documents that the layout gives it.
func (f *fixture) checkAgainstHelm(t *testing.T) {
	t.Helper()
	for _, r := range f.renders(t) {
		faults := slices.DeleteFunc(slices.Clone(f.Faults), func(fault layout.Fault) bool { return !f.holds(fault.When, r) })
		breaks := slices.ContainsFunc(faults, func(fault layout.Fault) bool { return !fault.Soft && !fault.Parses })
		switch docs, err := r.decode(yaml.Unmarshal); {
		case err != nil && len(faults) == 0:
			t.Errorf("there is no fault, but the decoder says %v\n%s", err, r)
		case err == nil && breaks:
			t.Errorf("a fault says that this does not parse, but it does\n%s", r)
		case len(faults) == 0 && !f.holds(f.Unknown, r):
			want := f.printed(slices.Values(f.Documents), r)
			if !slices.EqualFunc(want, docs, func(n *layout.Node, doc any) bool { return f.describes(n, doc, r) }) {
				t.Errorf("the documents are not %s\n%s", f.outline(), r)
			}
		}
	}
}

func (f *fixture) printed(nodes func(func(*layout.Node) bool), r render) []*layout.Node {
	return slices.DeleteFunc(slices.Collect(nodes), func(n *layout.Node) bool { return !f.holds(n.When, r) })
}

// describes reports whether a decoded value has the keys and items that stand below a node in a render.
func (f *fixture) describes(parent *layout.Node, value any, r render) bool {
	nodes := f.printed(parent.Children(), r)
	mapping, isMapping := value.(map[string]any)
	list, isList := value.([]any)
	open := slices.ContainsFunc(nodes, func(n *layout.Node) bool {
		return n.Kind == layout.Splice || n.Kind == layout.Opaque || n.Kind == layout.Key && (n.Text != nil || n.Key == "<<")
	})
	entries := 0
	for _, n := range nodes {
		switch {
		case n.Kind == layout.Key && n.Text == nil && n.Key != "<<":
			if inner, ok := mapping[n.Key]; !ok || !f.describes(n, inner, r) {
				return false
			}
			entries++
		case n.Kind == layout.Item && !open:
			if entries >= len(list) || !f.describes(n, list[entries], r) {
				return false
			}
			entries++
		case n.Kind == layout.Scalar && !open:
			return isMapping == (n.Style == layout.EmptyMap) && isList == (n.Style == layout.EmptyList) && len(mapping)+len(list) == 0
		}
	}
	return open || entries == cmp.Or(len(mapping), len(list)) && (entries > 0 || value == nil)
}

package values

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Tree holds the values of one release. It grows on demand, so it belongs to one goroutine.
type Tree struct {
	Root *Node
	// Helm is the major version whose reading of the values this is. For 0, which is both, the defaults are Helm 3's.
	Helm int
	// Problems are the faults for which Helm refuses a values file.
	Problems []Problem
	// Repeats are the keys that a values file has twice in one mapping.
	Repeats []Repeat
	// Notices name the references of a schema that were not followed.
	Notices []string

	chart *chart.Chart
	given *Given
	size  int
	nodes map[*chart.Chart]*Node
	// files has a nil entry for a file with a problem.
	files   map[*source.File]*entry
	schemas map[*source.File]*schemaFile
	// defaults are those of the release, each chart with the globals that it sees.
	defaults *entry
	// exclusions gives the schema that Excludes asks, or nil.
	exclusions func() *jsonschema.Schema
	// params holds, for each file that a Description has looked in, the comments that name their key.
	params map[*source.File]map[string]string
}

// Analyze gathers the evidence about the values of a chart and its
// dependencies. The given values, which may be nil, add to the evidence and
// leave the defaults as they are.
func Analyze(c *chart.Chart, given *Given) *Tree { return AnalyzeFor(0, c, given) }

// AnalyzeFor is Analyze for one major version of Helm, or for both with 0.
func AnalyzeFor(helm int, c *chart.Chart, given *Given) *Tree {
	given = given.For(helm)
	t := &Tree{
		Helm: helm, chart: c, given: given,
		nodes:   map[*chart.Chart]*Node{},
		files:   map[*source.File]*entry{},
		schemas: map[*source.File]*schemaFile{},
	}
	t.defaults = t.coalesced(everyChart)
	ev := evidence{first: t.defaults}
	ev.addDefault(ev.first)
	if given != nil {
		t.Problems = append(t.Problems, given.problems...)
		t.Repeats = append(t.Repeats, given.repeats...)
		ev.others = append(ev.others, given.root)
	}
	t.Root = t.newNode(Node{}, t.withOwnFiles(c, ev))

	var globals evidence
	t.growChart(c, t.Root, &globals)
	t.growGlobals(globals)
	for _, each := range c.All() {
		t.checkSections(each)
		t.markForeign(each)
		t.markSupplied(each)
	}
	return t
}

// Of returns the .Values of a chart of the release.
func (t *Tree) Of(c *chart.Chart) *Node { return t.nodes[c] }

// ChartAt returns the chart whose .Values the path is, or nil.
func (t *Tree) ChartAt(n *Node) *chart.Chart {
	if n == nil {
		return nil
	}
	return n.chart
}

func (t *Tree) newNode(n Node, ev evidence) *Node {
	n.ID, n.tree, n.evidence = t.size, t, ev
	t.size++
	ev.describe(&n)
	return &n
}

// read returns the values in a file, or nil if it is absent or has a problem.
func (t *Tree) read(file *source.File, origin Origin) *entry {
	root, done := t.files[file]
	if done || file == nil {
		return root
	}
	doc, problem := readFor(t.Helm, file, origin)
	if problem != nil {
		t.Problems = append(t.Problems, *problem)
	}
	if doc != nil {
		root, t.Repeats = doc.root, append(t.Repeats, doc.repeats...)
		if origin == FromDefaults {
			doc.readExamples(file)
		}
	}
	t.files[file] = root
	return root
}

// withOwnFiles adds a chart's ci values and schema to the evidence for its .Values.
func (t *Tree) withOwnFiles(c *chart.Chart, ev evidence) evidence {
	for _, file := range c.CIValues {
		if root := t.read(file, FromCI); root != nil {
			ev.others = append(ev.others, root)
		}
	}
	if schema := t.evidentSchemaOf(c); schema != nil {
		ev.schemas = append(ev.schemas, schema.top()...)
	}
	return ev
}

// growChart makes the nodes below a chart's .Values. It sets the evidence for
// globals aside, since the charts share nodes for them.
func (t *Tree) growChart(c *chart.Chart, n *Node, globals *evidence) {
	t.nodes[c], n.chart = n, c
	for _, key := range n.evidence.keys() {
		i := slices.IndexFunc(c.Subcharts, func(sub *chart.Chart) bool { return sub.Name == key.name })
		switch {
		case key.name == globalKey && n == t.Root:
			*globals, key.evidence = key.evidence, *globals
			globals.join(key.evidence)
		case key.name == globalKey:
			globals.joinGlobals(key.evidence)
		case i >= 0:
			t.growChart(c.Subcharts[i], n.addChild(key.name, t.withOwnFiles(c.Subcharts[i], key.evidence)), globals)
		default:
			n.addChild(key.name, key.evidence).grow()
		}
	}
	// A subchart that is named global, or like another, has no values of its own.
	for _, sub := range c.Subcharts {
		if t.nodes[sub] == nil {
			t.growChart(sub, t.newNode(Node{Parent: n, Key: sub.Name, Foreign: true}, evidence{}), globals)
		}
	}
}

// isUnread reports whether a chart has a values.yaml that Helm refuses.
func (t *Tree) isUnread(c *chart.Chart) bool { return c.Values != nil && t.files[c.Values] == nil }

// markForeign marks what a chart's broken values.yaml or absent dependencies may declare.
func (t *Tree) markForeign(c *chart.Chart) {
	n := t.nodes[c]
	if t.isUnread(c) {
		n.disown()
		if c.Dependency != nil {
			disownImports(t.nodes[c.Parent], c.Dependency)
		}
	}
	for _, absent := range c.Absent {
		n.Child(chart.NameOf(absent)).disown()
		disownImports(n, absent)
	}
}

package yaml

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "misplaced-block",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "A block that ends up under another key than it was written for",
	Doc: `Three slips put a well-formed block in the wrong place:

- keys written after a spliced list, which attach to the last of the user's items and not to the chart's own;
- a key written between another key and its items or fields, which it then takes for its own;
- a helper or value named for labels that is spliced into ` + "`annotations`" + `, or the reverse.`,
	Wrong: `-- values.yaml --
sidecars: []
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
    {{- with .Values.sidecars }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
      image: web:1.0
`,
	Right: `-- values.yaml --
sidecars: []
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: web:1.0
    {{- with .Values.sidecars }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
`,
	Check: checkMisplacedBlock,
})

func checkMisplacedBlock(p *lint.Pass) {
	followed := map[source.Span]bool{}
	p.EachShapeFault(layout.WrongOrder, func(_ *layout.Manifest, shape *layout.Fault, f lint.Fault) {
		if list, intruder := shape.Interrupted(); list != nil {
			reportIntruder(p, f, list, intruder, shape.At)
		} else if action := shape.Other.Trail.Beyond(shape.At.Trail); !followed[action.Span()] {
			p.Place(&f, shape.At)
			f.Message = "this key follows a spliced list, so it attaches to the last item of that list"
			f.Relate(action.Span(), "the list is spliced here")
			f.Help = "move the splice below the item's last key"
			followed[action.Span()] = p.ReportFault(f)
		}
	})
	checkInterruptedSplices(p)
	checkIntrusions(p)
	for _, r := range p.Kube.Resources {
		for _, path := range [][]string{{"metadata"}, {"spec", "template", "metadata"}} {
			for _, metadata := range r.Node.Find(path...) {
				checkSwapped(p, r.Manifest, metadata, "annotations", "labels")
				checkSwapped(p, r.Manifest, metadata, "labels", "annotations")
			}
		}
	}
}

// checkInterruptedSplices reports the keys that cut a spliced list off from the list that it goes on with.
func checkInterruptedSplices(p *lint.Pass) {
	for _, at := range p.Kube.Values {
		if !isListAmongFields(at) {
			continue
		}
		list, intruders := at.Node.Interrupted()
		for _, intruder := range intruders {
			f := p.InOutput(at.Resource.Manifest, p.Flow.Conds.And(p.Kube.When(at), intruder.When))
			f.Predicts = lint.Claim{Stage: lint.StageYAML, Place: at.Node.At.Span()}
			reportIntruder(p, f, list, intruder, at.Node.At)
		}
	}
}

// checkIntrusions reports the keys that are right where they stand, but take the entries of the key before them.
func checkIntrusions(p *lint.Pass) {
	for i := range p.Kube.Misfits {
		if m := &p.Kube.Misfits[i]; m.Intrusion != nil {
			f := p.InMisfit(m)
			f.Predicts.Place, f.Related, f.Follows, f.Mistake = f.Span, nil, source.Span{}, source.Span{}
			reportIntruder(p, f, m.Intrusion.Host, m.Intrusion.Key, m.Node.At)
		}
	}
}

func reportIntruder(p *lint.Pass, f lint.Fault, host, intruder *layout.Node, item layout.Origin) {
	p.Place(&f, intruder.At)
	entries := "items"
	for entry := range host.Children() {
		if entry.Kind == layout.Key {
			entries = "fields"
		}
	}
	// The host may lie deep in the entry that stands beside the intruder.
	beside := host
	for beside.Parent != intruder.Parent && beside.Parent.Kind != layout.Document {
		beside = beside.Parent
	}
	f.Message = fmt.Sprintf("%s comes between %s and its %s", intruder.Key, nameOf(host), entries)
	f.Relate(item.Span(), "this is cut off")
	f.Help, f.Repeats = "move it above "+nameOf(beside), lint.Repeat{Of: host.At.Span(), Name: fmt.Sprint(item.Span().Start)}
	for other := range intruder.Parent.Named(intruder.Key) {
		if other.At != intruder.At && p.Flow.Conds.Possible(p.Flow.Conds.And(other.When, intruder.When)) {
			f.Help = "remove it, or merge it into the other " + intruder.Key + " of this mapping"
			f.Relate(other.At.Span(), "the other is here")
		}
	}
	p.ReportFault(f)
}

func nameOf(entry *layout.Node) string {
	if entry.Kind == layout.Item {
		return "an item of " + entry.Parent.Key
	}
	return entry.Key
}

// checkSwapped reports entries of one key of the metadata that come from something named for the other.
func checkSwapped(p *lint.Pass, m *layout.Manifest, metadata *layout.Node, key, other string) {
	for owner := range metadata.Named(key) {
		for n := range owner.Children() {
			action := n.At.Trail.Beyond(owner.At.Trail)
			if action == nil || n.Kind != layout.Splice && n.At.Literal == nil {
				continue
			}
			name := p.Flow.HelperOf(action.Action)
			if n.Kind == layout.Splice && n.Value.IsPath() {
				name = n.Value.Node.Key
			}
			if lower := strings.ToLower(name); strings.HasSuffix(lower, other) && !strings.Contains(lower, strings.TrimSuffix(key, "s")) {
				f := p.InOutput(m, n.When)
				p.Place(&f, layout.Origin{Trail: action})
				f.Severity, f.Message = lint.Warning, fmt.Sprintf("%s is spliced into %s, not into %s", name, key, other)
				f.Relate(owner.At.Span(), "the open key is this one")
				p.ReportFault(f)
			}
		}
	}
}

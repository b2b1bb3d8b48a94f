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
- a key written between a list's key and its items;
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

func reportIntruder(p *lint.Pass, f lint.Fault, list, intruder *layout.Node, item layout.Origin) {
	p.Place(&f, intruder.At)
	f.Message = fmt.Sprintf("%s comes between %s and its items", intruder.Key, list.Key)
	f.Relate(item.Span(), "this item is cut off")
	f.Help = "move it above " + list.Key
	p.ReportFault(f)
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

package rules

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/internal/finding"
	"github.com/chartlint/chartlint/internal/source"
)

var _ = register(&Rule{
	Name:     "misplaced-block",
	Group:    Kubernetes,
	Severity: finding.Error,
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

func checkMisplacedBlock(p *Pass) {
	followed := map[source.Span]bool{}
	p.eachShapeFault(func(_ *layout.Manifest, shape *layout.Fault, f fault) {
		if list, intruder := shape.Interrupted(); list != nil {
			p.place(&f, intruder.At)
			f.Message = fmt.Sprintf("%s comes between %s and its items", intruder.Key, list.Key)
			f.relate(shape.At.Span(), "this item is cut off")
			f.Help = "move it above " + list.Key
			p.reportFault(f)
		} else if action := shape.Other.Trail.Beyond(shape.At.Trail); !followed[action.Span()] {
			p.place(&f, shape.At)
			f.Message = "this key follows a spliced list, so it attaches to the last item of that list"
			f.relate(action.Span(), "the list is spliced here")
			f.Help = "move the splice below the item's last key"
			followed[action.Span()] = p.reportFault(f)
		}
	})
	for _, r := range p.Kube.Resources {
		for _, path := range [][]string{{"metadata"}, {"spec", "template", "metadata"}} {
			for _, metadata := range r.Node.Find(path...) {
				checkSwapped(p, r.Manifest, metadata, "annotations", "labels")
				checkSwapped(p, r.Manifest, metadata, "labels", "annotations")
			}
		}
	}
}

// checkSwapped reports entries of one key of the metadata that come from something named for the other.
func checkSwapped(p *Pass, m *layout.Manifest, metadata *layout.Node, key, other string) {
	for owner := range metadata.Named(key) {
		for n := range owner.Children() {
			action := n.At.Trail.Beyond(owner.At.Trail)
			if action == nil || n.Kind != layout.Splice && n.At.Literal == nil {
				continue
			}
			name := p.Flow.HelperOf(action.Action)
			if n.Kind == layout.Splice && n.Value.Form == flow.Ref {
				name = n.Value.Node.Key
			}
			if lower := strings.ToLower(name); strings.HasSuffix(lower, other) && !strings.Contains(lower, strings.TrimSuffix(key, "s")) {
				f := p.inOutput(m, n.When, n.When)
				p.place(&f, layout.Origin{Trail: action})
				f.Severity, f.Message = finding.Warning, fmt.Sprintf("%s is spliced into %s, not into %s", name, key, other)
				f.relate(owner.At.Span(), "the open key is this one")
				p.reportFault(f)
			}
		}
	}
}

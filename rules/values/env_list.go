package values

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "env-list",
	Group:    lint.Types,
	Severity: lint.Warning,
	Off:      true,
	Summary:  "Environment variables kept as a list in the values",
	Doc: `Helm merges maps and replaces lists. A user who adds one variable to a list must repeat all the others, and two
values files cannot each add their own. A map from name to value has neither problem.`,
	Wrong: `-- values.yaml --
env:
  - name: MODE
    value: fast
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:1.27
      env:
        {{- toYaml .Values.env | nindent 8 }}
`,
	Right: `-- values.yaml --
env:
  MODE: fast
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:1.27
      env:
        {{- range $name, $value := .Values.env }}
        - name: {{ $name }}
          value: {{ $value | quote }}
        {{- end }}
`,
	Check: checkEnvList,
})

func checkEnvList(p *lint.Pass) {
	for _, at := range p.Kube.Values {
		report := func(list *values.Node, origin layout.Origin, when cond.Cond) {
			if !list.Kinds.May(values.List) {
				return
			}
			f := p.InOutput(at.Resource.Manifest, when)
			f.Message = fmt.Sprintf("%s is a list of variables, so an override replaces all of them", sym.PathName(list))
			f.Help = "keep a map from name to value, and range over it"
			p.PlaceAtEntry(&f, at.Node, origin)
			f.UseKnown(list, nil)
			p.ReportFault(f)
		}
		switch n := at.Node; {
		case n.Kind == layout.Splice && kube.IsEnvVar(at.Type.Elem()):
			for _, spread := range p.Flow.Spreads(n.Value) {
				if spread.Value.IsPath() {
					report(spread.Value.Node, n.At, p.Flow.Conds.And(p.Kube.When(at), spread.When))
				}
			}
		case n.Parent.Key == "name" && kube.IsEnvVar(at.Resource.TypeAt(n.Parent.Parent)):
			n.Text.Leaves(p.Flow.Conds, sym.PerItem, p.Kube.When(at), func(v *sym.Value, trail *layout.Trail, when cond.Cond) {
				if v.IsPath() && v.Node.Key == "name" && v.Node.Parent.IsItem {
					report(v.Node.Parent.Parent, layout.Origin{Trail: trail}, when)
				}
			})
		}
	}
}

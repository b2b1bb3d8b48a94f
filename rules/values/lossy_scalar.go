package values

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "lossy-scalar",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "An unquoted scalar that YAML changes",
	Doc: `Helm reads values as YAML 1.1, where ` + "`1.20`" + ` is the number 1.2, ` + "`0123`" + ` is 83 and ` + "`yes`" + ` is true. The text is lost
before any template sees it, so ` + "`quote`" + ` cannot bring it back.

The rule reports such a value when it reaches an image or a label, or when its key ends in ` + "`tag`" + ` or ` + "`version`" + `. It also
checks ` + "`appVersion`" + ` in Chart.yaml. Numbers meant as numbers, such as a file mode or a ratio, are left alone.
The fix quotes the scalar. It is unsafe, as it changes the value's type.`,
	Wrong: `-- values.yaml --
tag: 1.20
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:{{ .Values.tag }}
`,
	Right: `-- values.yaml --
tag: "1.20"
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:{{ .Values.tag }}
`,
	Check: checkLossyScalar,
})

func checkLossyScalar(p *lint.Pass) {
	for _, c := range p.Chart.Linted() {
		checkAppVersion(p, c)
	}
	done := map[source.Span]bool{}
	var walk func(*values.Node)
	walk = func(n *values.Node) {
		for i, known := range n.Known {
			written, becomes, lossy := known.Lossy()
			if lossy && known.Origin != values.FromExample && !strings.EqualFold(written, becomes) && !done[known.Span] && p.Chart.Owns(known.Span) {
				done[known.Span] = reportLossy(p, n, &n.Known[i], lossyFinding(known.Span, n.String(), becomes))
			}
		}
		for _, child := range n.Children() {
			walk(child)
		}
		if n.Parent != nil && len(n.Known) > 0 && !n.IsItem && values.KindOf(n.Default) == values.List {
			walk(n.Item())
		}
	}
	walk(p.Values.Root)
}

func lossyFinding(span source.Span, name, becomes string) lint.Finding {
	quoted := strconv.Quote(span.Text())
	return lint.Finding{
		Span: span, Message: fmt.Sprintf("YAML reads %s as %s, so %s is not what is written here", span.Text(), becomes, name),
		Help: "write " + quoted, Fix: lint.Rewrite(span, quoted, false),
	}
}

// reportLossy reports a changed value if it is meant as text, and tells whether it is.
func reportLossy(p *lint.Pass, n *values.Node, known *values.Known, lossy lint.Finding) (reported bool) {
	// A switch such as checkVersion: no is meant as a boolean.
	isVersion := naming.Says(n.Key, naming.Version) || naming.Says(n.Key, naming.OfVersion) && values.KindOf(known.Value) != values.Bool
	for _, at := range p.Kube.Values {
		if at.Node.Text == nil || !isImageOrLabel(at.Node.Parent) {
			continue
		}
		at.Node.Text.Leaves(p.Flow.Conds, sym.Variable, p.Kube.When(at), func(v *sym.Value, trail *layout.Trail, when cond.Cond) {
			v = v.Original()
			if !v.IsPath() || v.Node != n && (!v.Node.IsItem || v.Node.Parent != n.Parent) {
				return
			}
			f := p.InOutput(at.Resource.Manifest, when)
			f.Finding, f.Predicts = lossy, lint.Claim{Stage: lint.StageOutput, Place: p.OwnAction(trail).Span(), Expect: fmt.Sprint(known.Value)}
			f.UseKnown(n, known)
			f.Relate(f.Predicts.Place, "it is printed here")
			reported = p.ReportFault(f) || reported
		})
	}
	if isVersion && !reported {
		p.Report(lossy)
	}
	return isVersion || reported
}

func isImageOrLabel(key *layout.Node) bool {
	return key.Key == "image" || key.Key == "appVersion" || key.Parent != nil && (key.Parent.Key == "labels" || key.Parent.Key == "matchLabels")
}

func checkAppVersion(p *lint.Pass, c *chart.Chart) {
	if c.Meta.AppVersion == "" || values.KindOf(values.Resolve(c.Meta.AppVersion)) == values.String {
		return
	}
	field := chart.Locate(c.Manifest, "appVersion")
	_, rest, _ := strings.Cut(field.Text(), ":")
	written, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	if written != "" && written != c.Meta.AppVersion && !strings.ContainsAny(written[:1], `"'!&*>|#`) {
		start := field.End - len(rest) + strings.Index(rest, written)
		p.Report(lossyFinding(field.File.Span(start, start+len(written)), ".Chart.AppVersion", c.Meta.AppVersion))
	}
}

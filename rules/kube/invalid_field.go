package kube

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/specimen"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "invalid-field",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "A field that the API server's validation refuses",
	Doc: `An object that decodes may still be refused: for a word outside an enumeration, a malformed name or label, a number out of
range, a missing field, a repeated item, or two fields that exclude each other. ` + "`helm lint`, `helm template` and `--dry-run=server`" + `
all pass it, and the install then fails. The rule runs Kubernetes' own defaulting and validation on the objects that each
branch prints. A custom kind is checked against its definition, without its CEL rules, and a webhook configuration for its required
fields, enumerations and names. Of any other kind, only the metadata is checked.

Unless ` + "`--helm 3`" + ` is given, it also reports what only Helm 4's server-side apply refuses: an environment variable or a container
port that is listed twice, and null in a field of a custom resource.

The chart is at fault when its own text, or a default that is meant to work, is refused once its switches are on. The rule is
quiet on what is the user's to mend: a default that is empty or a placeholder, a field that is printed once a value is given, and
two values that disagree. ` + "`chartlint values`" + ` reports those for a given release.

The fix writes the nearest word of an enumeration. It is unsafe, as it is a guess.`,
	Wrong: `-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
      protocol: tcp
`,
	Right: `-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
      protocol: TCP
`,
	Validates: true,
	Check:     checkInvalidField,
})

func checkInvalidField(p *lint.Pass) {
	for i := range p.Refusals {
		r := &p.Refusals[i]
		if r.Subject != specimen.Field {
			continue
		}
		f := p.InRefusal(r)
		switch keys := r.Path.Keys(); {
		case r.Cause == apiserver.Unserved:
			f.Message = r.Reason
		case r.OfKey:
			f.Message = r.Of("a key in " + layout.PathName(keys[:len(keys)-1]) + " of " + r.Resource.Describe())
		default:
			f.Message = r.Of(layout.PathName(keys) + " of " + r.Resource.Describe())
		}
		if n, known := r.RefusedDefault(); known != nil && known.Key.File != nil {
			f.Help = fmt.Sprintf("this is the default of %s, on line %d of %s: correct that, or print something else here", n, known.Key.From().Line, filepath.Base(known.Key.File.Path))
			f.Relate(known.Place(), "the default is here")
		}
		if r.ServerSide && r.Value == nil && strings.Contains(r.Reason, "null") {
			f.Help = "print the key only where it has a value, or, if it is needed, give it a default or pass it through required"
		}
		if r.Cause == apiserver.Unserved && r.Allowed != nil {
			f.Help = "use " + strings.Join(r.Allowed, " or ")
		}
		if text, _ := r.Value.(string); r.Cause == apiserver.Unsupported {
			if meant, ok := spell.Nearest(text, r.Allowed); ok {
				f.Help, f.Fix = "write "+meant, lint.Respell(f.Span, text, meant)
			}
		}
		p.ReportFault(f)
	}
}

package yaml

import (
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "unquoted-string",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Cause:    lint.UnquotedText,
	Summary:  "A label, annotation, argument or data entry that may not come out as a string",
	Doc: `What ` + "`env-quote`" + ` is for environment variables, this is for labels, annotations, ` + "`args`, `command`" + ` and the data of
ConfigMaps and Secrets. In any field it also reports a default or an example that YAML does not read as a plain string, such as
` + "`*.example.com`" + ` or JSON.

A string that the user may set to anything is a warning or an info, as for ` + "`env-quote`" + `.
It is quiet on a value that holds a name, a path, an address or a word such as a protocol, and on one that the
chart does not declare.
` + "`quote-always`" + ` covers the other string fields.

The fix adds ` + "`| quote`" + `. It is unsafe in a helper, and wherever a string of the user's can arrive, which
may bring quotes of its own.`,
	Wrong: `-- values.yaml --
scrape: true
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  annotations:
    example.com/scrape: {{ .Values.scrape }}
`,
	Right: `-- values.yaml --
scrape: true
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  annotations:
    example.com/scrape: {{ .Values.scrape | quote }}
`,
	Check: checkUnquotedString,
})

func checkUnquotedString(p *lint.Pass) {
	reportMisreads(p, kube.UnquotedText)
	for m := range kube.Having(p.Kube.Unquoted, kube.UnquotedText) {
		if isWorthQuoting(m) {
			reportUserString(p, m)
		}
	}
}

// isWorthQuoting leaves out values such as controller.name, since nobody calls a component 1234,
// those that hold words, and overrides that values.yaml does not even offer.
func isWorthQuoting(m *kube.Misfit) bool {
	n := m.Source
	key := m.Node.Parent
	isName := naming.Says(n.Key, naming.Name) && !naming.Says(n.Key, naming.UserName) ||
		naming.Says(key.Key, naming.NameLabel) && key.Parent.Key != "data" && key.Parent.Key != "stringData"
	return !isName && !n.HoldsWords() && (n.Declared || n.Documented || n.InItem || len(n.Known) > 0)
}

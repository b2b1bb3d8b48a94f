package rules

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "unquoted-string",
	Group:    Kubernetes,
	Severity: lint.Error,
	Summary:  "A label, annotation, argument or data entry that may not come out as a string",
	Doc: `What ` + "`env-quote`" + ` is for environment variables, this is for labels, annotations, ` + "`args`, `command`" + ` and the data of
ConfigMaps and Secrets. In any field it also reports known text that YAML does not read as a plain string, such as
` + "`*.example.com`" + ` or JSON.

It gives no warning for a value that holds a name, a path, an address or a word such as a protocol, nor for one that the
chart does not declare.
` + "`quote-always`" + ` covers the other string fields.

The fix adds ` + "`| quote`" + `. It is unsafe when a known value brings quotes of its own.`,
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

func checkUnquotedString(p *Pass) {
	p.reportMisreads()
	for _, m := range p.freeStrings() {
		if isWorthQuoting(m) {
			reportFree(p, m)
		}
	}
}

// isWorthQuoting leaves out values such as controller.name, since nobody calls a component 1234,
// verbal ones, and overrides that values.yaml does not even offer.
func isWorthQuoting(m *kube.Misfit) bool {
	n := m.Source
	key := strings.TrimSuffix(strings.ToLower(n.Key), "s")
	isName := (strings.HasSuffix(key, "name") || strings.HasSuffix(key, "namespace")) && !strings.HasSuffix(key, "username")
	switch strings.TrimPrefix(m.Node.Parent.Key, "app.kubernetes.io/") {
	case "app", "name", "component", "part-of", "instance":
		isName = isName || m.Node.Parent.Parent.Key != "data" && m.Node.Parent.Parent.Key != "stringData"
	}
	return !isName && !n.IsVerbal() && (n.Declared || n.Documented || n.InItem || len(n.Known) > 0)
}

package kube

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "object-name",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "An object with no name, or with one that its kind cannot have",
	Doc: `Most objects need a DNS subdomain as their name: lower-case letters, digits, dashes and dots, with a letter or a digit
at each end. A Service or a Namespace cannot have a dot, and the RBAC kinds take anything but ` + "`/` and `%`" + `.
` + "`helm lint`" + ` only warns of it, and the install then fails.

The rule judges the text that the templates spell out, not the values in it. It is quiet on the few built-in kinds
with rules of their own, and on custom kinds that ` + "`crds/`" + ` does not define.`,
	Wrong: `-- templates/config.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-extraConfig
`,
	Right: `-- templates/config.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-extra-config
`,
	Check: checkObjectName,
})

func checkObjectName(p *lint.Pass) {
	for _, r := range p.Kube.Resources {
		if !r.Known || strings.HasSuffix(r.Kind, "List") || slices.Contains(freelyNamedKinds, r.Kind) {
			continue
		}
		for metadata := range r.Node.Named("metadata") {
			requireName(p, r, metadata)
			for key := range metadata.Named("name") {
				for n := range key.Children() {
					if n.Kind == layout.Scalar && n.Style != layout.Block {
						checkNameText(p, kube.Placement{Resource: r, Node: n})
					}
				}
			}
		}
	}
}

// freelyNamedKinds are named after an address, a signer or a vendor, or not checked at all.
var freelyNamedKinds = []string{"CertificateSigningRequest", "ClusterTrustBundle", "CSIDriver", "Event", "IPAddress", "LeaseCandidate", "StorageVersion"}

func requireName(p *lint.Pass, r *kube.Resource, metadata *layout.Node) {
	conds := p.Flow.Conds
	lacks := conds.And(metadata.Lacks(conds, "name"), conds.And(r.When, r.Manifest.Unknown.Not()))
	if !conds.Possible(lacks) {
		return
	}
	f := p.InOutput(r.Manifest, conds.And(lacks, metadata.Lacks(conds, "generateName")))
	p.Place(&f, metadata.At)
	f.Message = r.Describe() + " has no metadata.name"
	p.ReportFault(f)
}

func checkNameText(p *lint.Pass, at kube.Placement) {
	for _, form := range at.Node.Text.Forms(p.Flow.Conds, p.Kube.When(at)) {
		// A letter stands for each value, so that only the literal text can be at fault.
		var name strings.Builder
		for _, part := range form.Parts {
			if name.WriteString(part.Text); part.Value != nil {
				name.WriteByte('x')
			}
		}
		cause := nameFault(at.Resource.Kind, strings.TrimSpace(name.String()))
		if cause == "" {
			continue
		}
		f := p.InOutput(at.Resource.Manifest, form.When)
		p.PlaceOwn(&f, at.Node.Parent.At)
		f.Message = fmt.Sprintf("the name of %s %s, which the API server refuses", at.Resource.Describe(), cause)
		p.ReportFault(f)
	}
}

// nameFault says what is wrong with a name, if anything. Space within it is left to the rules about YAML.
func nameFault(kind, name string) string {
	if name == "" || strings.ContainsAny(name, " \n\\\"'") {
		return ""
	}
	isRBAC := slices.Contains([]string{"Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"}, kind)
	isLabel := kind == "Service" || kind == "Namespace"
	for _, r := range name {
		isPlain := 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '.' && !isLabel
		if !isPlain && (!isRBAC || r == '/' || r == '%') {
			return fmt.Sprintf("holds %q", string(r))
		}
	}
	if !isRBAC && strings.Trim(name, "-.") != name {
		return "starts or ends with a dash or a dot"
	}
	return ""
}

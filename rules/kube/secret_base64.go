package kube

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "secret-base64",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "Secret data that is not base64, or stringData that is",
	Doc: `The API server decodes each value of a Secret's ` + "`data`" + ` from base64, and takes ` + "`stringData`" + ` as it stands. Plain text in
` + "`data`" + ` is refused or turns into other bytes, and ` + "`b64enc`" + ` in ` + "`stringData`" + ` hands the program the encoded text.

It is an error when a known text is not base64. It is a warning for a generated text, and for a value whose
neighbours in the same section of the values are encoded by the template. The rule is quiet on data from ` + "`lookup`" + `, and on a value
whose name or comment asks the user for base64. The fix adds or removes ` + "`b64enc`" + `, and is unsafe.`,
	Wrong: `-- values.yaml --
password: correct-horse
-- templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: web
data:
  password: {{ .Values.password | quote }}
`,
	Right: `-- values.yaml --
password: correct-horse
-- templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: web
data:
  password: {{ .Values.password | b64enc | quote }}
`,
	Check: checkSecretBase64,
})

func checkSecretBase64(p *lint.Pass) {
	for _, at := range p.Kube.Values {
		if n := at.Node; n.Kind == layout.Splice && n.Parent.Key == "data" && n.Parent.Parent == at.Resource.Node && at.Resource.Is("Secret") {
			checkSplicedData(p, at)
		}
	}
	for _, field := range []string{"data", "stringData"} {
		for _, at := range p.Kube.SecretValues(field) {
			if at.Node.Text == nil || at.Node.Text.Traits&sym.Lookup != 0 {
				continue
			}
			for _, form := range at.Node.Text.Forms(p.Flow.Conds, p.Kube.When(at)) {
				if field == "data" {
					checkEncoded(p, at, form)
				} else {
					checkNotEncoded(p, at, form)
				}
			}
		}
	}
}

func isBase64(text string) bool {
	_, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	return err == nil
}

// checkSplicedData judges the known entries of a map that toYaml prints as data.
func checkSplicedData(p *lint.Pass, at kube.Placement) {
	for _, member := range p.Flow.Members(at.Node.Value) {
		value, _ := p.Flow.Default(member.Value)
		if text, _ := value.(string); isBase64(text) || member.Value.Has(sym.Braces|sym.Lookup) {
			continue
		}
		f := p.InResource(at, p.Flow.Conds.And(p.Kube.When(at), p.Flow.Conds.And(member.When, p.Flow.Unchanged(member.Value))))
		f.Message = fmt.Sprintf("the entry %s of this Secret data is not base64, so the API server refuses it", member.Key)
		f.Help, f.Predicts.Path = "print the map under stringData", append(f.Predicts.Path, member.Key)
		p.PlaceAtEntry(&f, at.Node, at.Node.At)
		f.UseKnown(member.Value.Node, nil)
		p.ReportFault(f)
	}
}

func checkEncoded(p *lint.Pass, at kube.Placement, form layout.Form) {
	i := slices.IndexFunc(form.Parts, layout.Part.Shows)
	if i < 0 {
		return
	}
	f := p.InResource(at, form.When)
	f.Message, f.Help = "this Secret data is not base64, so the API server refuses it", "pipe it through b64enc, or move it to stringData"
	part, sole := form.Sole()
	switch text, constant := form.Constant(); {
	case constant && (isBase64(text) || text == "~" || strings.Contains(text, "\\")):
		return
	case constant:
	case !sole:
		// Around a printed value, only a character that base64 lacks is sure to be wrong.
		if !slices.ContainsFunc(form.Parts, func(part layout.Part) bool { return strings.ContainsAny(part.Text, "-_.:@") }) {
			return
		}
	case !judgePlain(p, &f, at, part.Value.Unquoted()):
		return
	}
	p.PlaceAtEntry(&f, at.Node, form.Parts[i].At)
	if action := at.Node.ValueAction(form.Parts[i].At); sole && action != nil && p.OwnAction(action) == action && !action.Action.MayBeEncoded() {
		f.Fix, _ = lint.PipeThrough(action, "b64enc", "quote", "squote")
	}
	p.ReportFault(f)
}

// judgePlain reports whether a printed value is plain text, and says in the fault how sure that is.
func judgePlain(p *lint.Pass, f *lint.Fault, at kube.Placement, v *sym.Value) bool {
	if v.MayBeEncoded() {
		return false
	}
	if v.IsPath() {
		if v.Node.AsksForBase64() {
			return false
		}
		for i, known := range v.Node.Known {
			if text, _ := known.Value.(string); known.Origin != values.FromExample && !isBase64(text) && !v.Has(sym.Braces) {
				f.At = p.Under(f.At, p.Flow.Holds(v.Node, text))
				f.UseKnown(v.Node, &v.Node.Known[i])
				return true
			}
		}
		if !encodesNeighbour(at, v.Node) {
			return false
		}
		f.Given = []sym.Assignment{{Node: v.Node, Value: "plain-text"}}
		f.At = p.Under(f.At, p.Flow.Truth(v))
	} else if value, _ := p.Flow.Default(v); v.Has(sym.Random) && v.Name != "randBytes" {
		f.Predicts = lint.Claim{}
	} else if text, _ := value.(string); !isBase64(text) {
		f.At = p.Under(f.At, p.Flow.Unchanged(v))
		return true
	} else {
		return false
	}
	f.Severity = lint.Warning
	f.Message = fmt.Sprintf("%s goes into Secret data without b64enc, so it is refused or decoded into other bytes", v)
	return true
}

// encodesNeighbour reports whether the same Secret encodes another value of a path's section.
func encodesNeighbour(at kube.Placement, n *values.Node) bool {
	for key := range at.Node.Parent.Parent.Children() {
		for scalar := range key.Children() {
			if hole := scalar.Text.Hole(); hole != nil && hole.Unquoted().IsEncoded() {
				if v := hole.Unquoted().Operand().Unquoted(); v.IsPath() && v.Node.Parent == n.Parent && v.Node != n {
					return true
				}
			}
		}
	}
	return false
}

func checkNotEncoded(p *lint.Pass, at kube.Placement, form layout.Form) {
	part, sole := form.Sole()
	// Random bytes are encoded to make a printable key of them.
	if !sole || !part.Value.Unquoted().IsEncoded() || part.Value.Has(sym.Random) {
		return
	}
	f := p.InOutput(at.Resource.Manifest, form.When)
	f.Severity = lint.Warning
	f.Message, f.Help = "stringData takes plain text, so the program gets this value still in base64", "remove b64enc, or move it to data"
	p.PlaceAtEntry(&f, at.Node, part.At)
	if before, _, found := strings.Cut(f.Span.Text(), " | b64enc"); found {
		start := f.Span.Start + len(before)
		f.Fix = &lint.Fix{Description: "remove b64enc", Edits: []lint.Edit{lint.Replace(f.Span.File.Span(start, start+len(" | b64enc")), "")}}
	}
	p.ReportFault(f)
}

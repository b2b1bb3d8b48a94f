package rules

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "secret-base64",
	Group:    Kubernetes,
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

func checkSecretBase64(p *Pass) {
	for _, at := range p.Kube.Values {
		if n := at.Node; n.Kind == layout.Splice && n.Parent.Key == "data" && n.Parent.Parent == at.Resource.Node && at.Resource.Is("Secret") {
			checkSplicedData(p, at)
		}
	}
	for _, field := range []string{"data", "stringData"} {
		for _, at := range p.Kube.SecretValues(field) {
			if at.Node.Text == nil || at.Node.Text.Traits&flow.Lookup != 0 {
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
func checkSplicedData(p *Pass, at kube.Placement) {
	for _, member := range p.Flow.Members(at.Node.Value) {
		value, _ := p.Flow.Default(member.Value)
		if text, _ := value.(string); isBase64(text) || member.Value.Has(flow.Braces|flow.Lookup) {
			continue
		}
		f := p.inResource(at, p.Flow.Conds.And(p.Kube.When(at), p.Flow.Conds.And(member.When, p.Flow.Unchanged(member.Value))))
		f.Message = fmt.Sprintf("the entry %s of this Secret data is not base64, so the API server refuses it", member.Key)
		f.Help = "print the map under stringData"
		p.placeAtEntry(&f, at.Node, at.Node.At)
		f.useKnown(member.Value.Node, nil)
		p.reportFault(f)
	}
}

func checkEncoded(p *Pass, at kube.Placement, form layout.Form) {
	i := slices.IndexFunc(form.Parts, isPrintedPart)
	if i < 0 {
		return
	}
	f := p.inResource(at, form.When)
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
	case !judgePlain(p, &f, at, unquoted(part.Value)):
		return
	}
	p.placeAtEntry(&f, at.Node, form.Parts[i].At)
	if action := valueAction(at.Node, form.Parts[i].At); sole && action != nil && p.ownAction(action) == action && !mayBeEncoded(action.Action) {
		f.Fix, _ = pipeThrough(action, "b64enc", "quote", "squote")
	}
	p.reportFault(f)
}

// judgePlain reports whether a printed value is plain text, and says in the fault how sure that is.
func judgePlain(p *Pass, f *fault, at kube.Placement, v *flow.Value) bool {
	if mayBeEncoded(v) {
		return false
	}
	if v.Form == flow.Ref {
		if asksForBase64(v.Node) {
			return false
		}
		for i, known := range v.Node.Known {
			if text, _ := known.Value.(string); known.Origin != values.FromExample && !isBase64(text) && !v.Has(flow.Braces) {
				f.at = p.under(f.at, p.Flow.Holds(v.Node, text))
				f.useKnown(v.Node, &v.Node.Known[i])
				return true
			}
		}
		if !encodesNeighbour(at, v.Node) {
			return false
		}
		f.given = []flow.Assignment{{Node: v.Node, Value: "plain-text"}}
		f.at = p.under(f.at, p.Flow.Truth(v))
	} else if value, _ := p.Flow.Default(v); v.Has(flow.Random) && v.Name != "randBytes" {
		f.claim = lint.Claim{}
	} else if text, _ := value.(string); !isBase64(text) {
		f.at = p.under(f.at, p.Flow.Unchanged(v))
		return true
	} else {
		return false
	}
	f.Severity = lint.Warning
	f.Message = fmt.Sprintf("%s goes into Secret data without b64enc, so it is refused or decoded into other bytes", v)
	return true
}

func mayBeEncoded(v *flow.Value) bool { return v.Contains(0, isEncoded) }

// encodesNeighbour reports whether the same Secret encodes another value of a path's section.
func encodesNeighbour(at kube.Placement, n *values.Node) bool {
	for key := range at.Node.Parent.Parent.Children() {
		for scalar := range key.Children() {
			if hole := scalar.Text.Hole(); hole != nil && isEncoded(unquoted(hole)) {
				if v := unquoted(unquoted(hole).Args[0]); v.Form == flow.Ref && v.Node.Parent == n.Parent && v.Node != n {
					return true
				}
			}
		}
	}
	return false
}

// asksForBase64 reports whether the name of a value or its section, or the comment at either, mentions the encoding.
func asksForBase64(n *values.Node) bool {
	text := n.String()
	for _, each := range []*values.Node{n, n.Parent} {
		if each == nil || each.Place().File == nil {
			continue
		}
		file, number := each.Place().File, each.Place().From().Line
		text += file.Line(number).Text()
		for number--; number > 0 && strings.HasPrefix(strings.TrimSpace(file.Line(number).Text()), "#"); number-- {
			text += file.Line(number).Text()
		}
	}
	text = strings.ToLower(text)
	return strings.Contains(text, "base64") || strings.Contains(text, "b64") || strings.Contains(text, "encoded")
}

func checkNotEncoded(p *Pass, at kube.Placement, form layout.Form) {
	part, sole := form.Sole()
	// Random bytes are encoded to make a printable key of them.
	if !sole || !isEncoded(unquoted(part.Value)) || part.Value.Has(flow.Random) {
		return
	}
	f := p.inOutput(at.Resource.Manifest, form.When, at.Node.When)
	f.Severity = lint.Warning
	f.Message, f.Help = "stringData takes plain text, so the program gets this value still in base64", "remove b64enc, or move it to data"
	p.placeAtEntry(&f, at.Node, part.At)
	if before, _, found := strings.Cut(f.Span.Text(), " | b64enc"); found {
		start := f.Span.Start + len(before)
		f.Fix = &lint.Fix{Description: "remove b64enc", Edits: []lint.Edit{lint.Replace(f.Span.File.Span(start, start+len(" | b64enc")), "")}}
	}
	p.reportFault(f)
}

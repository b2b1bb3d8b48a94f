package release

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// question is a document on its way to a cluster, and answer what comes of it.
type question struct {
	text, namespace string
	minor           int
	serverSide      bool
	crds            *kubetypes.Definitions
}

type answer struct {
	content  map[string]any
	refusals []apiserver.Refusal
	err      error
	// excess says which limit the document is past. It was then not read.
	excess error
}

// ask returns the answer to a question. Most documents are the same from one render of a chart to the next.
func (c *Chart) ask(q question) *answer {
	if known, ok := c.answers.Load(q); ok {
		return known.(*answer)
	}
	server := apiserver.Server{Schemas: c.schemas.With(q.crds), Minor: q.minor, ServerSide: q.serverSide, Namespace: q.namespace}
	a := &answer{excess: setting.CheckSize(q.text)}
	if a.excess == nil {
		a.excess = chart.CheckAliases(q.text)
	}
	if a.excess == nil {
		a.content, a.refusals, a.err = server.Receive([]byte(q.text))
	}
	c.answers.Store(q, a)
	return a
}

// readOutput adds the objects of a template to an outcome, and returns their faults.
func (c *check) readOutput(o *outcome, t *chart.Template) (faults []*fault) {
	for i, text := range prove.Documents(o.Files[t.Name]) {
		a := c.chart.ask(question{text, c.Namespace, o.KubeMinor, c.options.Helm != 3 && !c.Applied, c.options.CRDs})
		if a.excess != nil {
			c.notify("a document of %s is not checked: %v", t.Name, a.excess)
		} else if a.err != nil {
			faults = append(faults, c.unparsed(t, text, a.err))
		}
		printed := object{t, i, a.content}
		if hook := printed.hook(); a.content == nil || hook != "" && (refs.PhaseOf(hook) == refs.Skipped || c.Applied && strings.HasPrefix(hook, "test")) {
			continue
		}
		o.objects = append(o.objects, printed)
		for _, refusal := range a.refusals {
			faults = append(faults, c.refusedField(printed, refusal))
		}
	}
	return faults
}

// refusedField returns the fault that the API server finds.
func (c *check) refusedField(o object, r apiserver.Refusal) *fault {
	f := o.faultAt(r.Path, r.OfKey, r.Reason)
	f.rule, f.severity, f.subject = "invalid-field", lint.Error, fmt.Sprintf("the cluster refuses %s of %s", r.Path, o)
	if len(r.Path) == 0 {
		f.subject = fmt.Sprintf("the cluster refuses %s", o)
	}
	if r.ServerSide {
		f.subject = "with Helm 4, " + f.subject
	}
	t, _ := c.chart.schemas.With(c.options.CRDs).Lookup(o.text("apiVersion"), o.text("kind"))
	switch r.Cause {
	case apiserver.UnknownField:
		f.rule, f.ofShape = "unknown-field", true
		f.help = func(*setting.Node) string {
			return fieldAdvice(t.At(r.Path[:len(r.Path)-1]), r.Path[len(r.Path)-1].Key)
		}
	case apiserver.WrongType:
		f.rule, f.ofShape = "field-type", true
		f.help = func(n *setting.Node) string { return c.typeAdvice(f, t.At(r.Path), r.Value, n) }
	case apiserver.DuplicateKey:
		// Helm sends JSON, in which only the later one is left.
		f.rule, f.severity, f.ofShape, f.ifCaused = "duplicate-key", lint.Warning, true, true
		f.subject, f.reason = fmt.Sprintf("%s gets %s twice", o, r.Path), "one of the two is lost"
		f.excuse = func(v verdict, _ setting.Changes) bool { return !v.resembles }
	case apiserver.Unserved:
		f.rule = "removed-api"
	case apiserver.NotFound:
		f.rule = "dangling-ref"
	case apiserver.Missing:
		f.lacks = true
	case apiserver.Unsupported:
		f.help = func(*setting.Node) string { return didYouMean(r.Value, r.Allowed) }
	}
	if r.Path.String() == "metadata.name" && !f.ofShape {
		f.rule = "object-name"
	}
	return f
}

// unparsed returns the fault of a document that is not YAML.
func (c *check) unparsed(t *chart.Template, text string, err error) *fault {
	number, cause := chart.Explain(err)
	if !strings.Contains(err.Error(), "yaml: ") {
		cause = "it is no mapping, or has a key that is not text"
	}
	// The parser may name the line before the faulty one, or after it.
	lines := strings.Split(text, "\n")
	number = min(number, len(lines))
	around := lines[max(number-2, 0):min(number+1, len(lines))]
	return &fault{
		rule: "yaml-syntax", severity: lint.Error, template: t.Name, id: t.Name + cause, spot: t.Name + cause + lines[number-1],
		hides: true, inSecret: printsSecret(t), subject: "what the template prints is not YAML", reason: cause,
		site: func(n *setting.Node) source.Span { return printedAt(t, "", keysAbove(lines[:number]), n) },
		resemblance: func(n *setting.Node) int {
			first, _, _ := strings.Cut(strings.TrimSpace(textOf(n.Value)), "\n")
			isThere := n.Kind() == values.String && first != "" && slices.ContainsFunc(around, func(line string) bool { return strings.Contains(line, first) })
			return 2 * score(isThere && strings.ContainsAny(textOf(n.Value), ":#*&!%@`[]{}|>,'\"\n"))
		},
		help: func(n *setting.Node) string {
			if shape := c.expectedShape(n); shape != "" || n.Kind() != values.String {
				return shape
			}
			return `if the template prints the text without quotes, put them inside the string: '"…"'`
		},
	}
}

package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// refusedRelease returns the fault for which Helm gives up before it runs a template.
func (c *check) refusedRelease(message string) *fault {
	f := &fault{
		rule: "refused-values", severity: lint.Error, id: message, spot: message, hides: true, ofShape: true,
		subject: "Helm refuses the release", reason: message,
		site: func(*setting.Node) source.Span { return chart.Locate(c.chart.Manifest, "kubeVersion") },
	}
	if rest, ok := strings.CutPrefix(message, "type mismatch on "); ok {
		name, _, _ := strings.Cut(rest, ":")
		f.reason = "it needs a map of values for the dependency " + name
		f.site = func(*setting.Node) source.Span { return chart.Locate(c.chart.Requirements, "dependencies") }
		f.resemblance = func(n *setting.Node) int { return score(n.Name == name && n.Kind() != values.Map) }
		f.help = func(*setting.Node) string { return "write the dependency's keys below it, or remove it" }
	}
	return f
}

// failed returns the fault of a template that stops.
func (c *check) failed(failure prove.Failure) *fault {
	f := &fault{severity: lint.Error, template: failure.Template}
	running, site := c.chart.Chart, c.codeAt(failure)
	if t := c.chart.templates[failure.Template]; t != nil {
		running, f.inSecret = t.Chart, printsSecret(t)
	}
	f.site = func(*setting.Node) source.Span { return c.spanOf(failure, site()) }
	if failure.Refused {
		f.rule, f.refused, f.inSecret = "refused-values", true, false
		f.subject, f.reason = "the chart refuses the values", strings.Join(strings.Fields(failure.Message), " ")
		f.wanted = func() [][]string {
			inAction, inTest := namedAt(site(), running)
			// A message that quotes a value is about that value, whatever else the test allows.
			if c.isQuotedIn(f.reason) {
				inTest = nil
			}
			return slices.Concat(c.chart.facts.required(site().Span()), inAction, namedIn(failure.Message, running), inTest)
		}
		f.resemblance = func(n *setting.Node) int { return namedBy(f.reason, n) }
	} else {
		e := readError(failure.Message)
		if c.explain(f, e); e.isOfNil() {
			f.wanted = func() [][]string {
				inAction, _ := namedAt(site(), running)
				return inAction
			}
		}
	}
	f.id = f.template + "\n" + cmp.Or(f.id, f.reason)
	f.spot = f.id
	return f
}

// codeAt returns the innermost command at the place of a failure, once that is asked for. Its Node is nil if there is none.
func (c *check) codeAt(failure prove.Failure) func() chart.Site {
	return sync.OnceValue(func() chart.Site {
		t := c.chart.templates[failure.Site]
		if t == nil || t.Tree().Root == nil {
			return chart.Site{}
		}
		var site chart.Site
		t.Tree().Walk(func(n parse.Node) bool {
			if command, ok := n.(*parse.CommandNode); ok {
				if r := t.Tree().RangeOf(command); r.Start <= failure.Offset && failure.Offset < r.End {
					site = chart.Site{Template: t, Node: command}
				}
			}
			return true
		})
		return site
	})
}

func (c *check) spanOf(failure prove.Failure, site chart.Site) source.Span {
	if site.Node != nil {
		return site.Span()
	}
	if t := c.chart.templates[cmp.Or(failure.Site, failure.Template)]; t != nil {
		return trimmed(t.File.Line(t.File.Position(failure.Offset).Line))
	}
	return source.Span{}
}

// explain words an error of the engine, and says what its cause may look like.
func (c *check) explain(f *fault, e engineError) {
	f.rule, f.hides, f.ofShape = e.rule(), true, true
	f.id, f.reason = e.expression+e.line+e.cause, inPlainWords(e.cause)
	if e.line != "" {
		f.subject = "the chart runs the text through tpl, which fails"
		f.resemblance = func(n *setting.Node) int {
			text, _ := n.Value.(string)
			return score(strings.Contains(text+n.Name, "{{")) * (1 + score(sharesAction(e.line, text+n.Name)))
		}
		f.help = func(*setting.Node) string {
			return `write {{ "{{" }} for braces that are not meant for Helm, or mend the template text`
		}
		return
	}
	f.subject = "the template fails"
	if e.expression != "" {
		f.subject += " at " + e.expression
	}
	words := wordsOf(e.expression)
	f.resemblance = func(n *setting.Node) int {
		at := slices.Index(words, n.Name)
		if at < 0 {
			return 0
		}
		isReadInto := at < len(words)-1 && n.Kind() != values.Map && strings.Contains(e.expression, n.Name+"."+words[at+1])
		return 2*score(isReadInto || c.isMisshapen(n)) + score(at == len(words)-1)
	}
	f.help = func(n *setting.Node) string {
		if field, ok := strings.CutPrefix(e.cause, "can't evaluate field "); ok && n.Kind() != values.Map {
			field, _, _ = strings.Cut(field, " ")
			return fmt.Sprintf("the chart expects a map here, not %s: write the key %s below it", n.Kind(), field)
		}
		return c.expectedShape(n)
	}
}

// sharesAction reports whether a text has the start of the first action of a line. toYaml may have folded or quoted the rest.
func sharesAction(line, text string) bool {
	_, action, _ := strings.Cut(line, "{{")
	end := strings.IndexAny(action+"}", `}'"\`)
	return strings.Contains(text, "{{"+action[:end])
}

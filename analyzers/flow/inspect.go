package flow

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Inspection is what an editor can tell about the dot, variable or field chain at a place.
type Inspection struct {
	// Span is the expression up to the key under the cursor. It is zero where there is none.
	Span source.Span
	// Descriptions says what the expression is, and Dot what the dot is there. Callers may differ.
	Descriptions, Dot []string
	// Values are the paths that the expression may be.
	Values []*values.Node
}

type watch struct {
	at source.Span
	Inspection
}

// Inspect walks a chart and reports on the expression at a place.
func Inspect(c *chart.Chart, tree *values.Tree, at source.Span) Inspection {
	e := newInterp(c, tree, Options{NewestMinor: oldestMinor})
	e.Kube.Oldest, e.Kube.Newest = 0, 99
	e.watch = &watch{at: at}
	e.run(c)
	for _, define := range e.names.All() {
		if e.watch.Span.File == nil && define.Template.File == at.File {
			e.walkAlone(define)
		}
	}
	return e.watch.Inspection
}

// observe notes the value of an expression, if it is the one being watched. The keys after it in its chain are rest.
func (e *interp) observe(n parse.Node, v *sym.Value, rest ...string) {
	w := e.watch
	if w == nil || e.frame.Template.File != w.at.File {
		return
	}
	span := e.site(n).Span()
	for _, key := range rest {
		span.End -= len(key) + 1
	}
	if !span.Contains(w.at) || span.End == span.Start || w.Span.File != nil && span.End-span.Start > w.Span.End-w.Span.Start {
		return
	}
	if span != w.Span {
		w.Inspection = Inspection{Span: span}
	}
	w.Descriptions = appendNew(w.Descriptions, summary(v.Current()))
	w.Dot = appendNew(w.Dot, summary(e.dot.Current()))
	e.Arms(v, e.when, func(arm *sym.Value, _ cond.Cond) {
		if arm.Form == sym.Ref {
			w.Values = appendNew(w.Values, arm.Node)
		}
	})
}

func summary(v *sym.Value) string {
	name, kinds := v.String(), v.Kinds.String()
	if strings.HasPrefix(name, "a ") || name == kinds || v.Form == sym.Dict {
		return name
	}
	return name + ": " + kinds
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

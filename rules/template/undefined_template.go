package template

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "undefined-template",
	Group:    lint.Core,
	Severity: lint.Error,
	Summary:  "A call of a template that nothing defines",
	Doc: `Helm looks a template's name up only when the call runs, so a misspelt name, or one copied from
another chart, lies in wait behind its switch. Names built from constants, known values and
` + "`.Template.BasePath`" + ` are worked out. A dependency that its condition or tags switch off takes its defines with it.

The rule is quiet on a name that it cannot compute, on one that a dependency missing from ` + "`charts/`" + ` may
own or that its ` + "`file://`" + ` source defines, and on a name outside a library's own prefix, which the library's
user may be meant to define. All the calls of one name are one finding. The unsafe fix writes a near miss.`,
	Wrong: `-- templates/NOTES.txt --
{{ define "demo.fullname" }}{{ .Release.Name }}-demo{{ end }}
{{ include "demo.fullName" . }}
`,
	Right: `-- templates/NOTES.txt --
{{ define "demo.fullname" }}{{ .Release.Name }}-demo{{ end }}
{{ include "demo.fullname" . }}
`,
	Check:    checkUndefinedTemplate,
	Silences: (*usage.Facts).UnknownNames,
})

// minSharedNames is how many undefined names show that an absent dependency uses their prefix too.
const minSharedNames = 3

func checkUndefinedTemplate(p *lint.Pass) {
	var calls []*flow.Call
	byPrefix := map[string][]string{}
	for _, name := range []string{"include", "template"} {
		for _, call := range p.Flow.Calls[name] {
			if call.Unloaded != nil {
				reportUnloaded(p, call)
			}
			if call.Undefined == "" || call.Unloaded != nil {
				continue
			}
			prefix, _, _ := strings.Cut(call.Undefined, ".")
			if calls = append(calls, call); !slices.Contains(byPrefix[prefix], call.Undefined) {
				byPrefix[prefix] = append(byPrefix[prefix], call.Undefined)
			}
		}
	}
	sources := sync.OnceValue(func() []*chart.Namespace { return absentSources(p) })
	for _, call := range calls {
		if prefix, _, _ := strings.Cut(call.Undefined, "."); mayBeDefinedElsewhere(p, prefix, len(byPrefix[prefix])) ||
			slices.ContainsFunc(sources(), func(names *chart.Namespace) bool { return names.Lookup(call.Undefined) != nil }) {
			continue
		}
		help, fix := suggestTemplate(p, call.Undefined, templateNameSpan(call))
		p.ReportFault(lint.Fault{
			Finding: lint.Finding{
				Span:    templateNameSpan(call),
				Message: fmt.Sprintf("nothing defines the template %q, so the render fails", call.Undefined),
				Help:    help,
				Fix:     fix,
			},
			At: call.Place, Culprit: call.Args[0], Predicts: lint.RenderFails(strconv.Quote(call.Undefined)),
			Repeats: lint.Repeat{Name: call.Undefined},
		})
	}
}

// reportUnloaded reports a call that runs while the dependency that has the define is switched off.
func reportUnloaded(p *lint.Pass, call *flow.Call) {
	owner := call.Unloaded.Template.Chart
	f := lint.Fault{At: call.Place, Culprit: call.Args[0], Predicts: lint.RenderFails(strconv.Quote(call.Undefined))}
	f.Span = templateNameSpan(call)
	f.Message = fmt.Sprintf("%q is a template of %s, which Helm does not load while it is switched off, so the render fails", call.Undefined, owner.Name)
	f.Help = fmt.Sprintf("call it only where %s is on", owner.Name)
	f.Relate(call.Unloaded.Template.Span(call.Unloaded.Header), "it is defined here")
	p.ReportFault(f)
}

// absentSources returns the defines of the file:// dependencies that have yet to be copied into charts/.
func absentSources(p *lint.Pass) []*chart.Namespace {
	var all []*chart.Namespace
	for _, c := range p.Chart.All() {
		for _, dep := range c.Absent {
			if dir, ok := c.SourceOf(dep); ok {
				if source, err := chart.NewLoader().Load(dir); err == nil {
					all = append(all, source.Namespace())
				}
			}
		}
	}
	return all
}

// mayBeDefinedElsewhere reports whether a library's user, or an absent dependency that a
// family of charts shares its prefix with, may define the missing names.
func mayBeDefinedElsewhere(p *lint.Pass, prefix string, missing int) bool {
	if missing >= minSharedNames && len(p.Chart.Absent) > 0 && prefix != p.Chart.Meta.Name {
		return true
	}
	return p.Chart.IsLibrary() &&
		!slices.ContainsFunc(p.Chart.Namespace().Names(), func(known string) bool { return strings.HasPrefix(known, prefix+".") })
}

func templateNameSpan(call *flow.Call) source.Span {
	action, ok := call.Node.(*parse.TemplateNode)
	if !ok {
		return call.ArgSpan(0)
	}
	span := call.Span()
	if span.File == nil {
		return span
	}
	quoted, _ := strconv.QuotedPrefix(span.File.Text[action.Pos:])
	return span.File.Span(int(action.Pos), int(action.Pos)+len(quoted))
}

// suggestTemplate offers a near name, or the same helper under another chart's prefix.
func suggestTemplate(p *lint.Pass, name string, at source.Span) (help string, fix *lint.Fix) {
	names := p.Chart.Namespace().Names()
	_, helper, _ := strings.Cut(name, ".")
	same := func(known string) bool { _, rest, _ := strings.Cut(known, "."); return rest == helper && rest != "" }
	if strings.Contains(name, "/templates/") {
		names, same = nil, func(known string) bool { return path.Base(known) == path.Base(name) }
		for _, t := range p.Chart.LintedTemplates() {
			names = append(names, t.Name)
		}
	}
	meant, near := spell.Nearest(name, names)
	if !near {
		i := slices.IndexFunc(names, same)
		if i < 0 {
			return "define it, or remove the call", nil
		}
		meant = names[i]
	}
	fix = lint.Respell(at, name, meant)
	if _, file, isFile := strings.Cut(name, "/templates/"); isFile && fix == nil { // its name starts with .Template.BasePath
		if base := strings.TrimSuffix(name, file); strings.HasPrefix(meant, base) {
			fix = lint.Respell(at, file, meant[len(base):])
		}
	}
	return fmt.Sprintf("did you mean %q?", meant), fix
}

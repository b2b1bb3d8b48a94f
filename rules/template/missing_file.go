package template

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "missing-file",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "A path that .Files does not hold",
	Doc: "`.Files.Get`, `.Files.Lines` and `.Files.Glob`" + ` give nothing, and no error, for a path that is not there.
` + "`.Files` never holds `templates/`, `values.yaml`, `Chart.yaml` or what `.helmignore`" + ` leaves out, and its
paths start at the chart's folder, with no ` + "`./`" + `.

The rule is quiet on a read whose own result is tested or given a default. The unsafe fix writes a near miss.`,
	Wrong: `-- files/motd.txt --
Welcome
-- templates/NOTES.txt --
{{ .Files.Get "motd.txt" }}
`,
	Right: `-- files/motd.txt --
Welcome
-- templates/NOTES.txt --
{{ .Files.Get "files/motd.txt" }}
`,
	Check: checkMissingFile,
})

func checkMissingFile(p *lint.Pass) {
	for _, request := range p.Flow.FileRequests {
		if request.Found || request.Path == "" || request.Site().Tested() {
			continue
		}
		why, help, meant := explainMissingFile(request)
		p.ReportFault(lint.Fault{At: request.Place, Culprit: request.Call.Args[0], Finding: lint.Finding{
			Span:    request.Call.ArgSpan(0),
			Message: fmt.Sprintf("%s gives nothing for %q: %s", request.Call.Func, request.Path, why),
			Help:    help,
			Fix:     lint.Respell(request.Call.ArgSpan(0), request.Path, meant),
		}})
	}
}

func explainMissingFile(request flow.FileRequest) (why, help, meant string) {
	name := strings.TrimPrefix(path.Clean(request.Path), "/")
	switch {
	case strings.HasPrefix(name, "templates/"):
		return ".Files holds nothing from templates/",
			fmt.Sprintf("move it out of templates/, or render it with include (print $.Template.BasePath %q) $", strings.TrimPrefix(name, "templates")), ""
	case name == "values.yaml" || name == "Chart.yaml":
		return ".Files does not hold it", "read .Values or .Chart", ""
	case slices.ContainsFunc(request.Chart.Hidden, func(hidden string) bool {
		matches, _ := path.Match(name, hidden)
		return matches || strings.HasPrefix(name, strings.TrimSuffix(hidden, "/")+"/")
	}):
		return ".helmignore leaves it out", "take its pattern out of .helmignore", ""
	}
	files := slices.Sorted(maps.Keys(request.Chart.Files))
	meant, _ = spell.Nearest(name, files)
	if i := slices.IndexFunc(files, func(file string) bool { return path.Base(file) == path.Base(name) }); meant == "" && i >= 0 {
		meant = files[i]
	}
	if meant != "" {
		help = fmt.Sprintf("did you mean %q?", meant)
	}
	return "the chart has no such file", help, meant
}

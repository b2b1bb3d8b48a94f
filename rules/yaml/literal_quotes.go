package yaml

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "literal-quotes",
	Group:    lint.Kubernetes,
	Severity: lint.Warning,
	Summary:  "Quotes in an argument that no shell removes",
	Doc: `A container's ` + "`command`" + ` and ` + "`args`" + ` go to the program as they are. In ` + "`--flag=\"x\"`" + ` the quotes are inside the YAML
scalar, so the program gets them as part of the value.

The rule is quiet when the container runs a shell, and when the quotes are around the whole argument.`,
	Wrong: `-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:1.27
      args:
        - --name={{ .Release.Name | quote }}
`,
	Right: `-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:1.27
      args:
        - "--name={{ .Release.Name }}"
`,
	Check: checkLiteralQuotes,
})

var quotedFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(--?\w[\w.-]*)=(\\?"[^"]*"|''?[^']*''?)$`) })

func checkLiteralQuotes(p *lint.Pass) {
	for _, pod := range p.Kube.Pods() {
		for _, container := range pod.Containers() {
			for _, item := range append(container.Find("command", "[]"), container.Find("args", "[]")...) {
				for n := range item.Children() {
					if n.Kind == layout.Scalar && n.Style != layout.Block {
						checkArgument(p, kube.Placement{Resource: pod.Resource, Node: n}, container)
					}
				}
			}
		}
	}
}

func checkArgument(p *lint.Pass, at kube.Placement, container *layout.Node) {
	if text, literal := at.Node.Text.Literal(); literal && !strings.ContainsAny(text, `"'`) {
		return
	}
	for _, form := range at.Node.Text.Forms(p.Flow.Conds, p.Kube.When(at)) {
		text := form.Sketch()
		if !strings.ContainsAny(text, `"'`) {
			continue
		}
		match := quotedFlag().FindStringSubmatch(text)
		if match == nil {
			continue
		}
		f := p.InOutput(at.Resource.Manifest, p.Flow.Conds.And(form.When, runsShell(p, container).Not()))
		f.Message = "no shell reads this argument, so the program gets the quotes as part of its value"
		f.Help = "remove the quotes, or put them around the whole argument"
		f.Predicts = lint.Claim{Stage: lint.StageOutput, Expect: "=" + match[2][:1]}
		p.PlaceOwn(&f, form.Parts[slices.IndexFunc(form.Parts, layout.Part.Shows)].At)
		p.ReportFault(f)
	}
}

// runsShell is the condition that a container may hand its arguments to a shell.
func runsShell(p *lint.Pass, container *layout.Node) cond.Cond {
	reader := p.Kube.Reader()
	command := reader.Names(container, "command", "[]")
	shell := command.Open
	for _, word := range append(command.List, reader.Names(container, "args", "[]").List...) {
		if naming.Says(word.Text, naming.Shell) {
			shell = p.Flow.Conds.Or(shell, word.When)
		}
	}
	return shell
}

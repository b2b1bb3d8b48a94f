package prove

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/chartlint/chartlint/analyzers/values"
)

// The engine runs every file whose name does not start with an underscore, and
// stops at the first failure. To run only some, each file is handed over with
// dormant after its name, which keeps the precedence of its defines, and a stub
// takes over the name: a file for one that runs, and a define for the others.
const dormant = "/_"

// job is one render.
type job struct {
	release *release
	// targets run, in Helm's order.
	targets []*file
	// subject is the text that the claim is about, or nil. It is parsed whether or
	// not anything calls it, and in place of it the engine gets edited, if that is set.
	subject *text
	edited  string
	detours []detour
	// transcript, unless nil, has the render go on past required and fail, and records them.
	transcript *transcript
}

var (
	missingTemplate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`template "([^"]+)" (?:associated|not defined)`) })
	failingFile     = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:template: |parse error at \(|execution error at \()(.+?):\d`)
	})
)

// run returns the output of each target, by name. It parses only what the
// targets may call, and starts again when it has guessed too little, or when a
// file that is beside the point fails.
func (j job) run() (map[string]string, error) {
	parsed := j.firstGuess()
	left := map[*file]bool{}
	for {
		outputs, err := j.attempt(parsed)
		if err == nil {
			return outputs, nil
		}
		message := strings.ReplaceAll(err.Error(), dormant+":", ":")
		message = strings.ReplaceAll(message, dormant+`"`, `"`)
		if f := j.named(missingTemplate(), message); f != nil && !parsed[f] && !left[f] {
			parsed[f] = true
			continue
		}
		f := j.named(failingFile(), message)
		if f == nil || !parsed[f] || f.text == j.subject || slices.Contains(j.targets, f) ||
			!strings.HasPrefix(message, "parse error") && !j.isPrelude(f) {
			return nil, errors.New(message)
		}
		delete(parsed, f)
		left[f] = true
	}
}

func (j job) named(pattern *regexp.Regexp, message string) *file {
	matches := pattern.FindAllStringSubmatch(message, -1)
	if matches == nil {
		return nil
	}
	return j.release.byName[matches[len(matches)-1][1]]
}

func (j job) firstGuess() map[*file]bool {
	parsed := map[*file]bool{}
	for _, f := range j.release.files {
		// A file is included by its path, as for a checksum.
		mentioned := func(target *file) bool {
			return target == f || target.chart == f.chart && strings.Contains(target.content, "/"+path.Base(f.name)+`"`)
		}
		if f.defines || f.text == j.subject || j.isPrelude(f) || slices.ContainsFunc(j.targets, mentioned) {
			parsed[f] = true
		}
	}
	return parsed
}

// isPrelude reports whether the file runs before a target and changes the values that it sees.
func (j job) isPrelude(f *file) bool {
	if !f.mutates || slices.Contains(j.targets, f) {
		return false
	}
	before := j.release.files[:slices.Index(j.release.files, f)]
	return slices.ContainsFunc(j.targets, func(target *file) bool { return target.chart == f.chart && slices.Contains(before, target) })
}

func (j job) attempt(parsed map[*file]bool) (map[string]string, error) {
	templates := map[*helmchart.Chart][]*helmchart.File{}
	add := func(c *helmchart.Chart, name, content string) {
		templates[c] = append(templates[c], &helmchart.File{Name: name, Data: []byte(content)})
	}
	var stubs strings.Builder
	for _, f := range j.release.files {
		if !parsed[f] {
			continue
		}
		content := f.content
		if j.edited != "" && f.digest == j.subject.digest {
			content = j.edited
		}
		if j.transcript != nil {
			content = j.transcript.contentOf(f)
		}
		add(f.chart, f.name+dormant, withDetours(j.detours, f.text, content))
		if call := fmt.Sprintf("{{template %q .}}", f.fullName+dormant); slices.Contains(j.targets, f) {
			add(f.chart, f.name, call)
		} else if j.isPrelude(f) {
			// Through include, an error names this file first.
			add(f.chart, f.name, fmt.Sprintf("{{include %q .}}", f.fullName+dormant))
		} else {
			fmt.Fprintf(&stubs, "{{define %q}}%s{{end}}", f.fullName, call)
		}
	}
	add(j.release.chart, "templates/_"+dormant, stubs.String())
	if j.transcript != nil {
		j.transcript.start(j.targets, add)
	}
	return engine.Engine{LintMode: j.transcript != nil}.Render(withTemplates(j.release.chart, templates), j.release.freshTop())
}

// freshTop returns the root of one render. A template may change its values and its release.
func (r *release) freshTop() chartutil.Values {
	top := maps.Clone(r.top)
	top["Values"] = chartutil.Values(values.Copy(r.coalesced()))
	top["Release"] = values.Copy(top["Release"].(map[string]any))
	return top
}

func withTemplates(c *helmchart.Chart, templates map[*helmchart.Chart][]*helmchart.File) *helmchart.Chart {
	clone := *c
	clone.Templates = templates[c]
	clone.SetDependencies()
	for _, sub := range c.Dependencies() {
		clone.AddDependency(withTemplates(sub, templates))
	}
	return &clone
}

package prove

import (
	"cmp"
	"crypto/rand"
	"fmt"
	seeded "math/rand/v2"
	"slices"
	"strconv"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/chart/source"
)

const (
	// maxFailing bounds the templates that one render sets aside to get to the others.
	maxFailing = 12
	// maxOutput bounds the text that one render hands to the parent.
	maxOutput = 64 << 20
)

// render is the child's side of Renderer.Render.
func (s *session) render(asked Release) rendered {
	r, err := s.install(asked)
	if err != nil {
		return rendered{Rendering: Rendering{Refusal: err.Error()}}
	}
	rand.Reader = seeded.NewChaCha8([32]byte{asked.Seed})
	var out Rendering
	if len(asked.Only) == 0 {
		out = r.renderAll(asked.Detail)
	} else {
		out = r.renderEach(r.runnable(func(f *file) bool { return slices.Contains(asked.Only, f.fullName) }), asked.Detail)
	}
	size := 0
	for name, text := range out.Files {
		out.Files[name] = source.Normalize(text)
		if size += len(text); size > maxOutput {
			return rendered{Limit: fmt.Sprintf("the render printed more than %d MiB", maxOutput>>20)}
		}
	}
	out.KubeMinor = r.minor()
	if asked.Detail {
		out.Values = r.coalesced()
		out.listCharts(r.chart, r.chart.Name())
	}
	return rendered{Rendering: out}
}

// install prepares a release as helm install does against a cluster.
func (s *session) install(asked Release) (*release, error) {
	if s.loadErr != nil {
		return nil, s.loadErr
	}
	in := &invocation{
		values: asked.Values, capabilities: chartutil.DefaultCapabilities.Copy(),
		options: chartutil.ReleaseOptions{
			Name: asked.Name, Namespace: asked.Namespace, Revision: 1, IsUpgrade: asked.Upgrade, IsInstall: !asked.Upgrade,
		},
	}
	if asked.Upgrade {
		in.options.Revision = 2
	}
	if err := in.setKubeVersion(asked.KubeVersion, s.chart.Metadata.KubeVersion); err != nil {
		return nil, err
	}
	r, err := s.prepare(in, asked.Bare)
	if err != nil {
		return nil, err
	}
	in.capabilities.APIVersions = slices.Concat(kubetypes.Served(in.minor()), r.servedByCRDs(), asked.APIVersions)
	return r, nil
}

func (in *invocation) minor() int {
	minor, _ := strconv.Atoi(in.capabilities.KubeVersion.Minor) // ParseKubeVersion wrote it
	return minor
}

// servedByCRDs returns the API versions and kinds that Helm installs from crds/ before it renders.
func (s *selection) servedByCRDs() []string {
	if s.customAPIs == nil {
		s.customAPIs = []string{}
		if slices.ContainsFunc(s.files, func(f *file) bool { return strings.Contains(f.content, "APIVersions") }) {
			s.customAPIs = append(s.customAPIs, schemasOf(s.chart).Installed()...)
		}
	}
	return s.customAPIs
}

func (out *Rendering) listCharts(c *helmchart.Chart, fullName string) {
	out.Charts = append(out.Charts, fullName)
	for _, dep := range c.Metadata.Dependencies {
		name := cmp.Or(dep.Alias, dep.Name)
		if !slices.ContainsFunc(c.Dependencies(), func(sub *helmchart.Chart) bool { return sub.Name() == name }) {
			out.Absent = append(out.Absent, fullName+"/charts/"+name)
		}
	}
	for _, sub := range c.Dependencies() {
		out.listCharts(sub, fullName+"/charts/"+sub.Name())
	}
}

// runnable returns the chosen files, of those that Helm runs.
func (s *selection) runnable(chosen func(*file) bool) []*file {
	return slices.DeleteFunc(slices.Clone(s.files), func(f *file) bool { return f.isPartial() || !chosen(f) })
}

// renderAll runs the engine exactly as Helm does. Only if that fails does it look for the failures behind the first.
func (r *release) renderAll(sites bool) Rendering {
	files, err := engine.Render(r.chart, r.freshTop())
	if err == nil {
		return Rendering{Files: files}
	}
	first := r.failure(job{release: r}.named(failingFile(), err.Error()), err)
	if f := r.byName[first.Template]; f != nil && isParseError(err) && (f.defines || f.isPartial()) {
		return Rendering{Failures: []Failure{first}} // Every other template may need it.
	}
	out := r.renderEach(r.runnable(func(*file) bool { return true }), sites)
	if len(out.Failures) == 0 {
		out.Failures = []Failure{first}
	}
	return out
}

// renderEach runs the targets, and goes on past required, past fail, and past each template that fails otherwise.
func (r *release) renderEach(targets []*file, sites bool) Rendering {
	out := Rendering{Files: map[string]string{}}
	for range maxFailing {
		if len(targets) == 0 {
			break
		}
		t := &transcript{}
		files, err := job{release: r, targets: targets, transcript: t}.run()
		running := r.byName[t.running]
		if sites && len(t.refusals) > 0 {
			t = &transcript{sited: true}
			_, _ = job{release: r, targets: targets, transcript: t}.run() // It ends as the one above did.
		}
		if err == nil {
			for _, f := range targets {
				out.Files[f.fullName] = files[f.fullName]
			}
			out.Failures = append(out.Failures, t.refusals...)
			return out
		}
		if isParseError(err) {
			running = job{release: r}.named(failingFile(), err.Error())
		}
		failure := r.failure(running, err)
		out.Failures = append(append(out.Failures, t.refusalsOf(failure.Template)...), failure)
		if !slices.Contains(targets, running) {
			break
		}
		targets = slices.DeleteFunc(targets, func(f *file) bool { return f == running })
	}
	for _, f := range targets {
		out.Unrendered = append(out.Unrendered, f.fullName)
	}
	return out
}

func isParseError(err error) bool { return strings.HasPrefix(err.Error(), "parse error") }

// failure describes an error of the engine in a file, which may be nil.
func (r *release) failure(f *file, err error) Failure {
	failure := Failure{Message: err.Error()}
	if f != nil {
		failure.Template = f.fullName
		_, rest, _ := strings.Cut(failure.Message, f.fullName)
		if match := position().FindStringSubmatch(rest); match != nil {
			line, _ := strconv.Atoi(match[1])
			failure.Site, failure.Offset = f.fullName, f.unadapted(f.offsetOf(line, 0))
		}
	}
	if site, offset := r.innermost(failure.Message); site != nil {
		failure.Site, failure.Offset = site.fullName, site.unadapted(offset)
	}
	return failure
}

package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/config"
	"github.com/chartlint/chartlint/internal/gitops"
	"github.com/chartlint/chartlint/internal/release"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// Releases says which releases to judge.
type Releases struct {
	// Paths are charts, and files and folders to search for manifests and wrapper charts.
	Paths []string
	// Each holds patterns. Every file that one matches makes a release of each chart among Paths.
	Each []string
	// Name and Namespace serve a release that has none of its own.
	Name, Namespace string
}

// installs is the releases of one run, each with its job.
type installs struct {
	*Linter
	jobs     []*job
	releases map[*job]release.Release
	// layers holds each values file that has been read, by its name and the version of Helm.
	layers map[layerKey]*setting.Layer
	// assignments is the layer of the --set flags, or nil.
	assignments *setting.Layer
}

type layerKey struct {
	name string
	helm int
}

// Judge says whether releases will install. The program's main must serve package prove's child.
func (l *Linter) Judge(ctx context.Context, asked Releases) Result {
	run := &installs{Linter: l, releases: map[*job]release.Release{}, layers: map[layerKey]*setting.Layer{}}
	charts, searched := sortPaths(asked.Paths)
	environments, err := matchAll(asked.Each)
	if err == nil && environments != nil && searched != nil {
		err = fmt.Errorf("%s: --each needs a chart, and this is none. Put its pattern in quotes", searched[0])
	}
	if err == nil {
		err = run.readAssignments()
	}
	if err != nil {
		return Result{Errors: []error{err}}
	}
	for _, path := range charts {
		run.addChart(release.Release{Chart: path, Name: asked.Name, Namespace: asked.Namespace}, environments)
	}
	var found gitops.Found
	if searched != nil {
		found = gitops.Search{Loader: l.Loader(), Charts: l.Charts, Name: asked.Name, Namespace: asked.Namespace, Helm: l.Flags.Helm}.Find(searched)
	}
	run.addFound(found)
	run.check(ctx)
	result := run.collect()
	result.Errors = append(found.Errors, result.Errors...)
	return result
}

// sortPaths tells the charts, which it makes absolute, from the paths to search. A chart's own two files stand for it.
func sortPaths(paths []string) (charts, searched []string) {
	for _, path := range paths {
		abs, err := filepath.Abs(path)
		if name := filepath.Base(abs); (name == "Chart.yaml" || name == "values.yaml") && chart.IsChart(filepath.Dir(abs)) {
			abs = filepath.Dir(abs)
		}
		if _, statErr := os.Stat(path); err != nil || statErr != nil || !chart.IsChart(abs) && !chart.IsArchive(abs) {
			searched = append(searched, path)
		} else if !slices.Contains(charts, abs) {
			charts = append(charts, abs)
		}
	}
	return charts, searched
}

// matchAll returns, sorted, the files that some patterns match. Each must match one.
func matchAll(patterns []string) ([]string, error) {
	var files []string
	for _, pattern := range patterns {
		matches, err := doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly())
		if err != nil {
			return nil, fmt.Errorf("--each %s: %w", pattern, err)
		} else if matches == nil {
			return nil, fmt.Errorf("--each %s: no file matches", pattern)
		}
		files = append(files, matches...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func (run *installs) readAssignments() error {
	flags := &run.Set
	if flags.Piped == nil {
		flags.Piped = map[string][]byte{}
	}
	if len(flags.Set)+len(flags.SetString)+len(flags.SetJSON)+len(flags.SetFile) == 0 {
		return nil
	}
	// This reads the pipes that the flags name, so that the releases need only share their text.
	run.assignments = &setting.Layer{Assign: flags.Apply}
	return flags.Apply(map[string]any{})
}

// addChart adds the release of a chart that the command line names, or one for each environment.
func (run *installs) addChart(r release.Release, environments []string) {
	if environments == nil {
		environments = []string{""}
	}
	for _, environment := range environments {
		// A chart that is fetched has no configuration of its own, but its values may.
		near := r.Chart
		if last := cmp.Or(environment, lastOf(run.Flags.Values)); config.Find(near) == "" && last != "" {
			near, _ = filepath.Abs(filepath.Dir(last)) // The chart's path has shown that there is a working directory.
		}
		j := run.newJob(r.Chart, near)
		own := r
		if j.err == nil {
			j.err = run.layOver(&own, j, j.setup.config.ValuesOf(r.Chart), environment)
		}
		if len(own.Layers) == 0 {
			own.Defaults = release.OfWrapper
		}
		run.releases[j] = own
	}
}

func lastOf(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}

// addFound adds the releases that a search has found, and what it has to say of their manifests.
func (run *installs) addFound(found gitops.Found) {
	for _, r := range found.Releases {
		near := r.Chart
		if r.At.File != nil {
			near = filepath.Dir(r.At.File.Path)
		}
		j := run.newJob(r.Chart, near)
		if j.err == nil {
			j.err = run.layOver(&r, j, run.Flags.Values, "")
		}
		run.releases[j] = r
	}
	for _, f := range found.Findings {
		run.newJob("", filepath.Dir(f.Span.File.Path)).findings = []lint.Finding{f}
	}
	for _, notice := range found.Notices {
		run.newJob("", filepath.Dir(notice.Chart)).notices = []lint.Notice{notice}
	}
}

// newJob adds the job of a chart, or for "" of none, under the configuration that is nearest to a folder.
func (run *installs) newJob(chartPath, near string) *job {
	s := run.setupFor(near)
	options := s.options
	options.command = "values"
	j := newJob(chartPath, options)
	j.setup, j.err = s, s.err
	run.jobs = append(run.jobs, j)
	return j
}

// layOver gives a release some values files, then the --set flags, and then the file of its environment, if it has one.
func (run *installs) layOver(r *release.Release, j *job, files []string, environment string) error {
	r.Layers = slices.Clone(r.Layers)
	hasPlace := r.At.File != nil
	add := func(name string) error {
		l, err := run.layer(layerKey{name, j.options.Helm})
		if err != nil {
			return err
		}
		if r.Layers = append(r.Layers, l); !hasPlace {
			r.At = l.At
		}
		return nil
	}
	for _, name := range files {
		if err := add(name); err != nil {
			return err
		}
	}
	if run.assignments != nil {
		r.Layers = append(r.Layers, run.assignments)
	}
	if environment == "" {
		return nil
	}
	return add(environment)
}

func (run *installs) layer(key layerKey) (*setting.Layer, error) {
	if run.layers[key] == nil {
		file, err := run.Set.ReadFile(key.name)
		if err != nil {
			return nil, err
		}
		if run.layers[key], err = setting.Read(key.helm, file); err != nil {
			return nil, err
		}
	}
	return run.layers[key], nil
}

package driver

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/internal/release"
	"github.com/chartlint/chartlint/internal/suppress"
	"github.com/chartlint/chartlint/rules/lint"
)

// check judges the releases, chart by chart. A chart is loaded once, and dropped when its last release is done.
func (run *installs) check(ctx context.Context) {
	jobs := slices.DeleteFunc(slices.Clone(run.jobs), func(j *job) bool { return j.err != nil || j.path == "" })
	slices.SortStableFunc(jobs, func(a, b *job) int { return cmp.Compare(a.path, b.path) })
	loader := run.Loader()
	tasks := map[*job]*task{}
	var open func() (*release.Chart, error)
	for i, j := range jobs {
		if i == 0 || jobs[i-1].path != j.path {
			open = sync.OnceValues(func() (*release.Chart, error) { return openChart(loader.For(j.options.Helm), j.path) })
		}
		tasks[j] = &task{run.releases[j], open}
	}
	renderers := make(chan *prove.Renderer, runtime.GOMAXPROCS(0))
	for range cap(renderers) {
		renderer := &prove.Renderer{Charts: run.Charts}
		defer renderer.Close()
		renderers <- renderer
	}
	step := run.stage("checking releases", len(jobs))
	parallel(jobs, func(j *job) {
		renderer := <-renderers
		j.err = guard(j.path, func() error { return j.install(ctx, *tasks[j], renderer) })
		*tasks[j] = task{}
		renderers <- renderer
		step()
	})
}

// task is a release, and the chart that it shares with others.
type task struct {
	release release.Release
	open    func() (*release.Chart, error)
}

func openChart(loader *chart.Loader, path string) (*release.Chart, error) {
	c, err := loader.Load(path)
	if err != nil {
		return nil, err
	}
	return release.Open(c), nil
}

func (j *job) install(ctx context.Context, t task, renderer *prove.Renderer) error {
	r := t.release
	c, err := t.open()
	if err != nil {
		return err
	}
	findings, notices, err := c.Check(ctx, r, release.Options{Options: j.options.Options, CRDs: j.options.CRDs, Runs: j.runs}, renderer)
	about := r.Chart
	if r.At.File != nil {
		about = r.At.File.Path
	}
	for _, message := range notices {
		j.notices = append(j.notices, lint.Notice{Chart: about, Message: message})
	}
	j.findings = findings
	return err
}

func (j *job) runs(rule string) bool {
	return slices.ContainsFunc(j.options.Rules, func(r *lint.Rule) bool { return r.Name == rule })
}

// collect hides what comments, configurations and baselines hide, and returns the rest.
func (run *installs) collect() Result {
	done := 0
	for _, j := range run.jobs {
		if j.err != nil {
			continue
		}
		j.findings = distinct(slices.DeleteFunc(j.findings, func(f lint.Finding) bool { return !j.runs(f.Rule) }))
		j.hide(suppress.New().Hides)
		j.configure()
		if j.path != "" {
			done++
		}
	}
	result := collect(run.jobs)
	// A baseline that linting shares has entries which no release can match.
	result.Releases, result.Stale = new(done), 0
	slices.Sort(result.Charts)
	result.Charts = slices.DeleteFunc(slices.Compact(result.Charts), func(path string) bool { return path == "" })
	return result
}

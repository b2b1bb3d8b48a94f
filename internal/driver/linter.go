package driver

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/chart"
	"github.com/chartlint/chartlint/internal/config"
	"github.com/chartlint/chartlint/internal/finding"
	"github.com/chartlint/chartlint/rules"
)

// Linter lints many charts, each under its own configuration. The zero value is ready to use.
type Linter struct {
	// Flags override each chart's configuration.
	Flags config.Config
	// Set holds the --set flags. The files of -f are in Flags.
	Set values.Flags
	// ConfigFile, unless empty, serves every chart in place of the nearest one.
	ConfigFile string
	// SkipBaseline reports what a baseline would hide.
	SkipBaseline bool
	// Progress, unless nil, is told how many of the charts a stage has finished. Its calls do not overlap.
	Progress func(stage string, done, total int)

	// setups holds each configuration by its file's path, and the defaults under "".
	setups map[string]*setup
}

// Result is the outcome of a run. It does not depend on the order in which the charts were done.
type Result struct {
	// Charts are those that were linted.
	Charts []string
	// Findings are sorted. One that several charts share is there once.
	Findings []finding.Finding
	Notices  []finding.Notice
	// Errors say why the other charts were not linted.
	Errors []error
	// Suppressed counts what comments, the configuration and the baseline hide.
	Suppressed int
	// Refuted counts what proofs hide.
	Refuted int
	// Fixed counts the fixes that were written.
	Fixed int
	// Failed is set when a finding reaches its chart's fail-on level.
	Failed bool
}

// Run lints the charts at the given absolute paths.
func (l *Linter) Run(_ context.Context, charts []string) Result {
	return collect(l.lint(chart.NewLoader(), charts))
}

// Lint lints one chart under its configuration, as the loader and its overlay
// show it. It returns the facts too, for questions about the chart.
func Lint(loader *chart.Loader, path string) (*rules.Facts, Result) {
	j := new(Linter).job(path)
	facts := j.load(loader)
	settle([]*job{j})
	return facts, collect([]*job{j})
}

func (l *Linter) lint(loader *chart.Loader, charts []string) []*job {
	jobs := make([]*job, len(charts))
	for i, path := range charts {
		jobs[i] = l.job(path)
	}
	l.parallel("checking", largestFirst(jobs), func(j *job) { j.load(loader) })
	settle(jobs)
	return jobs
}

// load reads and analyses the job's chart. On failure it sets err and returns nil.
func (j *job) load(loader *chart.Loader) (facts *rules.Facts) {
	if j.err != nil {
		return nil
	}
	j.err = guard(j.path, func() error {
		c, err := loader.Load(j.path)
		if err == nil {
			facts = j.analyze(c)
		}
		return err
	})
	return facts
}

// settle takes the charts that were analysed through the steps that follow the rules.
func settle(jobs []*job) {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.err != nil })
	compare(jobs)
	for _, j := range jobs {
		j.err = guard(j.path, func() error {
			j.suppress()
			j.configure()
			return nil
		})
	}
}

// parallel does the work for each job, starting them in order, as many at once as there are processors.
func (l *Linter) parallel(stage string, jobs []*job, work func(*job)) {
	queue, finished := make(chan *job, len(jobs)), make(chan struct{}, len(jobs))
	for _, j := range jobs {
		queue <- j
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(jobs)) {
		workers.Go(func() {
			for j := range queue {
				work(j)
				finished <- struct{}{}
			}
		})
	}
	for done := 0; l.Progress != nil && done < len(jobs); done++ {
		l.Progress(stage, done, len(jobs))
		<-finished
	}
	workers.Wait()
}

// largestFirst orders the jobs so that a run does not end on one large chart while other
// processors idle. The size of values.yaml, or of the archive, stands for that of the chart.
func largestFirst(jobs []*job) []*job {
	sizes := map[*job]int64{}
	for _, j := range jobs {
		for _, name := range []string{filepath.Join(j.path, "values.yaml"), j.path} {
			if info, err := os.Stat(name); err == nil {
				sizes[j] = info.Size()
				break
			}
		}
	}
	return slices.SortedStableFunc(slices.Values(jobs), func(a, b *job) int { return cmp.Compare(sizes[b], sizes[a]) })
}

func collect(jobs []*job) Result {
	var r Result
	told := map[string]bool{}
	for _, j := range jobs {
		if j.err != nil {
			if !told[j.err.Error()] {
				r.Errors = append(r.Errors, j.err)
			}
			told[j.err.Error()] = true
			continue
		}
		r.Charts = append(r.Charts, j.path)
		r.Findings = append(r.Findings, j.findings...)
		r.Notices = append(r.Notices, j.notices...)
		r.Suppressed += j.suppressed
		r.Failed = r.Failed || slices.ContainsFunc(j.findings, j.setup.config.Fails)
	}
	r.Findings = distinct(r.Findings)
	slices.SortFunc(r.Notices, func(a, b finding.Notice) int {
		return cmp.Or(cmp.Compare(a.Chart, b.Chart), cmp.Compare(a.Message, b.Message))
	})
	r.Notices = slices.Compact(r.Notices)
	return r
}

package driver

import (
	"cmp"
	"context"
	"slices"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/config"
	"github.com/chartlint/chartlint/rules/lint"
)

// Linter lints many charts, each under its own configuration. The zero value is ready to use.
type Linter struct {
	// Flags override each chart's configuration.
	Flags config.Config
	// Set holds the --set flags. The files of -f are in Flags.
	Set values.Flags
	// Charts are the folders and archives of --charts.
	Charts []string
	// ConfigFile, unless empty, serves every chart in place of the nearest one.
	ConfigFile string
	// SkipBaseline reports what a baseline would hide.
	SkipBaseline bool
	// Prove tries the findings on Helm's engine. The program's main must then serve package prove's child.
	Prove bool
	// Progress, unless nil, is told how far a stage has come. Its calls do not overlap.
	Progress func(stage string, done, total int)

	// setups holds each configuration by its file's path, and the defaults under "".
	setups map[string]*setup
	// given holds what each list of values files comes to, with the --set flags on top.
	given []givenValues
	crds  map[string]*kubetypes.Definitions
	store *chart.Store
}

// Loader returns a new loader that borrows absent dependencies from Charts.
func (l *Linter) Loader() *chart.Loader {
	if l.store == nil {
		l.store = chart.NewStore(l.Charts)
	}
	loader := chart.NewLoader()
	loader.Store = l.store
	return loader
}

// Result is the outcome of a run. It does not depend on the order in which the charts were done.
type Result struct {
	// Charts are those that were linted.
	Charts []string
	// Releases counts those that were judged. It is nil for a run that is about charts.
	Releases *int
	// Findings are sorted. One that several charts share is there once.
	Findings []lint.Finding
	Notices  []lint.Notice
	// Dropped are the faults that the judge left out, sorted.
	Dropped []lint.Finding
	// Errors say why the other charts were not linted, and what else could not be done.
	Errors []error
	// Suppressed counts what comments, the configuration and the baseline hide.
	Suppressed int
	// Stale counts the entries of baselines that match no finding.
	Stale int
	// Refuted counts what proofs hide.
	Refuted int
	// Fixed counts the fixes that were written.
	Fixed int
	// Failed is set when a finding reaches its chart's fail-on level.
	Failed bool
}

// Run lints the charts at the given absolute paths.
func (l *Linter) Run(ctx context.Context, charts []string) Result {
	return collect(l.run(ctx, charts))
}

func (l *Linter) run(ctx context.Context, charts []string) []*job {
	jobs := l.lint(l.Loader(), charts)
	if l.Prove {
		l.prove(ctx, jobs)
	}
	return jobs
}

// Lint lints one chart under its configuration, as the loader and its overlay
// show it. It returns the facts too, for questions about the chart.
func Lint(loader *chart.Loader, path string) (*lint.Facts, Result) {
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
	step := l.stage("checking charts", len(jobs))
	parallel(largestFirst(jobs), func(j *job) {
		j.load(loader)
		step()
	})
	settle(jobs)
	return jobs
}

// load reads and analyses the job's chart. On failure it sets err and returns nil.
func (j *job) load(loader *chart.Loader) (facts *lint.Facts) {
	if j.err != nil {
		return nil
	}
	var c *chart.Chart
	j.err = guard(j.path, func() (err error) {
		if c, err = loader.For(j.options.Helm).Load(j.path); err == nil {
			facts = j.analyze(c)
		}
		return err
	})
	if j.err != nil && c != nil {
		if facts = j.analyzeAround(loader, c, j.err); facts != nil {
			j.err = nil
		}
	}
	return facts
}

// settle takes the charts that were analysed through the steps that follow the rules.
func settle(jobs []*job) {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.err != nil })
	err := guard("comparing the charts", func() error {
		compare(jobs)
		return nil
	})
	for _, j := range jobs {
		j.lateErr = err
		j.err = guard(j.path, func() error {
			j.suppress()
			j.configure()
			return nil
		})
	}
}

func collect(jobs []*job) Result {
	var r Result
	told := map[string]bool{}
	for _, j := range jobs {
		if err := cmp.Or(j.err, j.lateErr); err != nil && !told[err.Error()] {
			r.Errors, told[err.Error()] = append(r.Errors, err), true
		}
		if j.err != nil {
			continue
		}
		r.Charts = append(r.Charts, j.path)
		r.Findings = append(r.Findings, j.findings...)
		r.Dropped = append(r.Dropped, j.dropped...)
		r.Notices = append(r.Notices, j.notices...)
		r.Suppressed += j.suppressed
		r.Refuted += len(j.refuted)
		r.Failed = r.Failed || slices.ContainsFunc(j.findings, j.setup.config.Fails)
	}
	r.Findings, r.Stale = distinct(r.Findings), staleEntries(jobs)
	r.Dropped = distinct(r.Dropped)
	slices.SortFunc(r.Notices, func(a, b lint.Notice) int {
		return cmp.Or(cmp.Compare(a.Chart, b.Chart), cmp.Compare(a.Message, b.Message))
	})
	r.Notices = slices.Compact(r.Notices)
	return r
}

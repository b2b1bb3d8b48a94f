package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	versions "github.com/chartlint/chartlint/internal/compare"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/internal/suppress"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

// Upgrade says what charts are compared with.
type Upgrade struct {
	// Against is a chart, a folder of charts or a git revision.
	Against string
	// Name and Namespace are those of the release.
	Name, Namespace string
	// Semver leaves only infos for a chart whose version takes a breaking step.
	Semver bool
}

// Breaking says what the charts at the given absolute paths break for the releases of their old versions.
func (l *Linter) Breaking(ctx context.Context, charts []string, u Upgrade) Result {
	if len(charts) == 0 {
		return Result{}
	}
	given, top, err := l.usersValues()
	if err != nil {
		return Result{Errors: []error{err}}
	}
	against, err := versions.Open(ctx, u.Against, charts)
	if err != nil {
		return Result{Errors: []error{err}}
	}
	jobs, upgrades := make([]*job, len(charts)), map[*job]*upgradeJob{}
	for i, path := range charts {
		up := l.upgradeJob(path, u)
		up.comparison.Given, up.comparison.Top = given, top
		jobs[i], upgrades[up.job] = up.job, up
	}
	loader, step := l.Loader(), l.stage("comparing charts", len(jobs))
	parallel(largestFirst(jobs), func(j *job) {
		if j.err == nil {
			j.err = guard(j.path, func() error { return upgrades[j].run(ctx, loader, against) })
		}
		step()
	})
	settle(jobs)
	for _, j := range jobs {
		for i := range j.findings {
			if u.Semver && upgrades[j].declared {
				j.findings[i].Severity = lint.Info
			}
		}
	}
	result := collect(jobs)
	if err := against.Close(); err != nil {
		result.Errors = append(result.Errors, err)
	}
	return result
}

// upgradeJob is a chart on its way through a comparison.
type upgradeJob struct {
	*job
	comparison versions.Options
	// declared is set when the chart's version takes a breaking step.
	declared bool
}

func (l *Linter) upgradeJob(path string, u Upgrade) *upgradeJob {
	s := l.setupFor(path)
	up := &upgradeJob{job: newJob(path, s.options)}
	up.setup, up.err = s, s.err
	up.options.Rules = slices.DeleteFunc(s.config.Rules(), func(r *lint.Rule) bool { return r.Command != upgrade.Command })
	up.comparison = versions.Options{Options: s.options.Options, Name: u.Name, Namespace: u.Namespace, Charts: l.Charts}
	return up
}

// usersValues reads -f and --set, and returns line 1 of the last file. The tree is nil when there are none.
func (l *Linter) usersValues() (root *setting.Node, top source.Span, err error) {
	if len(l.Flags.Values)+len(l.Set.Set)+len(l.Set.SetString)+len(l.Set.SetJSON)+len(l.Set.SetFile) == 0 {
		return nil, top, nil
	}
	var layers []*setting.Layer
	for _, name := range l.Flags.Values {
		file, err := l.Set.ReadFile(name)
		if err != nil {
			return nil, top, err
		}
		layer, err := setting.Read(l.Flags.Helm, file)
		if err != nil {
			return nil, top, err
		}
		if problem := layer.Problem; problem != nil {
			return nil, top, fmt.Errorf("%s:%d: %s", file.Path, problem.Span.From().Line, problem.Message)
		}
		layers, top = append(layers, layer), layer.At
	}
	root, err = setting.Merge(append(layers, &setting.Layer{Assign: l.Set.Apply}))
	return root, top, err
}

func (up *upgradeJob) run(ctx context.Context, loader *chart.Loader, against *versions.Against) (err error) {
	next, err := loader.For(up.options.Helm).Load(up.path)
	if err != nil {
		return err
	}
	up.comments = suppress.New()
	old, err := against.Find(ctx, next)
	if old == nil || err != nil {
		return err
	}
	defer func() { err = errors.Join(err, old.Discard()) }()
	if err := up.compareWith(ctx, old, next); err != nil {
		return errors.New(old.Relabel(err.Error()))
	}
	return nil
}

func (up *upgradeJob) compareWith(ctx context.Context, old *versions.Old, next *chart.Chart) error {
	// A repository seldom holds its charts' archives, so the old version borrows those that the new one has built.
	built := filepath.Join(next.Path, "charts")
	if _, err := os.Stat(built); err == nil {
		up.comparison.Charts = append(slices.Clip(up.comparison.Charts), built)
	}
	loader := chart.NewLoader()
	loader.Store = chart.NewStore(up.comparison.Charts)
	before, err := loader.For(up.options.Helm).Load(old.Path)
	if err != nil {
		return err
	}
	result, err := versions.Versions(ctx, before, next, up.comparison)
	up.declared, up.notices = versions.DeclaresBreak(before, next), noticesOf(next, result.Notices)
	for _, f := range result.Findings {
		switch {
		case !up.runs(f.Rule):
		case f.IsRefuted():
			up.refuted = append(up.refuted, f)
		default:
			up.findings = append(up.findings, relabel(f, old))
		}
	}
	return err
}

// relabel takes a finding's related places out of the copy of a revision, which does not outlive the run.
func relabel(f lint.Finding, old *versions.Old) lint.Finding {
	for i, related := range f.Related {
		if file := related.Span.File; old.Relabel(file.Path) != file.Path {
			f.Related[i].Span.File = &source.File{Path: old.Relabel(file.Path), Text: file.Text, Archived: true}
		}
	}
	return f
}

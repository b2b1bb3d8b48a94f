package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/fix"
	"github.com/chartlint/chartlint/rules/lint"
)

// Fix mends the charts on disk, and returns the outcome of linting them afterwards.
func (l *Linter) Fix(ctx context.Context, charts []string, unsafe bool) Result {
	m := l.mend(ctx, charts, unsafe)
	if m.fixes == nil {
		return m.before
	}
	errs := m.fixes.Write()
	l.given = nil // a values file may have been mended
	jobs := l.run(ctx, charts)
	m.withhold(l.Loader(), jobs)
	after := collect(jobs)
	after.Errors = append(after.Errors, errs...)
	after.Fixed = m.fixes.Applied
	return after
}

// Diff returns the patch that Fix would apply, with paths as seen from dir,
// and the outcome of linting the charts as they are. It writes nothing.
func (l *Linter) Diff(ctx context.Context, charts []string, unsafe bool, dir string) (string, Result) {
	m := l.mend(ctx, charts, unsafe)
	if m.fixes == nil {
		return "", m.before
	}
	return m.fixes.Patch(dir), m.before
}

// mending is the fixing of some charts in memory.
type mending struct {
	linter *Linter
	before Result
	// charts are those that have something to fix, and first is their findings as they are on disk.
	charts []string
	first  []lint.Finding
	// sharing is nil when unsafe fixes are made too.
	sharing *sharing
	// refuted are the findings that proofs hid. The later rounds prove nothing, and must not fix them.
	refuted []lint.Finding
	// overlay is the content of the files that have changed so far.
	overlay map[string][]byte
	// fixes is nil when there is nothing to write.
	fixes *fix.Result
}

func (l *Linter) mend(ctx context.Context, charts []string, unsafe bool) *mending {
	jobs := l.run(ctx, charts)
	m := &mending{linter: l}
	fixable := func(f lint.Finding) bool { return f.Fix != nil && (f.Fix.Safe || unsafe) }
	mendable := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.err != nil || !slices.ContainsFunc(j.findings, fixable) })
	for _, j := range mendable {
		m.charts = append(m.charts, j.path)
		m.refuted = append(m.refuted, j.refuted...)
	}
	if !unsafe && len(mendable) > 0 {
		m.sharing = newSharing(charts)
	}
	m.first = m.withhold(l.Loader(), mendable)
	m.before = collect(jobs)
	if len(m.charts) > 0 {
		var err error
		if m.fixes, err = fix.Run(m.lint, unsafe); err != nil {
			m.before.Errors = append(m.before.Errors, err)
		}
	}
	return m
}

// lint is one round's run.
func (m *mending) lint(overlay map[string][]byte) ([]lint.Finding, error) {
	m.overlay = overlay
	if len(overlay) == 0 {
		return m.first, nil
	}
	loader := m.linter.Loader()
	loader.Overlay = overlay
	jobs := m.linter.lint(loader, m.charts)
	unfit := func(f lint.Finding) bool { return m.outdated(f) || m.wasRefuted(f) }
	return slices.DeleteFunc(m.withhold(loader, jobs), unfit), errors.Join(collect(jobs).Errors...)
}

// withhold makes unsafe the jobs' fixes that may harm another chart, and returns their findings. With them come
// those of the other charts, less their fixes, so that the next round shows those charts the changed files too.
func (m *mending) withhold(loader *chart.Loader, jobs []*job) (findings []lint.Finding) {
	if m.sharing != nil {
		for _, other := range m.sharing.withhold(jobs, func(charts []string) []*job { return m.linter.lint(loader, charts) }) {
			for _, f := range other.findings {
				f.Fix = nil
				findings = append(findings, f)
			}
		}
	}
	for _, j := range jobs {
		findings = append(findings, j.findings...)
	}
	return findings
}

func (m *mending) wasRefuted(f lint.Finding) bool {
	return slices.ContainsFunc(m.refuted, func(r lint.Finding) bool {
		return r.Rule == f.Rule && r.Span.File.Path == f.Span.File.Path && r.Span.Text() == f.Span.Text()
	})
}

// outdated reports whether a finding's fix was worked out from text that an
// earlier round has changed. That happens in the files of -f, which are read once.
func (m *mending) outdated(f lint.Finding) bool {
	return f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, func(e lint.Edit) bool {
		content, changed := m.overlay[e.Span.File.Path]
		return changed && !e.Span.File.Matches(string(content))
	})
}

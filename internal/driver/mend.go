package driver

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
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
	// What was read of a values file that has now been mended is out of date.
	maps.DeleteFunc(l.setups, func(_ string, s *setup) bool { return slices.ContainsFunc(s.config.Values, m.changed) })
	after := l.Run(ctx, charts)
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
	// refuted are the findings that proofs hid. The later rounds prove nothing, and must not fix them.
	refuted []lint.Finding
	// overlay is the content of the files that have changed so far.
	overlay map[string][]byte
	// fixes is nil when there is nothing to write.
	fixes *fix.Result
}

func (l *Linter) mend(ctx context.Context, charts []string, unsafe bool) *mending {
	jobs := l.run(ctx, charts)
	m := &mending{linter: l, before: collect(jobs)}
	fixable := func(f lint.Finding) bool { return f.Fix != nil && (f.Fix.Safe || unsafe) }
	for _, j := range jobs {
		if j.err == nil && slices.ContainsFunc(j.findings, fixable) {
			m.charts = append(m.charts, j.path)
			m.first = append(m.first, j.findings...)
			m.refuted = append(m.refuted, j.refuted...)
		}
	}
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
	loader := chart.NewLoader()
	loader.Overlay = overlay
	result := collect(m.linter.lint(loader, m.charts))
	unfit := func(f lint.Finding) bool { return m.outdated(f) || m.wasRefuted(f) }
	return slices.DeleteFunc(result.Findings, unfit), errors.Join(result.Errors...)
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

func (m *mending) changed(name string) bool {
	path, err := filepath.Abs(name)
	return err == nil && m.overlay[path] != nil
}

package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/internal/editor"
	"github.com/chartlint/chartlint/rules/lint"
)

// maxWhole is the most charts, libraries apart, of a release that is checked whole at each edit.
const maxWhole = 6

func isUmbrella(root *chart.Chart) bool {
	return len(slices.DeleteFunc(root.All(), (*chart.Chart).IsLibrary)) > maxWhole
}

// focus is the part of an umbrella that is being edited.
//
// A part alone lacks some findings of the whole, and has some that only the absence of the rest causes. So
// it is checked before and after the edits, and the difference is applied to the findings of the whole.
type focus struct {
	charts []*chart.Chart
	// base has the findings of the whole when the edits began, and before those of the part then.
	base   *outcome
	before []lint.Finding
	// latest is what the last check of the part came to.
	latest *outcome
}

// change is a buffer that differs from what was checked.
type change struct{ old, now *source.File }

func changes(checked, buffers editor.Buffers) []change {
	var all []change
	for path, now := range buffers {
		old := checked[path]
		if old == nil {
			old = onDisk(path)
		}
		if old.Text != now.Text {
			if _, isValues := editor.ValuesFor(now); !isValues || filepath.Base(filepath.Dir(path)) == "ci" {
				all = append(all, change{old, now})
			}
		}
	}
	return all
}

// isShared reports whether other templates, and so other charts, can see the change.
func (c change) isShared() bool {
	return !strings.Contains(filepath.ToSlash(c.now.Path), "/templates/") || strings.Contains(c.old.Text+c.now.Text, "define")
}

func (r *release) checkPart() {
	w := r.workspace
	w.mu.Lock()
	buffers, markChecked := r.begin()
	umbrella, last := r.umbrella, r.last
	w.mu.Unlock()

	next, edits := last, changes(last.buffers, buffers)
	if umbrella == nil {
		r.whole.after(0)
		return
	}
	if len(edits) > 0 {
		if next = r.correct(last, partFor(umbrella, edits), buffers); next == nil {
			r.whole.after(0) // which says what is wrong
			return
		}
	}
	if slices.ContainsFunc(edits, change.isShared) {
		r.whole.after(rest)
	}

	w.mu.Lock()
	overtaken := r.last != last
	if !overtaken {
		r.last = next
		markChecked()
	}
	w.mu.Unlock()
	if overtaken {
		r.part.after(0)
	} else {
		w.show()
	}
}

// correct returns the outcome for some buffers, from an earlier one and a check of a part. It is nil if that fails.
func (r *release) correct(last *outcome, charts []*chart.Chart, buffers editor.Buffers) *outcome {
	failed := false
	check := func(buffers editor.Buffers) []lint.Finding {
		_, result := driver.Lint(r.loader.With(buffers.Overlay(), charts), r.folder)
		failed = failed || len(result.Errors) > 0
		return result.Findings
	}
	f := r.focus
	if f == nil || f.latest != last || !slices.Equal(f.charts, charts) {
		f = &focus{charts: charts, base: last, before: check(last.buffers)}
	}
	after := check(buffers)
	if failed {
		return nil
	}
	f.latest, r.focus = &outcome{buffers, f.apply(after, buffers)}, f
	return f.latest
}

// apply returns the findings of the whole, given those of the part after the edits.
func (f *focus) apply(after []lint.Finding, buffers editor.Buffers) []lint.Finding {
	type identity struct{ rule, path, text, message string }
	unmatched := map[identity]int{}
	identify := func(f lint.Finding) identity { return identity{f.Rule, f.Span.File.Path, f.Span.Text(), f.Message} }
	for _, finding := range f.before {
		unmatched[identify(finding)]++
	}
	var findings []lint.Finding
	follow := buffers.Follower()
	// Those of the base that the part has are the part's to tell. What is then left of the part's is only due to its being a part.
	for _, finding := range slices.Concat(f.base.findings, after) {
		if id := identify(finding); unmatched[id] > 0 {
			unmatched[id]--
		} else if span, unchanged := follow(finding.Span); unchanged {
			finding.Span = span
			findings = append(findings, finding)
		}
	}
	return findings
}

// partFor returns the charts that some edits bear on most: those that hold the files, and those that the edits name.
func partFor(root *chart.Chart, edits []change) []*chart.Chart {
	var seeds []*chart.Chart
	for _, edit := range edits {
		holder := editor.ChartOf(root, edit.now.Path)
		seeds = append(seeds, holder)
		if !source.Within(filepath.Join(holder.Path, "templates"), edit.now.Path) {
			seeds = append(seeds, dependenciesNamed(holder, edit.sections())...)
			continue
		}
		for c := holder; c != nil; c = c.Parent {
			for _, sub := range c.Subcharts {
				if c == holder && strings.Contains(edit.now.Text, "."+sub.Name) || strings.Contains(edit.now.Text, `"`+sub.Name+".") {
					seeds = append(seeds, sub)
				}
			}
		}
	}
	return partAround(root, seeds)
}

// partForKeys returns the charts that a values file with some top-level keys is for.
func partForKeys(root *chart.Chart, keys []string) []*chart.Chart {
	if slices.Contains(keys, "global") {
		return nil
	}
	return partAround(root, append(dependenciesNamed(root, keys), root))
}

// dependenciesNamed returns some dependencies of a chart, with all that is below them.
func dependenciesNamed(c *chart.Chart, names []string) []*chart.Chart {
	var charts []*chart.Chart
	for _, sub := range c.Subcharts {
		if slices.Contains(names, sub.Name) {
			charts = append(charts, sub.All()...)
		}
	}
	return charts
}

// partAround returns some charts with their parents, and the libraries of all of those, parents first.
func partAround(root *chart.Chart, seeds []*chart.Chart) []*chart.Chart {
	inPart := map[*chart.Chart]bool{}
	for _, c := range seeds {
		for ; c != nil; c = c.Parent {
			inPart[c] = true
		}
	}
	return slices.DeleteFunc(root.All(), func(c *chart.Chart) bool {
		inPart[c] = inPart[c] || c.IsLibrary() && inPart[c.Parent]
		return !inPart[c]
	})
}

// sections returns the top-level keys of a values file under which something has changed.
func (c change) sections() []string {
	var keys []string
	for _, edit := range udiff.Lines(c.old.Text, c.now.Text) {
		above := editor.TopLevelKeys(c.old.Text[:edit.Start])
		keys = slices.Concat(keys, above[cmp.Or(len(above), 1)-1:], editor.TopLevelKeys(c.old.Text[edit.Start:edit.End]+edit.New))
	}
	return keys
}

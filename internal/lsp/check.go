package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/rules/lint"
)

// pause is how long typing must stop before the charts are checked.
const pause = 75 * time.Millisecond

// openChart is the last analysis of a chart.
type openChart struct {
	// stale is set when something has changed since.
	stale bool
	// facts is nil when the chart could not be analysed.
	facts    *lint.Facts
	findings []lint.Finding
	// notices and failure have been told to the editor, and are not repeated while they last.
	notices []lint.Notice
	failure string
}

// touchBuffer notes an edit that is not on disk, and so bears on the file's own chart alone.
func (s *server) touchBuffer(path string) {
	if folder, inChart := chart.Owner(path); inChart && s.charts[folder] != nil {
		s.charts[folder].stale = true
	}
	s.schedule()
}

// touchDisk notes a change on disk. Any chart may see it, through its configuration or a symlink.
func (s *server) touchDisk() {
	for _, c := range s.charts {
		c.stale = true
	}
	s.schedule()
}

func (s *server) schedule() {
	s.pending = true
	select {
	case s.edited <- struct{}{}:
	default:
	}
}

// checkAfterEdits checks the charts whenever the editor pauses, so that a burst of keystrokes costs one analysis.
func (s *server) checkAfterEdits(ctx context.Context) {
	var paused <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.edited:
			paused = time.After(pause)
		case <-paused:
			s.mu.Lock()
			s.check(ctx)
			s.mu.Unlock()
		}
	}
}

// check brings the analyses and the editor's diagnostics up to date.
func (s *server) check(ctx context.Context) {
	if !s.pending || s.phase != running {
		return
	}
	s.pending = false
	s.assignCharts()
	for _, folder := range slices.Sorted(maps.Keys(s.charts)) {
		if c := s.charts[folder]; c.stale {
			s.analyze(ctx, folder, c)
		}
	}
	if err := s.publish(ctx); err != nil {
		s.log(ctx, "cannot send diagnostics: "+err.Error())
	}
}

// assignCharts finds the chart of each open document, and forgets the charts that have none left.
func (s *server) assignCharts() {
	charts := map[string]*openChart{}
	for path, doc := range s.documents {
		folder, inChart := chart.Owner(path)
		doc.chart = ""
		if !inChart {
			continue
		}
		doc.chart, charts[folder] = folder, s.charts[folder]
		if charts[folder] == nil {
			charts[folder] = &openChart{stale: true}
		}
	}
	s.charts = charts
}

func (s *server) analyze(ctx context.Context, folder string, c *openChart) {
	facts, result := driver.Lint(s.loader, folder)
	for _, notice := range result.Notices {
		if !slices.Contains(c.notices, notice) {
			s.log(ctx, notice.Chart+": "+notice.Message)
		}
	}
	failure := ""
	if err := errors.Join(result.Errors...); err != nil {
		if failure = err.Error(); failure != c.failure {
			s.alert(ctx, err)
		}
	}
	*c = openChart{facts: facts, findings: result.Findings, notices: result.Notices, failure: failure}
}

// templateAt returns the analysed template of an open document, or nil.
func (s *server) templateAt(path string) *chart.Template {
	facts := s.factsFor(path)
	if facts == nil {
		return nil
	}
	for _, c := range facts.Chart.All() {
		if i := slices.IndexFunc(c.Templates, func(t *chart.Template) bool { return t.File.Path == path }); i >= 0 {
			return c.Templates[i]
		}
	}
	return nil
}

// factsFor returns what is known of an open document's chart, or nil.
func (s *server) factsFor(path string) *lint.Facts {
	if doc := s.documents[path]; doc != nil && doc.chart != "" {
		return s.charts[doc.chart].facts
	}
	return nil
}

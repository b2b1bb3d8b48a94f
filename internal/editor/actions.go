package editor

import (
	"path/filepath"
	"slices"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// Action is a quick fix for a finding. The places of both are in the buffers as they are now.
type Action struct {
	Finding lint.Finding
	Title   string
	// Preferred is set for a safe fix, as against a guess or a comment that hides the finding.
	Preferred bool
	Edits     []lint.Edit
}

// Actions returns, for the findings on the lines of a span, their fixes and then comments that hide them.
// The findings may be of an earlier text: a fix for a line that has changed since is left out.
func Actions(findings []lint.Finding, at source.Span, buffers Buffers) []Action {
	follow, file := buffers.Follower(), at.File.AsYAML()
	first, last := file.Line(file.Position(at.Start).Line), file.Line(file.Position(at.End).Line)
	folder, _ := chart.Owner(file.Path)
	var fixes, ignores []Action
	for _, f := range findings {
		var unchanged bool
		if f.Span, unchanged = follow(f.Span); !unchanged || f.Span.File.Path != file.Path || f.Span.End < first.Start || last.End < f.Span.Start {
			continue
		}
		if edits, ok := followFix(f.Fix, follow); ok {
			fix := Action{Finding: f, Title: f.Fix.Description, Preferred: f.Fix.Safe, Edits: edits}
			if !f.Fix.Safe {
				fix.Title += " (unsafe)"
			}
			fixes = append(fixes, fix)
		}
		hide := ignoreHere(f, filepath.IsAbs(folder) && isTemplate(folder, file.Path))
		if hide != nil && !slices.ContainsFunc(ignores, func(other Action) bool { return other.Edits[0] == hide.Edits[0] }) {
			ignores = append(ignores, Action{Finding: f, Title: hide.Description, Edits: hide.Edits})
		}
	}
	return append(fixes, ignores...)
}

// followFix returns the edits of a fix, which may be nil, if all of them can still be made.
func followFix(fix *lint.Fix, follow func(source.Span) (source.Span, bool)) ([]lint.Edit, bool) {
	if fix == nil {
		return nil, false
	}
	edits := make([]lint.Edit, len(fix.Edits))
	for i, edit := range fix.Edits {
		span, unchanged := follow(edit.Span)
		if !unchanged || span.File.Archived {
			return nil, false
		}
		edits[i] = lint.Replace(span, edit.Text)
	}
	return edits, true
}

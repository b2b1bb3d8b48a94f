// Package fix applies the edits that findings carry: first in memory, round
// after round, and then as a patch or to the files themselves.
package fix

import (
	"slices"

	"github.com/chartlint/chartlint/rules/lint"
)

// maxRounds is far more than nested fixes need. A fix that is still on offer
// after that many rounds brings its own finding back.
const maxRounds = 20

// Result is what fixing came to. Nothing is on disk until Write is called.
type Result struct {
	// Applied counts the fixes that were made.
	Applied int

	// files is sorted by path.
	files []*file
}

// offer identifies the fixes of one rule in one file.
type offer struct{ rule, path string }

func offerOf(f lint.Finding) offer { return offer{f.Rule, f.Span.File.Path} }

// Run lints and applies fixes until none applies. The overlay that check gets
// maps absolute paths to the content to read in place of the files'. Without
// unsafe, only safe fixes are made.
//
// When a rule's fixes never settle in some file, none of them is made there.
func Run(check func(overlay map[string][]byte) ([]lint.Finding, error), unsafe bool) (*Result, error) {
	endless := map[offer]bool{}
	unwanted := func(f lint.Finding) bool {
		return f.Fix == nil || (!f.Fix.Safe && !unsafe) || endless[offerOf(f)]
	}
	files := newFileSet()
	for rounds := 1; ; rounds++ {
		findings, err := check(files.overlay())
		if err != nil {
			return nil, err
		}
		if files.meet(findings) {
			continue
		}
		fixable := slices.DeleteFunc(slices.Clone(findings), unwanted)
		slices.SortStableFunc(fixable, lint.Compare)
		made := applyRound(files, fixable)
		if len(made) == 0 {
			return newResult(files.sorted()), nil
		}
		if rounds >= maxRounds {
			for _, f := range made {
				endless[offerOf(f)] = true
			}
			files, rounds = newFileSet(), 0
		}
	}
}

func newResult(files []*file) *Result {
	result := &Result{files: files}
	for _, f := range files {
		result.Applied += f.fixes
	}
	return result
}

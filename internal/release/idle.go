package release

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/internal/setting"
)

// digest matches a checksum, which changes along with text that is printed elsewhere, or with all the values.
var digest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[0-9a-f]{40,64}\b`) })

// isIdle reports whether changes to the values leave what the release prints as it is.
func (c *check) isIdle(changes setting.Changes) bool {
	before, after := c.outcomeOf(nil), c.outcomeOf(changes)
	if before == nil || after == nil {
		return false
	}
	differing, inStep := differences(before.Rendering, after.Rendering)
	if !inStep || len(differing) == 0 {
		return inStep
	}
	// Keys, certificates and the time differ between any two renders. This one comes later than both.
	again, err := c.render(c.request(c.root.Values(nil)))
	if err != nil {
		c.stopped = true
		return false
	}
	noise, _ := differences(before.Rendering, again)
	maps.DeleteFunc(differing, func(line outputLine, _ bool) bool { return noise[line] })
	return len(differing) == 0
}

type outputLine struct {
	template string
	number   int
}

// differences returns the lines in which two renders differ, if they have the same failures and the same number of lines.
func differences(a, b *prove.Rendering) (differing map[outputLine]bool, inStep bool) {
	sameFailure := func(a, b prove.Failure) bool { return a.Message == b.Message }
	if a.Refusal != b.Refusal || len(a.Files) != len(b.Files) || !slices.EqualFunc(a.Failures, b.Failures, sameFailure) {
		return nil, false
	}
	differing = map[outputLine]bool{}
	for name, text := range a.Files {
		if text == b.Files[name] {
			continue
		}
		these, those := strings.Split(text, "\n"), strings.Split(b.Files[name], "\n")
		if len(these) != len(those) {
			return nil, false
		}
		for i, line := range these {
			isChecksum := naming.Says(line, naming.RestartTrigger) && digest().ReplaceAllString(line, "") == digest().ReplaceAllString(those[i], "")
			if line != those[i] && !isChecksum {
				differing[outputLine{name, i}] = true
			}
		}
	}
	return differing, true
}

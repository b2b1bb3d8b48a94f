package compare

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/rules/lint"
)

func (c *comparison) immutableChange(r rupture, s scenario) lint.Finding {
	path := r.refusal.Path
	reason := strings.Replace(r.refusal.Reason, "it cannot be changed", "the field is immutable", 1)
	f := lint.Finding{
		Message: fmt.Sprintf("the upgrade of %s is refused: %s %s, but %s", nameOf(r.old), path, changeAt(path, r.old, r.next), reason),
		Help:    "keep the old value, or put the new one behind a switch that is off by default",
	}
	if c.Given != nil {
		f.Help = "delete the " + r.old.Kind + " before the upgrade"
		if r.old.Kind == "StatefulSet" {
			f.Help += ", with --cascade=orphan to keep its pods"
		} else if holdsData(r.old) {
			f.Help = "move the data to a new claim, or keep the old claim outside the release"
		}
	}
	c.blame(&f, r, s, path)
	return f
}

// changeAt says what happens to a field.
func changeAt(path apiserver.Path, old, next *summary.Object) string {
	const maxValue = 60
	was, _ := apiserver.At(old.Body, path)
	is, _ := apiserver.At(next.Body, path)
	switch {
	case was == nil && is == nil:
		return "changes"
	case was == nil:
		return "is now set to " + show(is, maxValue)
	case is == nil:
		return "was " + show(was, maxValue) + " and is no longer set"
	}
	return "changes from " + show(was, maxValue) + " to " + show(is, maxValue)
}

package compare

import (
	"fmt"

	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

func (c *comparison) checkDefaults() {
	for _, change := range c.changes.defaults {
		c.report(upgrade.ChangedDefault, c.changedDefault(change))
	}
}

func (c *comparison) changedDefault(change valueChange) lint.Finding {
	const maxValue = 60
	was, is := show(change.old.Default, maxValue), show(change.next.Default, maxValue)
	f := lint.Finding{
		Span:    c.placeOf(change),
		Message: fmt.Sprintf("the default of %s changes from %s to %s", change.next, was, is),
		Related: relateOld(change.old.Place()),
	}
	switch {
	case change.old.Default == nil:
		f.Message = fmt.Sprintf("%s gets the default %s", change.next, is)
	case change.next.Default == nil:
		f.Message = fmt.Sprintf("%s loses its default, %s", change.next, was)
	case was == is:
		f.Message = fmt.Sprintf("the default of %s changes", change.next)
	}
	return f
}

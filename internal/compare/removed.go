package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

func (c *comparison) checkRemovedValues() {
	for _, change := range c.changes.removed {
		read := c.readOf(change.old)
		if !change.old.AnyBelow((*values.Node).IsOffered) && !c.isReadByOwn(change.old) {
			continue // A library reads it for other charts.
		}
		f := c.removedValue(change, read)
		effect := c.old.EffectOf(change.old)
		f.When = c.whenSet(change.old, effect)
		if c.Claims {
			f.Proof = c.proveIgnored(effect)
		}
		c.report(upgrade.RemovedValue, f)
	}
}

func (c *comparison) removedValue(change valueChange, read source.Span) lint.Finding {
	f := lint.Finding{
		Span:    c.placeOf(change),
		Message: fmt.Sprintf("the new version ignores %s, which the old one read", change.old),
		Help:    "go on reading it, or refuse it with fail so that its users find out",
		Related: relateOld(cmp.Or(change.old.Place(), read)),
	}
	if change.old.Place().File != nil && read.File != nil {
		f.Related = append(f.Related, lint.Relate(read, "it was read in "+phrase.Shorten(lineText(read), maxShown)))
	}
	if stop := c.stopFor(change.next); stop != nil {
		f.Severity, f.Help, f.Span = lint.Info, "", cmp.Or(stop.Span(), f.Span)
		f.Message = fmt.Sprintf("the new version refuses %s, which the old one read", change.old)
	} else if !change.old.IsOffered() && c.old.Usage.MeantBy(change.old) != nil {
		f.Severity = lint.Info // The old version misspelt another key.
	}
	if successor := c.successorOf(change); successor != nil {
		f.Message += fmt.Sprintf(": %s seems to take its place", successor)
		if !change.next.Declared && f.Severity == 0 && successor.Place().File != nil {
			f.Span = successor.Place()
		}
		if c.Given != nil {
			f.Help = fmt.Sprintf("move the setting to %s", successor)
		}
	} else if c.Given != nil {
		f.Help = "remove it, and see the chart's notes for what replaces it"
	}
	return f
}

// readOf returns an action of the old version that prints a path or one below it, or else a test of one.
func (c *comparison) readOf(n *values.Node) (read source.Span) {
	n.AnyBelow(func(below *values.Node) bool {
		if site := c.old.Printed().Paths[below].Site; site.Node != nil {
			read = site.Span()
		}
		return read.File != nil
	})
	for _, branch := range c.old.Flow.Branches {
		if read.File == nil && branch.Tested.Node.IsWithin(n) {
			read = branch.Span()
		}
	}
	return read
}

// isReadByOwn reports whether a template of the chart itself spells out a key that it does not declare.
func (c *comparison) isReadByOwn(n *values.Node) bool {
	for _, read := range c.old.Flow.Reads {
		if read.Result.Node.IsWithin(n) && c.old.Chart.Owns(read.Span()) {
			return true
		}
	}
	return false
}

// stopFor returns a call of fail in the new version that setting a key, or one below it, may run into.
func (c *comparison) stopFor(n *values.Node) *summary.Stop {
	if i := slices.IndexFunc(c.next.Stops, func(stop *summary.Stop) bool { return stop.Func == "fail" && c.next.Tests(stop, n) }); i >= 0 {
		return c.next.Stops[i]
	}
	return nil
}

// whenSet says which values give a key of the old version its effect.
func (c *comparison) whenSet(n *values.Node, effect summary.Effect) string {
	var leaves []*setting.Node
	for each := range setting.Of(effect.Without).All() {
		if len(each.Parts) == 0 && each.Parent != nil && effect.Needs.Within(c.old.Flow.Values.Root.At(each.Path())) {
			leaves = append(leaves, each)
		}
	}
	return strings.Join(append(c.phrases(leaves), n.String()+" is set"), " and ")
}

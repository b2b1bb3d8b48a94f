package compare

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/summary"
)

// maxRemedies is the most values that are added to a scenario to get it past a chart's own checks.
const maxRemedies = 4

// complaints returns values that may answer what either version has against a scenario, and the length of what
// they say, which is 0 if they take it. What a version also has against the defaults does not count.
func (c *comparison) complaints(s scenario) (remedies []map[string]any, length int) {
	in, usual := c.input(s, false), c.input(scenario{release: c.Name}, false)
	for _, of := range []side{c.old, c.next} {
		for _, stop := range of.Stopped(in) {
			if !of.Refuses(stop, usual) {
				message, _ := of.Message(stop, in)
				remedies, length = append(remedies, of.Remedies(stop)...), length+len(message)+1
			}
		}
	}
	return remedies, length
}

func (c *comparison) isRefused(s scenario) bool {
	_, length := c.complaints(s)
	return length > 0
}

// accepted adds to a scenario the values that it takes for both versions to accept it, while an outcome still holds.
// One fail often gathers many checks, so a step counts if it makes the complaint shorter.
func (c *comparison) accepted(s scenario, holds func(scenario) bool) (scenario, bool) {
	remedies, length := c.complaints(s)
	for step := 0; length > 0 && step < maxRemedies; step++ {
		i := slices.IndexFunc(remedies, func(remedy map[string]any) bool {
			known, fits := c.installed(remedy, c.old.names)
			tried := s.with(known.values)
			_, left := c.complaints(tried)
			if !fits || left >= length || !holds(tried) {
				return false
			}
			s = tried
			return true
		})
		if i < 0 {
			break
		}
		remedies, length = c.complaints(s)
	}
	return s, length == 0
}

// selectsItsPods reports whether the real labels of an old workload's pods suit its selector, as their stand-ins do.
// If not, no cluster has it.
func (c *comparison) selectsItsPods(o *summary.Object, s scenario) bool {
	whole := c.old.Whole([]*flow.Frame{c.old.Manifest(o.Template)}, c.input(s, false)).Find(o.ID)
	return whole == nil || !slices.ContainsFunc(c.server.Create(whole.Body), func(r apiserver.Refusal) bool {
		path := r.Path.String()
		isLabels := strings.HasPrefix(path, "spec.template.metadata.labels") || strings.HasPrefix(path, "spec.selector")
		return isLabels && whole.IsSure(r.Path) && whole.IsSure(apiserver.PathOf("spec", "template", "metadata", "labels"))
	})
}

package release

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart"
)

// unfetched returns an error for each chart that lacks a dependency which is switched on, given their full names.
func (c *check) unfetched(absent []string) error {
	var errs []error
	for _, owner := range c.chart.All() {
		var names []string
		for _, dep := range owner.Absent {
			if slices.Contains(absent, owner.FullName+"/charts/"+chart.NameOf(dep)) {
				names = append(names, strings.TrimSpace(dep.Name+" "+dep.Version))
			}
		}
		switch names = slices.Compact(names); {
		case names == nil:
		case owner.Parent == nil || owner.Borrowed && !owner.Manifest.Archived:
			errs = append(errs, fmt.Errorf("%s: neither charts/ nor --charts has the dependency %s: run helm dependency build %s",
				owner.Path, strings.Join(names, ", nor "), owner.Path))
		default:
			// Helm looks only at the dependencies of the chart that it installs.
			c.notify("%s is installed without its dependency %s, which is not in its charts/", owner.Name, strings.Join(names, ", "))
		}
	}
	return errors.Join(errs...)
}

package chart

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// NameOf returns the name that a dependency has in the release: its alias, if it has one.
func NameOf(dep *helmchart.Dependency) string { return cmp.Or(dep.Alias, dep.Name) }

// instantiate gives a bundle its name and its place in the release.
func (r *reader) instantiate(b *bundle, parent *Chart, dep *helmchart.Dependency) (*Chart, error) {
	if r.charts++; r.charts > maxCharts {
		return nil, fmt.Errorf("%s: %w: the release holds more than %d charts, counting each alias", b.Path, errLimit, maxCharts)
	}
	c := new(b.Chart)
	c.Name, c.Parent, c.Dependency = cmp.Or(b.Meta.Name, filepath.Base(b.Path)), parent, dep
	if dep != nil {
		c.Name = cmp.Or(dep.Alias, c.Name)
	}
	c.FullName = c.Name
	if parent != nil {
		c.FullName = parent.FullName + "/charts/" + c.Name
	}
	templates := slices.Clone(b.templates)
	c.Templates = make([]*Template, len(templates))
	for i := range templates {
		t := &templates[i]
		t.Name, t.Chart = c.FullName+"/"+t.Name, c
		c.Templates[i] = t
	}
	return c, r.attachSubcharts(c, b.subs)
}

// attachSubcharts pairs the declared dependencies with what is in charts/. As
// in Helm, a chart that no entry asks for still takes part, under its own name.
func (r *reader) attachSubcharts(c *Chart, subs []*bundle) error {
	unclaimed := slices.Clone(subs)
	for _, dep := range c.Meta.Dependencies {
		if dep == nil {
			continue
		}
		sub := provider(dep, subs)
		if sub == nil {
			c.Absent = append(c.Absent, dep)
			continue
		}
		unclaimed = slices.DeleteFunc(unclaimed, func(b *bundle) bool { return b == sub })
		if err := r.attach(c, sub, dep); err != nil {
			return err
		}
	}
	for _, sub := range unclaimed {
		if err := r.attach(c, sub, nil); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) attach(parent *Chart, b *bundle, dep *helmchart.Dependency) error {
	sub, err := r.instantiate(b, parent, dep)
	if err != nil {
		return err
	}
	switch {
	case !r.takes(sub):
		if dep != nil {
			parent.Absent = append(parent.Absent, dep)
		}
	case slices.ContainsFunc(parent.Subcharts, func(other *Chart) bool { return other.Name == sub.Name }):
		parent.Shadowed = append(parent.Shadowed, sub)
	default:
		parent.Subcharts = append(parent.Subcharts, sub)
	}
	return nil
}

// provider returns the chart that Helm installs for a dependency. A version
// that does not match still serves, but Helm gives it no alias.
func provider(dep *helmchart.Dependency, subs []*bundle) *bundle {
	var namesake *bundle
	for _, sub := range subs {
		if cmp.Or(sub.Meta.Name, filepath.Base(sub.Path)) != dep.Name {
			continue
		}
		if chartutil.IsCompatibleRange(dep.Version, sub.Meta.Version) {
			return sub
		}
		if dep.Alias == "" {
			namesake = sub
		}
	}
	return namesake
}

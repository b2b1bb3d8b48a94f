package sym

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
)

// DependsOnItem reports whether c may differ between the iterations of a loop.
func (d *Domain) DependsOnItem(c cond.Cond) bool {
	return d.Conds.Mentions(c, func(atom cond.Atom) bool {
		s := d.TopicOf(atom)
		return s.Node != nil && s.Node.InItem || s.Value != nil && s.Value.Has(PerItem)
	})
}

// DependsOnCluster reports whether c tests .Capabilities.
func (d *Domain) DependsOnCluster(c cond.Cond) bool {
	return d.Conds.Mentions(c, func(atom cond.Atom) bool {
		s := d.TopicOf(atom)
		return s.Version || s.API != "" || s.Value != nil && s.Value.Has(KubeVersion)
	})
}

// DependsOnAPIs reports whether c asks which APIs the cluster serves.
func (d *Domain) DependsOnAPIs(c cond.Cond) bool {
	return d.Conds.Mentions(c, func(atom cond.Atom) bool {
		about := d.TopicOf(atom)
		return about.API != "" || about.Value != nil && about.Value.Contains(Variable, func(v *Value) bool { return strings.Contains(v.Name, ".APIVersions") })
	})
}

// DependsOnLookup reports whether c tests the result of a lookup.
func (d *Domain) DependsOnLookup(c cond.Cond) bool {
	return d.Conds.Mentions(c, func(atom cond.Atom) bool {
		v := d.TopicOf(atom).Value
		return v != nil && v.Has(Lookup)
	})
}

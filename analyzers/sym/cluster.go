package sym

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
)

// Versions are the minor versions of Kubernetes 1.x that a release may meet.
type Versions struct {
	// Usual is the version under the defaults: the target, or the newest that the chart allows.
	Usual, Oldest, Newest int
	// Latest is the newest version that there is.
	Latest int
	// Target is the cluster's whole version as templates see it, such as v1.30.8-eks-1, if the user names one.
	Target string
}

// KubeAtLeast returns the condition that the cluster runs Kubernetes 1.minor or later.
func (d *Domain) KubeAtLeast(minor int) cond.Cond {
	if minor <= d.Kube.Oldest || minor > d.Kube.Newest {
		return cond.Of(minor <= d.Kube.Oldest)
	}
	return d.climb(&d.minors, minor, func() cond.Cond {
		return d.atom(Topic{Version: true, Question: Question{asksAtLeast, minor}}, true, cond.Change)
	})
}

// KubeIs returns the condition that the cluster's minor version passes a test.
func (d *Domain) KubeIs(passes func(minor int) bool) cond.Cond {
	holds, from := cond.False, -1
	for minor := d.Kube.Oldest; minor <= d.Kube.Newest+1; minor++ {
		switch ok := minor <= d.Kube.Newest && passes(minor); {
		case ok && from < 0:
			from = minor
		case !ok && from >= 0:
			holds, from = d.Conds.Or(holds, d.Conds.And(d.KubeAtLeast(from), d.KubeAtLeast(minor).Not())), -1
		}
	}
	return holds
}

// KubeUnder returns the newest minor version that a setting allows.
func (d *Domain) KubeUnder(setting cond.Setting) int {
	for _, r := range d.minors {
		if !d.Conds.Holds(r.Holds, setting) {
			return r.K - 1
		}
	}
	return d.Kube.Usual
}

// NewUpgrade returns a fresh condition that the release is upgraded.
func (d *Domain) NewUpgrade() cond.Cond { return d.atom(Topic{Upgrade: true}, false, cond.Change) }

// NewServed returns a fresh condition that the cluster serves an API. flip is the price of its being otherwise than by default.
func (d *Domain) NewServed(api string, byDefault bool, flip cond.Cost) cond.Cond {
	return d.atom(Topic{API: api}, byDefault, flip)
}

// Upgrade returns the condition that the release is upgraded.
func (d *Domain) Upgrade() cond.Cond {
	if i := slices.IndexFunc(d.topics, func(about Topic) bool { return about.Upgrade }); i >= 0 {
		return d.Conds.Is(cond.Atom(i))
	}
	return cond.False
}

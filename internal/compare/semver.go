package compare

import (
	"github.com/Masterminds/semver/v3"

	"github.com/chartlint/chartlint/chart"
)

// DeclaresBreak reports whether the step between two versions of a chart allows it to break its users: the first
// number that is not zero goes up, or the old version is a prerelease, which promises nothing.
func DeclaresBreak(old, next *chart.Chart) bool {
	from, oldErr := semver.NewVersion(old.Meta.Version)
	to, err := semver.NewVersion(next.Meta.Version)
	switch {
	case oldErr != nil || err != nil || !to.GreaterThan(from):
		return false
	case to.Major() > from.Major() || from.Prerelease() != "":
		return true
	}
	return from.Major() == 0 && (to.Minor() > from.Minor() || from.Minor() == 0)
}

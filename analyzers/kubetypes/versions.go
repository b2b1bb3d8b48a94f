package kubetypes

import (
	"maps"
	"slices"
	"strings"
)

// Versions returns, sorted, the stable API versions of the built-in kinds.
func Versions() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(kindsByVersion())), func(version string) bool {
		return strings.ContainsAny(version[len(GroupOf(version)):], "ab") // alpha and beta
	})
}

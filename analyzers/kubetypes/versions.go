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

// The last minor version in which a new beta API was served without being asked for (KEP-3136).
const lastOpenBeta = 23

// Served returns, sorted, what .Capabilities.APIVersions has of the built-in kinds on a cluster
// of a minor version with no API switched on by hand: each group/version, and each group/version/Kind.
func Served(minor int) []string {
	served := []string{"apiregistration.k8s.io/v1", "apiregistration.k8s.io/v1/APIService"}
	for apiVersion, kinds := range kindsByVersion() {
		version := apiVersion[len(GroupOf(apiVersion)):]
		for _, kind := range kinds {
			since := Introduced(apiVersion, kind)
			until, _, removed := Removed(apiVersion, kind)
			// A later version of a beta that was on stayed on.
			isOn := !strings.Contains(version, "beta") || since <= lastOpenBeta || strings.HasPrefix(apiVersion, "flowcontrol.")
			if isOn && !strings.Contains(version, "alpha") && since <= minor && (!removed || minor < until) {
				served = append(served, apiVersion, apiVersion+"/"+kind)
			}
		}
	}
	slices.Sort(served)
	return slices.Compact(served)
}

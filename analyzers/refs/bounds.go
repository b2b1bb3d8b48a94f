package refs

import "slices"

// LongRelease is a name of a release that every chart should have room for. Helm allows 53 characters.
const LongRelease = "twentycharacterslong"

// Bound is a place whose text the name of a release often goes into, and that has little room.
type Bound struct {
	Path []string
	// Labels is set when the path leads to a mapping, each of whose values is bounded.
	Labels bool
	Limit  int
	// What names the place for a message.
	What string
	// Pods is set when the API server takes the object, and refuses the pods that are made from it.
	Pods bool
}

const labelLimit = 63

// BoundsOf returns the bounded places of a kind. Names that may have 253 characters are left out.
func BoundsOf(group, kind string) []Bound {
	bounds := []Bound{{Path: []string{"metadata", "labels"}, Labels: true, Limit: labelLimit, What: "a label"}}
	name := Bound{Path: []string{"metadata", "name"}, Limit: labelLimit, What: "the name"}
	switch [2]string{group, kind} {
	case [2]string{"", "Service"}, [2]string{"", "Namespace"}, [2]string{"batch", "Job"}:
		bounds = append(bounds, name)
	case [2]string{"batch", "CronJob"}, [2]string{"apps", "StatefulSet"}:
		// Their controllers add 11 characters: to name a Job, and to label a pod with its revision.
		name.Limit, name.Pods = labelLimit-11, kind == "StatefulSet"
		bounds = append(bounds, name)
	}
	pod, ok := PodPath(group, kind)
	if !ok {
		return bounds
	}
	below := func(keys ...string) []string { return slices.Concat(pod, keys) }
	if len(pod) > 0 {
		bounds = append(bounds, Bound{Path: below("metadata", "labels"), Labels: true, Limit: labelLimit, What: "a label of the pods"})
	}
	return append(bounds,
		Bound{Path: below("spec", "containers", "[]", "name"), Limit: labelLimit, What: "the name of a container"},
		Bound{Path: below("spec", "initContainers", "[]", "name"), Limit: labelLimit, What: "the name of a container"},
		Bound{Path: below("spec", "volumes", "[]", "name"), Limit: labelLimit, What: "the name of a volume"})
}

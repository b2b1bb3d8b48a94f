package refs

import (
	"slices"

	"github.com/spf13/cast"
)

// Selection describes a kind that picks other objects by their labels, and names their ports.
type Selection struct {
	Selector, Ports []string
	// Services is set when it picks Services, and not pods.
	Services bool
}

// SelectionOf returns what a kind selects. A workload, which selects its own pods, has none.
func SelectionOf(group, kind string) (Selection, bool) {
	labels := []string{"spec", "selector", "matchLabels"}
	switch [2]string{group, kind} {
	case [2]string{"", "Service"}:
		return Selection{Selector: labels[:2], Ports: []string{"spec", "ports", "[]", "targetPort"}}, true
	case [2]string{"monitoring.coreos.com", "ServiceMonitor"}:
		return Selection{labels, []string{"spec", "endpoints", "[]", "port"}, true}, true
	case [2]string{"monitoring.coreos.com", "PodMonitor"}:
		return Selection{Selector: labels, Ports: []string{"spec", "podMetricsEndpoints", "[]", "port"}}, true
	case [2]string{"networking.k8s.io", "NetworkPolicy"}:
		return Selection{Selector: []string{"spec", "podSelector", "matchLabels"}, Ports: []string{"spec", "ingress", "[]", "ports", "[]", "port"}}, true
	case [2]string{"policy", "PodDisruptionBudget"}:
		return Selection{Selector: labels}, true
	}
	return Selection{}, false
}

// withinPod returns the mounts, the probes and the own selector of a pod that name what it does not declare.
func (o object) withinPod(pod place) []Fault {
	var faults []Fault
	lacks := func(cause Cause, parts []place, declared []string) {
		for _, part := range parts {
			if name, isName := part.value.(string); isName && !slices.Contains(declared, name) {
				faults = append(faults, Fault{Cause: cause, From: o.index, Path: part.path, Kind: o.kind, Name: o.name, Part: name, Near: o.index, Need: Start})
			}
		}
	}
	if selector := o.find("spec", "selector", "matchLabels"); selector != nil && mismatches(selector[0].mapping(), pod.mapping("metadata", "labels")) > 0 {
		faults = append(faults, Fault{Cause: NoMatch, From: o.index, Path: selector[0].path, Kind: "pod", Near: -1, Need: Start})
	}
	volumes := append(pod.texts("spec", "volumes", "[]", "name"), o.texts("spec", "volumeClaimTemplates", "[]", "metadata", "name")...)
	for _, c := range append(pod.find("spec", "initContainers", "[]"), pod.find("spec", "containers", "[]")...) {
		lacks(NoVolume, append(c.find("volumeMounts", "[]", "name"), c.find("volumeDevices", "[]", "name")...), volumes)
		for _, probe := range []string{"startupProbe", "livenessProbe", "readinessProbe"} {
			lacks(NoPort, append(c.find(probe, "httpGet", "port"), c.find(probe, "tcpSocket", "port")...), c.texts("ports", "[]", "name"))
		}
	}
	return faults
}

// candidate is an object that a selector can pick, with the names of its ports.
type candidate struct {
	object
	labels map[string]any
	ports  []string
}

func (r *Render) addCandidates(o object) {
	if o.kind == "Service" {
		r.services = append(r.services, candidate{o, o.mapping("metadata", "labels"), o.texts("spec", "ports", "[]", "name")})
	}
	for _, pod := range o.pods() {
		ports := append(pod.texts("spec", "containers", "[]", "ports", "[]", "name"), pod.texts("spec", "initContainers", "[]", "ports", "[]", "name")...)
		r.pods = append(r.pods, candidate{o, pod.mapping("metadata", "labels"), ports})
	}
}

// selections returns the selector of an object if it picks nothing, or else the named ports that nothing which it picks has.
func (r *Render) selections(o object) []Fault {
	s, selects := SelectionOf(o.group, o.kind)
	selector := o.mapping(s.Selector...)
	if !selects || len(selector) == 0 {
		return nil
	}
	miss := Fault{Cause: NoMatch, From: o.index, Path: o.find(s.Selector...)[0].path, Kind: "pod", Near: -1, Need: Work}
	candidates := r.pods
	if s.Services {
		miss.Kind, candidates = "Service", r.services
	}
	var picks []candidate
	for _, c := range candidates {
		switch missed := mismatches(selector, c.labels); {
		case missed == 0:
			picks = append(picks, c)
		case missed == 1 && len(selector) > 1 && miss.Near < 0 && c.turn().Phase == Ordinary:
			miss.Near = c.index
		}
	}
	if picks == nil {
		if slices.ContainsFunc(r.objects, func(o object) bool { return MayRunPods(o.group, o.kind) || o.mayCreate(PodResources()...) }) {
			miss.Near = -1
		}
		return []Fault{miss}
	}
	return o.unknownPorts(s, picks)
}

func (o object) unknownPorts(s Selection, picks []candidate) []Fault {
	if s.Ports == nil {
		return nil
	}
	var faults []Fault
	ports := o.find(s.Ports...)
	for _, port := range ports {
		name, isName := port.value.(string)
		if isName && !slices.ContainsFunc(picks, func(c candidate) bool { return slices.Contains(c.ports, name) }) {
			f := Fault{Cause: NoPort, From: o.index, Path: port.path, Kind: picks[0].kind, Name: picks[0].name, Part: name, Near: picks[0].index, Need: Work}
			// The port of a sidecar that is switched off is often left among the others.
			if len(ports) > 1 || o.kind == "NetworkPolicy" {
				f.Need = Idle
			}
			faults = append(faults, f)
		}
	}
	return faults
}

func mismatches(selector, labels map[string]any) (count int) {
	for key, wanted := range selector {
		if value, ok := labels[key]; !ok || cast.ToString(value) != cast.ToString(wanted) {
			count++
		}
	}
	return count
}

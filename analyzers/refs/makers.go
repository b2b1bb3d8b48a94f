package refs

import (
	"slices"
	"strings"
)

// IsCustom reports whether a group is that of custom resources, or of an API that is no part of Kubernetes.
func IsCustom(group string) bool {
	return strings.Contains(group, ".") && (!strings.HasSuffix(group, ".k8s.io") || group == "autoscaling.k8s.io" || group == "gateway.networking.k8s.io")
}

// onlyRefers reports whether a custom kind is one that charts commonly use and that stands for no other object.
func onlyRefers(group, kind string) bool {
	return hasAnySuffix(group, ".k8s.io", "openshift.io", "istio.io") || FieldsOf(group, kind) != nil ||
		hasAnySuffix(kind, "Monitor", "Rule", "Policy", "Route")
}

// MayRunPods reports whether an operator may run pods for an object of a kind, and name other objects after it.
func MayRunPods(group, kind string) bool {
	return IsCustom(group) && !onlyRefers(group, kind) && !strings.HasSuffix(group, "cert-manager.io") && !hasAnySuffix(kind, "Secret", "Config")
}

// PodResources returns the resources by whose creation a program gets pods run.
func PodResources() []string {
	return []string{"pods", "deployments", "statefulsets", "daemonsets", "jobs"}
}

// MakingPath returns the part of a kind in which a name may ask a controller to make an object of the kind made.
// Of a custom resource that is the whole, as the secretName of a Certificate shows.
func MakingPath(group, kind, made string) (path []string, ok bool) {
	switch {
	case IsCustom(group):
		return nil, MayRunPods(group, kind) || !onlyRefers(group, kind) && (made == "Secret" || made == "ConfigMap")
	case kind == "Service":
		// OpenShift writes a serving certificate to the Secret that an annotation names.
		return []string{"metadata", "annotations"}, made == "Secret"
	case kind == "Ingress":
		// cert-manager writes one to the Secret of an Ingress.
		return []string{"spec", "tls"}, made == "Secret"
	}
	return nil, false
}

// ScriptedResource returns the name by which a Role lets a Job create objects of a kind. It is empty for the kinds that Jobs do not make.
func ScriptedResource(kind string) string {
	return map[string]string{"Secret": "secrets", "ConfigMap": "configmaps"}[kind]
}

// IsAlwaysThere reports whether Kubernetes itself puts an object in every namespace.
func IsAlwaysThere(kind, name string) bool {
	return kind == "ServiceAccount" && name == "default" || kind == "ConfigMap" && name == "kube-root-ca.crt"
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

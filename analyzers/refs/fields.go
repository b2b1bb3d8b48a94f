// Package refs knows how the objects of a release depend on each other: which field names which
// kind, which selector picks what, and in what order Helm creates hooks. It applies that to the objects
// of one render, and package kube applies it to all that a chart may print.
package refs

import (
	"slices"
	"strings"
	"sync"
)

// Need says what is lost when a reference finds nothing.
type Need uint8

// The needs.
const (
	// Idle is a reference that charts leave standing when its object is switched off, at no cost.
	Idle Need = iota
	// Work means that the object which refers does nothing.
	Work
	// Start means that a pod does not start.
	Start
)

// Field is a place where an object names another. In a path, "[]" is any item.
type Field struct {
	// Path leads to the mapping that holds the reference. Beside the name that
	// may have a namespace, and optional: true, with which nothing need be found.
	Path []string
	// Name is the key that has the name.
	Name string
	// Kind is the kind named. If there are Kinds, the mapping's own kind picks among them, and Kind is its default.
	Kind  string
	Kinds []string
	// Key leads from the mapping to keys of a ConfigMap or a Secret, and each of Ports to a port of a Service.
	Key   []string
	Ports [][]string
	Need  Need
	// IsVolume is set where the mapping is all that a volume holds. Unless it has items, the subPath of a mount names a key too.
	IsVolume bool
}

// PodPath returns the way to the pod template of a kind, which is empty for a Pod.
func PodPath(group, kind string) (path []string, ok bool) {
	if !slices.Contains([]string{"", "apps", "batch", "extensions"}, group) {
		return nil, false
	}
	switch kind {
	case "Pod":
		return nil, true
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job":
		return []string{"spec", "template"}, true
	case "CronJob":
		return []string{"spec", "jobTemplate", "spec", "template"}, true
	}
	return nil, false
}

// PodFields returns the references of a pod, with paths that start at its template.
func PodFields() []Field { return podFields() }

var podFields = sync.OnceValue(func() []Field {
	volume := func(keys ...string) []string { return append([]string{"spec", "volumes", "[]"}, keys...) }
	items := []string{"items", "[]", "key"}
	fields := []Field{
		{Path: []string{"spec"}, Name: "serviceAccountName", Kind: "ServiceAccount"},
		{Path: volume("persistentVolumeClaim"), Name: "claimName", Kind: "PersistentVolumeClaim"},
		{Path: volume("configMap"), Name: "name", Kind: "ConfigMap", Key: items, IsVolume: true},
		{Path: volume("secret"), Name: "secretName", Kind: "Secret", Key: items, IsVolume: true},
		{Path: volume("projected", "sources", "[]", "configMap"), Name: "name", Kind: "ConfigMap", Key: items},
		{Path: volume("projected", "sources", "[]", "secret"), Name: "name", Kind: "Secret", Key: items},
	}
	for _, list := range []string{"initContainers", "containers"} {
		for _, source := range [][2]string{{"configMap", "ConfigMap"}, {"secret", "Secret"}} {
			fields = append(fields,
				Field{Path: []string{"spec", list, "[]", "envFrom", "[]", source[0] + "Ref"}, Name: "name", Kind: source[1]},
				Field{Path: []string{"spec", list, "[]", "env", "[]", "valueFrom", source[0] + "KeyRef"}, Name: "name", Kind: source[1], Key: []string{"key"}})
		}
	}
	for i := range fields {
		fields[i].Need = Start
	}
	return fields
})

// FieldsOf returns the references of a kind, apart from those of its pods.
func FieldsOf(group, kind string) []Field { return fieldsByKind()[[2]string{group, kind}] }

var fieldsByKind = sync.OnceValue(func() map[[2]string][]Field {
	service := func(path ...string) Field {
		return Field{Path: path, Name: "name", Kind: "Service", Ports: [][]string{{"port"}}, Need: Work}
	}
	var ingress []Field
	for _, backend := range [][]string{{"spec", "rules", "[]", "http", "paths", "[]", "backend"}, {"spec", "defaultBackend"}, {"spec", "backend"}} {
		current, old := service(append(slices.Clip(backend), "service")...), service(backend...)
		current.Ports = [][]string{{"port", "number"}, {"port", "name"}}
		old.Name, old.Ports = "serviceName", [][]string{{"servicePort"}}
		ingress = append(ingress, current, old)
	}
	route := service("spec", "rules", "[]", "backendRefs", "[]")
	route.Kinds = []string{"Service"}
	scaler := func(key, usual string) []Field {
		return []Field{{Path: []string{"spec", key}, Name: "name", Kind: usual, Kinds: []string{"Deployment", "StatefulSet", "DaemonSet"}, Need: Work}}
	}
	binding := []Field{
		{Path: []string{"roleRef"}, Name: "name", Kinds: []string{"Role", "ClusterRole"}, Need: Work},
		{Path: []string{"subjects", "[]"}, Name: "name", Kinds: []string{"ServiceAccount"}, Need: Idle},
	}
	webhook := []Field{service("webhooks", "[]", "clientConfig", "service")}
	return map[[2]string][]Field{
		{"apps", "StatefulSet"}:                                            {{Path: []string{"spec"}, Name: "serviceName", Kind: "Service", Need: Idle}},
		{"extensions", "Ingress"}:                                          ingress,
		{"networking.k8s.io", "Ingress"}:                                   ingress,
		{"gateway.networking.k8s.io", "HTTPRoute"}:                         {route},
		{"gateway.networking.k8s.io", "GRPCRoute"}:                         {route},
		{"gateway.networking.k8s.io", "TCPRoute"}:                          {route},
		{"gateway.networking.k8s.io", "TLSRoute"}:                          {route},
		{"gateway.networking.k8s.io", "UDPRoute"}:                          {route},
		{"route.openshift.io", "Route"}:                                    {{Path: []string{"spec", "to"}, Name: "name", Kind: "Service", Need: Work}},
		{"autoscaling", "HorizontalPodAutoscaler"}:                         scaler("scaleTargetRef", ""),
		{"autoscaling.k8s.io", "VerticalPodAutoscaler"}:                    scaler("targetRef", ""),
		{"keda.sh", "ScaledObject"}:                                        scaler("scaleTargetRef", "Deployment"),
		{"rbac.authorization.k8s.io", "RoleBinding"}:                       binding,
		{"rbac.authorization.k8s.io", "ClusterRoleBinding"}:                binding,
		{"admissionregistration.k8s.io", "ValidatingWebhookConfiguration"}: webhook,
		{"admissionregistration.k8s.io", "MutatingWebhookConfiguration"}:   webhook,
		{"apiregistration.k8s.io", "APIService"}:                           {service("spec", "service")},
	}
})

// MountPaths returns the ways from a pod's spec to its mounts.
func MountPaths() [][]string {
	return [][]string{{"initContainers", "[]", "volumeMounts", "[]"}, {"containers", "[]", "volumeMounts", "[]"}}
}

// MayBeKey reports whether a subPath stands for a key. The kubelet keeps the names that start with two dots for itself.
func MayBeKey(subPath string) bool {
	return subPath != "" && subPath != "." && !strings.HasPrefix(subPath, "..") && !strings.Contains(subPath, "/")
}

// KeyFields returns the fields in which a ConfigMap or a Secret has its keys.
func KeyFields() []string { return []string{"data", "stringData", "binaryData"} }

package summary

import (
	"maps"
	"slices"
	"strings"
)

// The fields that an update may always change, by kind. Leaving them out saves working out most of a chart, and
// what cannot be known of them. Kubernetes' validation decides about the rest. Other kinds have no immutable field.
var (
	workloadFields = []string{
		"spec.template", "spec.replicas", "spec.minReadySeconds", "spec.revisionHistoryLimit", "spec.progressDeadlineSeconds",
		"spec.updateStrategy", "spec.persistentVolumeClaimRetentionPolicy",
	}
	dataFields = []string{"data", "stringData", "binaryData"}

	mutableFields = map[string][]string{
		"Deployment": workloadFields, "DaemonSet": workloadFields, "ReplicaSet": workloadFields, "StatefulSet": workloadFields,
		"ConfigMap": dataFields, "Secret": dataFields,
		"RoleBinding": {"subjects"}, "ClusterRoleBinding": {"subjects"},
		"Service": {
			"spec.ports", "spec.selector", "spec.externalIPs", "spec.loadBalancerIP", "spec.loadBalancerSourceRanges",
			"spec.sessionAffinity", "spec.sessionAffinityConfig", "spec.publishNotReadyAddresses",
		},
		"IngressClass": nil, "Job": nil, "PersistentVolume": nil, "PersistentVolumeClaim": nil, "Pod": nil,
		"PriorityClass": nil, "StorageClass": nil,
	}
)

// sealKey is the key that makes the data of a ConfigMap or a Secret immutable.
const sealKey = "immutable"

// hasImmutableFields reports whether an update of a kind can be refused for what it changes.
func hasImmutableFields(kind string) bool {
	_, ok := mutableFields[kind]
	return ok
}

// isMutable reports whether a field of the first two levels can be left out. The kind is empty where it is not known.
func isMutable(kind, field string, sealed bool) bool {
	if kind == "" {
		// Charts leave the choice among the workloads to their users.
		kind = "Deployment"
	}
	return field == "metadata.labels" || slices.Contains(mutableFields[kind], field) && (!sealed || !slices.Contains(dataFields, field))
}

// standIn replaces the mutable fields of an object with the least that validation accepts.
func standIn(body map[string]any) {
	kind, _ := body["kind"].(string)
	spec, _ := body["spec"].(map[string]any)
	sealed := body[sealKey] == true
	for _, field := range mutableFields[kind] {
		if key, inSpec := strings.CutPrefix(field, "spec."); inSpec {
			delete(spec, key)
		} else if !sealed {
			delete(body, key)
		}
	}
	switch {
	case kind == "Secret" && !sealed:
		// These are the keys that the built-in types require, with {} in base64.
		data := map[string]any{}
		for _, key := range []string{"tls.crt", "tls.key", ".dockercfg", ".dockerconfigjson", "username", "ssh-privatekey"} {
			data[key] = "e30="
		}
		body["data"] = data
	case kind == "Service":
		ports := map[string]any{"ports": []any{map[string]any{"port": int64(80)}}}
		maps.Copy(ports, spec)
		body["spec"] = ports
	case spec != nil && slices.Contains(mutableFields[kind], "spec.template"):
		spec["template"] = map[string]any{
			"metadata": map[string]any{"labels": selectedLabels(spec["selector"])},
			"spec":     map[string]any{"containers": []any{map[string]any{"name": "main", "image": "main"}}},
		}
	}
}

// selectedLabels returns labels that a selector matches.
func selectedLabels(selector any) map[string]any {
	table, _ := selector.(map[string]any)
	labels := map[string]any{}
	expressions, _ := table["matchExpressions"].([]any)
	for _, item := range expressions {
		e, _ := item.(map[string]any)
		key, _ := e["key"].(string)
		if allowed, _ := e["values"].([]any); e["operator"] == "In" && len(allowed) > 0 {
			labels[key] = allowed[0]
		} else if e["operator"] == "Exists" {
			labels[key] = ""
		}
	}
	exact, _ := table["matchLabels"].(map[string]any)
	maps.Copy(labels, exact)
	return labels
}

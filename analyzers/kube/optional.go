package kube

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/values"
)

// optionalText holds the fields of text for which null means what a user would expect: the default, or none.
var optionalText = []string{
	"ObjectMeta.namespace", "Container.imagePullPolicy", "PodSpec.priorityClassName", "PodSpec.dnsPolicy", "ServiceSpec.type",
	"IngressSpec.ingressClassName", "IngressRule.host", "IngressTLS.secretName", "PersistentVolumeClaimSpec.storageClassName",
}

// PrintsOnlyOptional reports whether a path is printed as the whole of some fields, and an object does well without each of them.
func (k *Facts) PrintsOnlyOptional(n *values.Node) bool {
	found := false
	for _, at := range k.Values {
		if hole := at.Node.Text.Hole(); hole != nil && hole.Unquoted().IsPath() && hole.Unquoted().Node == n {
			if found = true; !isOptional(at) {
				return false
			}
		}
	}
	return found
}

// isOptional reports whether a scalar is the value of a switch, a limit or another field that has a default.
func isOptional(at Placement) bool {
	key := at.Node.Parent
	if key.Parent == nil {
		return false
	}
	owner := at.Resource.TypeAt(key.Parent)
	if owner == nil || owner.Shape != kubetypes.Object {
		return false
	}
	if at.Type.Shape == kubetypes.Integer {
		return key.Key == "replicas" || strings.HasSuffix(key.Key, "Seconds") || strings.HasSuffix(key.Key, "Threshold") || strings.HasSuffix(key.Key, "Limit")
	}
	return at.Type.Shape == kubetypes.Boolean || slices.Contains(optionalText, owner.Name+"."+key.Key)
}

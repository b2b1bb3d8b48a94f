package kubetypes

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// NewestMinor is the minor version of the Kubernetes API that is linked in.
const NewestMinor = 37

type kindID struct{ apiVersion, kind string }

// builtins returns the Go type of every kind of object in the scheme.
var builtins = sync.OnceValue(func() map[kindID]reflect.Type {
	kinds := map[kindID]reflect.Type{
		{"apiextensions.k8s.io/v1", "CustomResourceDefinition"}:      reflect.TypeFor[apiextensionsv1.CustomResourceDefinition](),
		{"apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"}: reflect.TypeFor[apiextensionsv1beta1.CustomResourceDefinition](),
	}
	object := reflect.TypeFor[metav1.ObjectMetaAccessor]()
	for gvk, goType := range scheme.Scheme.AllKnownTypes() {
		if reflect.PointerTo(goType).Implements(object) {
			kinds[kindID{gvk.GroupVersion().String(), gvk.Kind}] = goType
		}
	}
	return kinds
})

// removal is the first minor version that does not serve a kind, and the API version that followed it.
type removal struct {
	minor       int
	replacement string
}

// dropped lists the kinds of Kubernetes' deprecation guide and release notes that the scheme no longer has.
var dropped = sync.OnceValue(func() map[kindID]removal {
	return map[kindID]removal{
		{"extensions/v1beta1", "NetworkPolicy"}:            {16, "networking.k8s.io/v1"},
		{"extensions/v1beta1", "PodSecurityPolicy"}:        {16, ""},
		{"batch/v2alpha1", "CronJob"}:                      {21, "batch/v1"},
		{"apiregistration.k8s.io/v1beta1", "APIService"}:   {22, "apiregistration.k8s.io/v1"},
		{"policy/v1beta1", "PodSecurityPolicy"}:            {25, ""},
		{"autoscaling/v2beta1", "HorizontalPodAutoscaler"}: {25, "autoscaling/v2"},
		{"autoscaling/v2beta2", "HorizontalPodAutoscaler"}: {26, "autoscaling/v2"},
	}
})

// Removed returns the first minor version of Kubernetes that does not serve a
// kind at an API version, and the API version to use instead, if there is one.
// A removal that is only planned, past NewestMinor, is not reported.
func Removed(apiVersion, kind string) (minor int, replacement string, ok bool) {
	id := kindID{apiVersion, kind}
	if r, ok := dropped()[id]; ok {
		return r.minor, r.replacement, true
	}
	goType, ok := builtins()[id]
	if !ok {
		return 0, "", false
	}
	object := reflect.New(goType).Interface()
	lifecycle, ok := object.(interface{ APILifecycleRemoved() (major, minor int) })
	if !ok {
		return 0, "", false
	}
	if _, minor = lifecycle.APILifecycleRemoved(); minor > NewestMinor {
		return 0, "", false
	}
	group := GroupOf(apiVersion)
	if moved, ok := object.(interface {
		APILifecycleReplacement() schema.GroupVersionKind
	}); ok {
		group = moved.APILifecycleReplacement().Group
	}
	// The replacement that a type names may be gone too, so take its group's stable version.
	if stable := group + "/v1"; builtins()[kindID{stable, kind}] != nil {
		replacement = stable
	}
	return minor, replacement, true
}

// Introduced returns the first minor version of Kubernetes that serves a kind at an API version, or 0 if that is not known.
func Introduced(apiVersion, kind string) (minor int) {
	if goType, ok := builtins()[kindID{apiVersion, kind}]; ok {
		if lifecycle, ok := reflect.New(goType).Interface().(interface{ APILifecycleIntroduced() (major, minor int) }); ok {
			_, minor = lifecycle.APILifecycleIntroduced()
		}
	}
	return minor
}

// GroupOf returns the group of an API version, which is empty for the core group.
func GroupOf(apiVersion string) string {
	return apiVersion[:max(strings.IndexByte(apiVersion, '/'), 0)]
}

// KindsOf returns, sorted, the built-in kinds that an API version has or once had.
func KindsOf(apiVersion string) []string { return kindsByVersion()[apiVersion] }

var kindsByVersion = sync.OnceValue(func() map[string][]string {
	kinds := map[string][]string{}
	for _, id := range slices.AppendSeq(slices.Collect(maps.Keys(builtins())), maps.Keys(dropped())) {
		kinds[id.apiVersion] = append(kinds[id.apiVersion], id.kind)
	}
	for version, each := range kinds {
		slices.Sort(each)
		kinds[version] = slices.Compact(each)
	}
	return kinds
})

// ClusterScoped reports whether a built-in kind lives outside any namespace.
// The Go types say so only in comments, hence the list.
func ClusterScoped(apiVersion, kind string) bool {
	switch kind {
	case "APIService":
		return GroupOf(apiVersion) == "apiregistration.k8s.io"
	case "PodSecurityPolicy":
		_, ok := dropped()[kindID{apiVersion, kind}]
		return ok
	case "CSIDriver", "CSINode", "CertificateSigningRequest", "ClusterRole", "ClusterRoleBinding",
		"ClusterTrustBundle", "ComponentStatus", "CustomResourceDefinition", "DeviceClass", "DeviceTaintRule",
		"FlowSchema", "IPAddress", "IngressClass", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
		"MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume", "PriorityClass",
		"PriorityLevelConfiguration", "ResourcePoolStatusRequest", "ResourceSlice", "RuntimeClass",
		"SelfSubjectAccessReview", "SelfSubjectReview", "SelfSubjectRulesReview", "ServiceCIDR", "StorageClass",
		"StorageVersion", "StorageVersionMigration", "SubjectAccessReview", "TokenReview",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
		"VolumeAttachment", "VolumeAttributesClass":
		return builtins()[kindID{apiVersion, kind}] != nil
	}
	return false
}

// ChangeSince says what else must change in an object that moves from a removed API version to its
// replacement, where the new version alone would be refused. It is "" for the other kinds.
func ChangeSince(apiVersion, kind string) string {
	switch kind {
	case "Deployment", "DaemonSet", "ReplicaSet", "StatefulSet":
		return "spec.selector is required"
	case "Ingress":
		return "each path needs a pathType, and a backend has service.name and service.port"
	case "CustomResourceDefinition":
		return "each of spec.versions needs its own schema"
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return "each webhook needs sideEffects and admissionReviewVersions"
	case "HorizontalPodAutoscaler":
		if apiVersion == "autoscaling/v2beta1" {
			return "a metric has target.type and target.averageUtilization or target.averageValue"
		}
	}
	return ""
}

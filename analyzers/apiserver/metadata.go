package apiserver

import (
	"reflect"
	"slices"
	"strings"

	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// uid is the identity that the server gives to every object here.
const uid = "00000000-0000-4000-8000-000000000000"

// fillMetadata sets what Helm and the server set before an object is validated.
func (r *request) fillMetadata(m metav1.Object, namespaced bool) {
	m.SetUID(uid)
	m.SetResourceVersion("1")
	if !namespaced {
		m.SetNamespace("")
	} else if m.GetNamespace() == "" {
		m.SetNamespace(r.Namespace)
	}
	// Helm looks each object of a release up by its name. Only a hook can leave that to the server.
	if _, isHook := m.GetAnnotations()["helm.sh/hook"]; isHook && m.GetName() == "" && m.GetGenerateName() != "" {
		const maxPrefix, suffix = 58, "x7k2p"
		m.SetName(m.GetGenerateName()[:min(len(m.GetGenerateName()), maxPrefix)] + suffix)
	}
}

// freelyNamed lists the built-in kinds that are named after an address, a signer or a vendor, or not checked at all.
var freelyNamed = [...]string{"CertificateSigningRequest", "ClusterTrustBundle", "CSIDriver", "Event", "IPAddress", "LeaseCandidate", "StorageVersion"}

// validateMetadata checks what all objects share, for a kind whose own validation is not linked.
func (r *request) validateMetadata() field.ErrorList {
	var m metav1.ObjectMeta
	if !fill(reflect.ValueOf(&m).Elem(), r.object["metadata"]) {
		return nil
	}
	// The scope of an unknown kind is unknown too. Taken as namespaced, it is refused for no more than a malformed namespace.
	definition := r.Schemas.Definition(r.apiVersion, r.kind)
	namespaced := !kubetypes.ClusterScoped(r.apiVersion, r.kind) && (definition == nil || !definition.ClusterScoped)
	r.fillMetadata(&m, namespaced)
	isName := metavalidation.NameIsDNSSubdomain
	if group := kubetypes.GroupOf(r.apiVersion); !r.known || slices.Contains(freelyNamed[:], r.kind) || group == "policy" || strings.HasPrefix(group, "rbac.") {
		isName = isPathSegment
	}
	return metavalidation.ValidateObjectMeta(&m, namespaced, isName, field.NewPath("metadata"))
}

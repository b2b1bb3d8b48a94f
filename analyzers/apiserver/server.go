// Package apiserver says what a Kubernetes API server answers when Helm sends it an object. It links the
// server's own defaulting and validation, and takes the steps that the server's registry takes around them.
// What depends on the state of a cluster, such as admission, quotas and free addresses, is left out.
package apiserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// Server is a cluster, and the way in which Helm talks to it. The zero value is the newest
// cluster, with the built-in kinds only, as Helm 3 sees it. It may be shared between goroutines.
type Server struct {
	Schemas *kubetypes.Schemas
	// Minor is the minor version of Kubernetes, or 0 for the newest.
	Minor int
	// ServerSide is set for Helm 4, whose server-side apply refuses more.
	ServerSide bool
	// Namespace is the release's. If empty, it is "default".
	Namespace string
}

// Create returns every reason to refuse a new object, where a real server stops after the first
// step that fails. The object is as Parse returns it, and is not changed. A List stands for its items.
func (s Server) Create(object map[string]any) []Refusal {
	r := s.receive(object)
	if r.kind == "List" {
		return s.createItems(object)
	}
	served := r.isServed()
	if r.decode(); served {
		r.validate()
	}
	return r.refusals
}

func (s Server) createItems(list map[string]any) []Refusal {
	var refusals []Refusal
	items, _ := list["items"].([]any)
	for i, item := range items {
		object, _ := item.(map[string]any)
		for _, r := range s.Create(object) {
			r.Path = slices.Concat(Path{}.Key("items").Item(i), r.Path)
			refusals = append(refusals, r)
		}
	}
	return refusals
}

// request is one object on its way through the server.
type request struct {
	Server
	apiVersion, kind string
	t                *kubetypes.Type
	// known is set when t describes more than the metadata.
	known bool
	// object is what was sent, less what does not decode.
	object map[string]any
	// typed is the object as its Go type, for a built-in kind.
	typed any
	// dropped holds the refusals of the fields that were taken out of object.
	dropped  []Refusal
	refusals []Refusal
}

func (s Server) receive(object map[string]any) *request {
	r := &request{Server: s, object: object}
	r.Minor, r.Namespace = cmp.Or(s.Minor, kubetypes.NewestMinor), cmp.Or(s.Namespace, "default")
	r.apiVersion, _ = object["apiVersion"].(string)
	r.kind, _ = object["kind"].(string)
	r.t, r.known = s.Schemas.Lookup(r.apiVersion, r.kind)
	return r
}

// isServed reports whether a cluster may have the kind, and refuses the object if not.
func (r *request) isServed() bool {
	for _, key := range []string{"apiVersion", "kind"} {
		if text, _ := r.object[key].(string); text == "" {
			r.refuse(Refusal{Path: Path{}.Key(key), Cause: Missing, Reason: "it is required", Message: key + ": Required value"})
		}
	}
	if key, reason := r.unserved(); key != "" && r.refusals == nil {
		r.refuse(Refusal{
			Path: Path{}.Key(key), Cause: Unserved, Value: r.object[key], Reason: reason,
			Message: fmt.Sprintf("no matches for kind %q in version %q", r.kind, r.apiVersion),
		})
	}
	return r.refusals == nil
}

// unserved returns the key to blame, and why, when the cluster lacks a kind of Kubernetes' own groups.
func (r *request) unserved() (key, reason string) {
	if since, replacement, removed := kubetypes.Removed(r.apiVersion, r.kind); removed && r.Minor >= since {
		reason = fmt.Sprintf("Kubernetes 1.%d removed %s from %s", since, r.kind, r.apiVersion)
		if replacement != "" {
			reason += ", and serves it in " + replacement
		}
		return "apiVersion", reason
	}
	if since := kubetypes.Introduced(r.apiVersion, r.kind); r.Minor < since {
		return "apiVersion", fmt.Sprintf("%s has no %s before Kubernetes 1.%d", r.apiVersion, r.kind, since)
	}
	switch kinds := kubetypes.KindsOf(r.apiVersion); {
	case r.known || strings.HasSuffix(r.kind, "List") || slices.Contains(kinds, r.kind):
	case kinds != nil:
		return "kind", fmt.Sprintf("%s has no kind %s%s", r.apiVersion, r.kind, homeOf(r.kind))
	case !strings.Contains(kubetypes.GroupOf(r.apiVersion), "."):
		// The name of a custom group must have a dot.
		return "apiVersion", "no cluster serves " + r.apiVersion + homeOf(r.kind)
	}
	return "", ""
}

// homeOf ends a reason with the stable version that has a kind, if there is one.
func homeOf(kind string) string {
	for _, version := range slices.Backward(kubetypes.Versions()) {
		if slices.Contains(kubetypes.KindsOf(version), kind) {
			return fmt.Sprintf("; %s is in %s", kind, version)
		}
	}
	return ""
}

func (r *request) validate() {
	if strings.HasSuffix(r.kind, "List") && !r.known {
		return
	}
	if k := linkedKinds()[kindID{r.apiVersion, r.kind}]; k != nil && r.typed != nil {
		if object, err := r.internal(k); err == nil {
			r.refuseAll(k.create(object))
			r.refuseAll(r.stricterBefore(object))
		}
	} else {
		r.refuseAll(r.validateMetadata())
		r.refuseAll(validateWebhooks(r.typed))
		r.validateCustom()
	}
	if r.ServerSide && r.typed != nil {
		r.checkApply(nil, r.t, r.object)
	}
}

// refuse adds a refusal, unless it repeats one or only follows from a field that did not decode.
func (r *request) refuse(refusal Refusal) {
	repeats := func(other Refusal) bool {
		return other.Cause == refusal.Cause && other.OfKey == refusal.OfKey && slices.Equal(other.Path, refusal.Path)
	}
	if !slices.ContainsFunc(r.refusals, repeats) && !slices.ContainsFunc(r.dropped, refusal.followsFrom) {
		r.refusals = append(r.refusals, refusal)
	}
}

// Validates reports whether the server checks more of a kind than its metadata and the types of its fields.
func (s Server) Validates(apiVersion, kind string) bool {
	return linkedKinds()[kindID{apiVersion, kind}] != nil || hasWebhooks(apiVersion, kind) || s.Schemas.Definition(apiVersion, kind) != nil
}

package summary

import (
	"cmp"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/refs"
)

// ID is what Helm matches the objects of two releases by.
type ID struct{ Kind, Namespace, Name string }

// Object is one that a release has.
type Object struct {
	ID
	// Body is as the API server gets it. It is shared, and must not be changed.
	Body map[string]any
	// Template is Helm's name for the file that prints it.
	Template string

	// output is nil for an object of a real render. The object's document starts at an offset of it, and text is what is kept of that.
	output *concrete.Output
	offset int
	text   string
	// within is the path of the object in its document, for an item of a List.
	within apiserver.Path
}

// Inventory is the objects of a release.
type Inventory struct {
	Objects []*Object
	// Unread holds the templates that print something whose kind or name is not known.
	Unread []Unread
}

// Unread is a document that could not be identified. Its Kind may be empty.
type Unread struct {
	Template, Kind string
	// Unknown is set when it may have immutable fields, and its text is not wrong but could not be worked out.
	Unknown bool
}

// Find returns the object with an ID, or nil.
func (inv *Inventory) Find(id ID) *Object {
	if i := slices.IndexFunc(inv.Objects, func(o *Object) bool { return o.ID == id }); i >= 0 {
		return inv.Objects[i]
	}
	return nil
}

// MayHide reports whether there may be an object of a kind besides those that are listed.
func (inv *Inventory) MayHide(kind string) bool {
	return slices.ContainsFunc(inv.Unread, func(u Unread) bool { return u.Kind == "" || u.Kind == kind })
}

// Add adds the objects of a document that Helm's engine has rendered.
func (inv *Inventory) Add(template, document, namespace string) {
	body, err := apiserver.Parse([]byte(document))
	if err != nil {
		inv.Unread = append(inv.Unread, Unread{Template: template})
	} else if body != nil {
		inv.add(Object{Template: template, Body: body}, namespace)
	}
}

func (inv *Inventory) add(o Object, namespace string) {
	o.Kind, o.Name, o.Namespace = o.Text("kind"), o.Text("metadata", "name"), cmp.Or(o.Text("metadata", "namespace"), namespace)
	if items, isList := o.Body["items"].([]any); isList && o.Kind == "List" {
		for i, item := range items {
			o.Body, _ = item.(map[string]any)
			o.within = apiserver.Path{}.Key("items").Item(i)
			inv.add(o, namespace)
		}
		return
	}
	if kubetypes.ClusterScoped(o.Text("apiVersion"), o.Kind) {
		o.Namespace = ""
	}
	metadata := apiserver.Path{}.Key("metadata")
	switch {
	case !o.IsSure(apiserver.Path{}.Key("kind")):
		inv.Unread = append(inv.Unread, Unread{o.Template, "", true})
	case !o.IsSure(metadata.Key("name")) || o.Text("metadata", "namespace") != "" && !o.IsSure(metadata.Key("namespace")):
		inv.Unread = append(inv.Unread, Unread{o.Template, o.Kind, hasImmutableFields(o.Kind)})
	case o.Kind == "" || o.Name == "":
		inv.Unread = append(inv.Unread, Unread{o.Template, o.Kind, false})
	default:
		inv.Objects = append(inv.Objects, &o)
	}
}

// Text returns the string at a path of keys, or "".
func (o *Object) Text(keys ...string) string {
	return apiserver.TextAt(o.Body, apiserver.PathOf(keys...))
}

// IsHook reports whether Helm creates the object anew each time, and never updates it.
func (o *Object) IsHook() bool { return o.Text("metadata", "annotations", refs.HookAnnotation) != "" }

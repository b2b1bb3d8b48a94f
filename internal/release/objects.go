package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
)

// object is one document of a render. Its content is shared, and must not be changed.
type object struct {
	template *chart.Template
	// ordinal counts the documents of the template.
	ordinal int
	content map[string]any
}

// text returns the string under some keys, or "".
func (o object) text(keys ...string) string {
	return apiserver.TextAt(o.content, apiserver.PathOf(keys...))
}

func (o object) hook() string { return o.text("metadata", "annotations", refs.HookAnnotation) }

func (o object) String() string {
	kind := cmp.Or(o.text("kind"), "object")
	if name := o.text("metadata", "name"); name != "" {
		return fmt.Sprintf("%s %q", kind, name)
	}
	return "the rendered " + kind
}

// faultAt returns a fault in a field of the object.
func (o object) faultAt(path apiserver.Path, ofKey bool, reason string) *fault {
	id := strings.Join(append([]string{o.template.Name, o.text("kind"), reason}, path.Keys()...), "\n")
	return &fault{
		template: o.template.Name, id: id, spot: fmt.Sprint(id, o.ordinal, path), owner: o.text("metadata", "name"), reason: reason,
		resemblance: field{o.content, path, ofKey}.resemblance(),
		site:        func(n *setting.Node) source.Span { return printedAt(o.template, o.text("kind"), path.Keys(), n) },
		inSecret:    o.text("kind") == "Secret" && len(path) > 0 && slices.Contains(secretFields[:], path[0].Key) && !ofKey,
	}
}

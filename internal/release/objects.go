package release

import (
	"cmp"
	"fmt"
	"maps"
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

// stringAt returns the string at a path as the workload gets it, which for a Secret's data is decoded.
func (o object) stringAt(path apiserver.Path) string {
	value, _ := apiserver.At(o.content, path)
	text, _ := value.(string)
	if len(path) == 2 && path[0].Key == "data" && o.text("kind") == "Secret" {
		return decoded(text)
	}
	return text
}

// stringsWith returns, sorted, the paths of the strings that hold a text, at or below a value of the object.
func (o object) stringsWith(at apiserver.Path, value any, text string) (paths []apiserver.Path) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			paths = append(paths, o.stringsWith(at.Key(key), value[key], text)...)
		}
	case []any:
		for i, item := range value {
			paths = append(paths, o.stringsWith(at.Item(i), item, text)...)
		}
	case string:
		if strings.Contains(o.stringAt(at), text) {
			paths = append(paths, at)
		}
	}
	return paths
}

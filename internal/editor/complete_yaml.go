package editor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/values"
)

// completeYAML returns the keys or the values that may be written outside any action, and where they start.
func (d *Document) completeYAML(offset int) (start int, items []Item) {
	text := d.yamlText(offset)
	place, ok := placeIn(text, offset)
	switch {
	case !ok || d.role == otherRole:
		return offset, nil
	case place.inValue:
		start = offset - len(strings.TrimLeft(text[place.key.End:offset], ": "))
		if text[start-1] != ' ' || strings.ContainsAny(text[start:offset], " "+mask) {
			return offset, nil
		}
		return start, d.valueItems(text, place)
	case strings.ContainsAny(text[place.key.Start:offset], " "+mask):
		return offset, nil
	case d.role == valuesRole:
		items = d.keyItems(d.nodeAt(place.path), d.span(place.key))
		items = slices.DeleteFunc(items, func(item Item) bool { return slices.Contains(place.siblings, item.Label) })
	default:
		// A field that is there already may be written again, in another branch.
		items = fieldItems(d.typeAt(text, offset, place.path))
	}
	for i := range items {
		if !place.hasColon {
			items[i].Suffix = ": "
		}
	}
	return place.key.Start, items
}

// yamlText returns the text in which to look for the keys around an offset. All before the define that it is in is masked too.
func (d *Document) yamlText(offset int) string {
	if d.role != templateRole {
		return d.file.Text
	}
	masked := withoutActions(d.file.Text, d.actions)
	if define := d.defineAt(offset); define != nil {
		return strings.Repeat(mask, define.action.End) + masked[define.action.End:]
	}
	return masked
}

// defineAt returns the name of the define that an offset outside any action is in, or nil.
func (d *Document) defineAt(offset int) *word {
	return defineOpenedBy(d.file.Text, blocksAt(d.file.Text[:offset])[0].opener)
}

// nodeAt returns the value that a path in a values file leads to.
func (d *Document) nodeAt(path []string) *values.Node {
	return d.snapshot.values.Of(d.chart).At(path)
}

// valueItems returns the few values that a key takes.
func (d *Document) valueItems(text string, place yamlPlace) []Item {
	var words []string
	var t *kubetypes.Type
	switch path := slices.Concat(place.path, []string{place.name}); {
	case d.role == valuesRole:
		n := d.nodeAt(path)
		words, t = wordsFor(n.Enum, n.Kinds.Is(values.Bool)), d.snapshot.landingOf(n)
	case slices.Equal(path, []string{"apiVersion"}):
		words = kubetypes.Versions()
	case slices.Equal(path, []string{"kind"}):
		for _, version := range d.wordsOfField(text, place.key.Start, "apiVersion") {
			words = append(words, kubetypes.KindsOf(version)...)
		}
	default:
		t = d.typeAt(text, place.key.Start, path)
	}
	if t != nil {
		words = append(words, wordsFor(t.Constraints().Enum, t.Shape == kubetypes.Boolean)...)
	}
	items := make([]Item, len(words))
	for i, word := range words {
		items[i] = Item{Label: word, Kind: ConstantKind}
	}
	return items
}

// wordsFor returns the values of an enum or of a boolean, as YAML writes them.
func wordsFor(enum []any, isBoolean bool) []string {
	var words []string
	for _, value := range enum {
		if !values.KindOf(value).May(values.Collection) {
			words = append(words, yamlOf(value))
		}
	}
	if isBoolean {
		words = append(words, fmt.Sprint(true), fmt.Sprint(false))
	}
	return words
}

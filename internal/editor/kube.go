package editor

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/chart/syntax"
)

// typeAt returns the type that a path leads to in the object around an offset of a template's masked text, or nil.
// In a define that prints part of an object, the path starts where its callers put that part.
func (d *Document) typeAt(masked string, offset int, path []string) *kubetypes.Type {
	t, isKnown := d.objectAt(masked, offset)
	if define := d.defineAt(offset); define != nil && !isKnown {
		t = d.snapshot.landings.defines[define.text]
	} else if !isKnown && strings.HasSuffix(d.file.Path, ".txt") {
		return nil
	}
	for _, key := range path {
		if key == itemStep {
			t = t.Elem()
		} else {
			t = t.Field(key)
		}
	}
	return t
}

// objectAt returns the type of the object around an offset. Where its version is not known, the stable one serves.
func (d *Document) objectAt(masked string, offset int) (t *kubetypes.Type, known bool) {
	versions := d.wordsOfField(masked, offset, "apiVersion")
	// A helper that picks a version tries the old ones first.
	slices.Reverse(versions)
	if len(versions) == 0 {
		versions = kubetypes.Versions()
	}
	for _, kind := range d.wordsOfField(masked, offset, "kind") {
		for _, version := range versions {
			if t, known := d.snapshot.schemas.Lookup(version, kind); known {
				return t, true
			}
		}
	}
	return d.snapshot.schemas.Lookup("", "")
}

// wordsOfField returns what a top-level key of the document around an offset may be: its text, or what the action there gives.
func (d *Document) wordsOfField(masked string, offset int, key string) []string {
	documents := documentsOf(masked)
	i := slices.IndexFunc(documents, func(r syntax.Range) bool { return offset <= r.End })
	value, ok := fieldOf(masked, documents[i], key)
	if !ok {
		return nil
	}
	a, isAction := d.actionAt(value.Start + 1)
	if !isAction {
		return []string{masked[value.Start:value.End]}
	}
	code := d.file.Text[a.Inner.Start:a.Inner.End]
	if rest, ok := strings.CutPrefix(code, "template "); ok {
		code = "include " + rest
	}
	var words []string
	for _, arm := range d.evaluate(a, code).arms {
		for _, c := range d.snapshot.flow.Cases(arm) {
			value, _ := d.snapshot.flow.Default(c.Value)
			if text, ok := value.(string); ok {
				words = appendNew(words, strings.Trim(text, "\" \n"))
			}
		}
	}
	return words
}

func fieldItems(t *kubetypes.Type) []Item {
	var items []Item
	for _, name := range t.Fields() {
		items = append(items, Item{Label: name, Kind: FieldKind, Detail: describeType(t.Field(name))})
	}
	return items
}

// describeType names a type much as Kubernetes' reference does: "a list of Container".
func describeType(t *kubetypes.Type) string {
	switch elem := t.Elem(); {
	case t.Shape == kubetypes.Object && t.Name != "":
		return t.Name
	case t.Shape == kubetypes.Any || elem == nil || elem.Shape == kubetypes.Any:
		return t.Shape.String()
	case elem.Shape == kubetypes.Object && elem.Name != "":
		return t.Shape.String() + " of " + elem.Name
	default:
		return t.Shape.String() + ", each " + elem.Shape.String()
	}
}

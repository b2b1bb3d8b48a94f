package editor

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
)

// AddLandings takes from the linting of the same release where its values are spliced into Kubernetes' types.
func (s *Snapshot) AddLandings(f *flow.Facts, k *kube.Facts) {
	landings := map[string]*kubetypes.Type{}
	for _, at := range k.Values {
		if at.Node.Kind != layout.Splice || at.Type == nil || at.Type.Shape == kubetypes.Any {
			continue
		}
		for _, part := range f.Spreads(at.Node.Value.Unwrapped()) {
			if v := part.Value; v.Form == sym.Ref && landings[v.Node.String()] == nil {
				landings[v.Node.String()] = at.Type
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.landings = landings
}

// landingOf returns the Kubernetes type of a value that is spliced, alone or as part of another. It may be nil.
func (s *Snapshot) landingOf(n *values.Node) *kubetypes.Type {
	if n.Parent == nil {
		return nil
	}
	for _, twin := range s.entriesLike(n) {
		if t := s.landings[twin.String()]; t != nil {
			return t
		}
	}
	if n.IsItem {
		return s.landingOf(n.Parent).Elem()
	}
	return s.landingOf(n.Parent).Field(n.Key)
}

// typeAt returns the type that a path leads to in the object around an offset of a template's masked text, or nil.
func (d *Document) typeAt(masked string, offset int, path []string) *kubetypes.Type {
	if !strings.HasSuffix(d.file.Path, ".yaml") && !strings.HasSuffix(d.file.Path, ".yml") && !strings.Contains(masked, "\nkind: ") {
		return nil
	}
	t := d.objectAt(masked, offset)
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
func (d *Document) objectAt(masked string, offset int) *kubetypes.Type {
	versions := d.wordsOfField(masked, offset, "apiVersion")
	// A helper that picks a version tries the old ones first.
	slices.Reverse(versions)
	if len(versions) == 0 {
		versions = kubetypes.Versions()
	}
	for _, kind := range d.wordsOfField(masked, offset, "kind") {
		for _, version := range versions {
			if t, known := d.snapshot.schemas.Lookup(version, kind); known {
				return t
			}
		}
	}
	t, _ := d.snapshot.schemas.Lookup("", "")
	return t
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

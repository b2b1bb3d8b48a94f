package specimen

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// variation says how a specimen stands in for what a setting leaves open.
type variation struct {
	// entry numbers the default entry that each loop is run for.
	entry int
	// paired gives the items that a loop prints for its second default entry beside those for its first.
	paired bool
	// unlabelled leaves out the labels of the resource, where an earlier specimen had them all. They are a third of most objects.
	unlabelled bool
	// alike makes the samples equal and large, where they are otherwise distinct and small.
	alike bool
	// filled takes a sample for each default that is left for the user to fill.
	filled bool
	// whole takes a sample for all of a text of which only a part is known.
	whole bool
}

// specimen is the object that a resource is under one setting.
type specimen struct {
	*study
	variation
	setting cond.Setting
	// values works out what is spliced, and scalars what is printed. They differ only in a variation that is filled.
	values, scalars *sym.Evaluation
	root            *entry
	// samples numbers the unknown values, by their hashes.
	samples map[uint64]int
	spare   []entry
	// inSecond is set while an item is built for the second entry of a loop.
	inSecond bool
}

// entry is a field or an item of a specimen, or all of it.
type entry struct {
	// node is the key, the item or the document, or the splice that brings the entry.
	node *layout.Node
	// leaf is the scalar or the splice that prints all of the value, if one does.
	leaf  *layout.Node
	key   string
	value any
	parts []*entry
	// sampled is set when the value is a sample, and partly when there is one in its text.
	sampled, partly bool
	// open is set when the value may have more entries than the specimen shows.
	open bool
}

func (s *study) build(setting cond.Setting, v variation) *specimen {
	sp := &specimen{study: s, variation: v, setting: setting, samples: map[uint64]int{}}
	sp.evaluate(v.entry)
	sp.root = sp.entryOf(s.resource.Node, s.resource.Type)
	if object, ok := sp.root.value.(map[string]any); ok {
		object["apiVersion"], object["kind"] = s.resource.APIVersion, s.resource.Kind
	}
	return sp
}

// evaluate starts to work values out for the entry of each loop that has a number.
func (sp *specimen) evaluate(entry int) {
	sp.values = sp.Under(sp.setting, entry)
	if sp.scalars = sp.values; sp.filled {
		sp.scalars = sp.Under(sp.setting, entry)
		sp.scalars.Unknown = isBlank
		// An empty map or list adds nothing to a splice, and is no blank there.
		sp.values.Unknown = func(value any) bool { return values.KindOf(value) == values.String && isBlank(value) }
	}
}

// newEntry allocates entries by the dozen.
func (sp *specimen) newEntry(e entry) *entry {
	if len(sp.spare) == cap(sp.spare) {
		sp.spare = make([]entry, 0, 24)
	}
	sp.spare = append(sp.spare, e)
	return &sp.spare[len(sp.spare)-1]
}

// entryOf builds the value of a key, an item or a document. t is nil where no value is allowed.
func (sp *specimen) entryOf(n *layout.Node, t *kubetypes.Type) *entry {
	e := sp.newEntry(entry{node: n})
	if t == nil {
		return e
	}
	var scalar *layout.Node
	isFiltered := false
	for child := range n.Children() {
		if n == sp.resource.Node && !sp.isValidated(child) || sp.unlabelled && sp.isLabels(child) {
			continue
		}
		switch holds, known := sp.values.Decide(child.When); {
		case known && !holds:
			isFiltered = isFiltered || child.Again && !n.Again && sp.picksItems(child.When, n.When)
		case known && child.Again && child.Kind == layout.Item && sp.paired && !sp.inSecond:
			sp.addSecond(e, child, t)
		case !known, child.Again && (!sp.inSecond || e.hasPartAt(child.At)), child.Kind == layout.Opaque:
			e.open = true
		case child.Kind == layout.Scalar:
			e.open = e.open || scalar != nil && child.Style != layout.Block
			scalar = child
		case child.Kind == layout.Key:
			sp.addKey(e, child, t)
		case child.Kind == layout.Item:
			e.add(sp.entryOf(child, t.Elem()), true)
		default:
			sp.addSplice(e, child)
		}
	}
	switch {
	case e.value != nil:
		// A scalar beside entries prints nothing, or more entries.
		e.open = e.open || scalar != nil && !sp.printsNothing(scalar)
	case e.open || isFiltered:
		e.leaf, e.value, e.sampled, e.open = scalar, sp.sample(t, 0), true, true
	case scalar != nil:
		sp.readScalar(e, scalar, t)
	}
	return e
}

// picksItems reports whether a loop prints only the items that pass a test. The one that stands for them all may fail it where another passes.
func (sp *specimen) picksItems(printed, around cond.Cond) bool {
	return sp.Conds.Mentions(printed, func(atom cond.Atom) bool {
		about := sp.TopicOf(atom)
		return (about.Node != nil && about.Node.IsItem || about.Value != nil && about.Value.Has(sym.PerItem)) &&
			!sp.Conds.Mentions(around, func(outer cond.Atom) bool { return outer == atom })
	})
}

func (sp *specimen) addKey(e *entry, n *layout.Node, t *kubetypes.Type) {
	key := n.Key
	if n.Text != nil {
		text := sp.print(n.Text, kubetypes.String)
		if key = text.trimmed(); text.samples > 0 {
			key = ""
		}
	}
	if key == "" || key == "<<" {
		e.open = true
		return
	}
	part := sp.entryOf(n, t.Field(key))
	part.key = key
	e.add(part, false)
}

func (sp *specimen) addSplice(e *entry, n *layout.Node) {
	value, known := sp.values.Value(n.Value)
	if known {
		value, known = asSent(value)
	}
	if !known {
		e.open = true
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for key, part := range value {
			e.add(sp.newEntry(entry{node: n, leaf: n, key: key, value: part}), false)
		}
	case []any:
		for _, part := range value {
			e.add(sp.newEntry(entry{node: n, leaf: n, value: part}), true)
		}
	}
}

// add puts an item in a list, or a field in a mapping. Where the two are mixed, the layout has a fault of its own.
func (e *entry) add(part *entry, isItem bool) {
	list, isList := e.value.([]any)
	table, isTable := e.value.(map[string]any)
	switch {
	case isItem && !isTable:
		list = append(list, part.value)
		e.value = list
	case !isItem && !isList:
		if table == nil {
			table = map[string]any{}
		}
		table[part.key], e.value = part.value, table
	default:
		e.open = true
		return
	}
	if e.parts == nil {
		e.parts = make([]*entry, 0, 4)
	}
	e.parts = append(e.parts, part)
}

// has reports whether the entry, or one below it, matches.
func (e *entry) has(match func(*entry) bool) bool {
	if match(e) {
		return true
	}
	for _, part := range e.parts {
		if part.has(match) {
			return true
		}
	}
	return false
}

func (e *entry) isUnknown() bool { return e.open || e.sampled || e.partly }

// differsOnSample reports whether a key of a mapping has another value somewhere in a rival, and one of the two is not known.
func (e *entry) differsOnSample(rival *entry) bool {
	return slices.ContainsFunc(e.parts, func(own *entry) bool {
		return own.key != "" && rival.has(func(other *entry) bool {
			return other.key == own.key && (own.isUnknown() || other.isUnknown()) && !reflect.DeepEqual(own.value, other.value)
		})
	})
}

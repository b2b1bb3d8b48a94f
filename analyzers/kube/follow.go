package kube

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Intrusion is a key that is right where it stands, but takes the entries that are written for the key before it.
type Intrusion struct {
	Key *layout.Node
	// Host is the key or item that the entries are written for.
	Host *layout.Node
}

// tracer finds which misfits of one resource only follow from another mistake.
type tracer struct {
	*Facts
	resource *Resource
	misfits  []*Misfit
	// places holds the keys and items of the resource by the text that prints them. It has several where the text has several parents.
	places map[layout.Origin][]*layout.Node
	// first holds, for a key that has lost its entries, the first misfit among them.
	first map[layout.Origin]*layout.Node
}

// trace sets Follows, Intrusion and Unprinted on the misfits of the template's own keys and items.
func (k *Facts) trace() {
	var t *tracer
	for i := range k.Misfits {
		m := &k.Misfits[i]
		if len(m.Inside) > 0 || m.Node.InFlow || m.Node.Kind != layout.Key && m.Node.Kind != layout.Item {
			continue
		}
		if t == nil || t.resource != m.Resource {
			t = &tracer{Facts: k, resource: m.Resource, places: map[layout.Origin][]*layout.Node{}, first: map[layout.Origin]*layout.Node{}}
			t.index(m.Resource.Node)
		}
		if _, misspelt := m.Meant(); m.Field == "" || !misspelt {
			t.explain(m)
		}
		t.misfits = append(t.misfits, m)
	}
}

func (t *tracer) index(parent *layout.Node) {
	for n := range parent.Children() {
		if n.Kind == layout.Key || n.Kind == layout.Item {
			t.places[n.At] = append(t.places[n.At], n)
			t.index(n)
		}
	}
}

// explain looks for the mistake behind a misfit, on its own line and on that of the item which holds it.
func (t *tracer) explain(m *Misfit) {
	lines := []*layout.Node{m.Node}
	if parent := m.Node.Parent; parent.Kind == layout.Item && parent != t.resource.Node {
		lines = append(lines, parent)
	}
	for _, line := range lines {
		if t.explainByTwin(m, line) || t.explainByBareKey(m, line) {
			return
		}
	}
	// Past a number of branches a line has no twin, so a sibling that misses in the same way speaks for it.
	for _, sibling := range t.misfits {
		if sibling.Unprinted != nil && m.Field == "" && sibling.Got == m.Got && sibling.Node.Column == m.Node.Column && slices.Equal(sibling.Path(), m.Path()) &&
			!t.flow.Conds.Possible(t.flow.Conds.And(sibling.Unprinted.When, m.When)) {
			m.Unprinted = sibling.Unprinted
			return
		}
	}
	if item := lines[len(lines)-1]; item.Kind == layout.Item && item.Parent.Kind == layout.Key && item.Parent.Parent != nil {
		for _, host := range item.Parent.OpenBefore(nil) {
			if host.HasColumn(item.Column, nil) && t.suits(item, t.resource.TypeAt(host)) && t.unknownKeys(item) > 1 {
				m.Intrusion = &Intrusion{item.Parent, host}
			}
		}
	}
}

// explainByTwin handles a line that suits another parent, which it has on other paths.
func (t *tracer) explainByTwin(m *Misfit, line *layout.Node) bool {
	for _, twin := range t.places[line.At] {
		switch home := twin.Parent; {
		case home.At == line.Parent.At || !t.suits(twin, t.resource.TypeAt(home)):
		case line.Parent.Precedes(home):
			m.Unprinted = home
			return true
		case line.Parent.Kind == layout.Key:
			m.Intrusion = &Intrusion{line.Parent, home}
			return true
		}
	}
	return false
}

// explainByBareKey handles a line that suits an earlier key, which is left with no value since it stands as deep as the line.
func (t *tracer) explainByBareKey(m *Misfit, line *layout.Node) bool {
	for _, key := range slices.Backward(line.BareKeysBefore()) {
		if !t.flow.Conds.Implies(m.When, key.When) {
			continue
		}
		if !t.suits(line, t.homeType(key)) {
			continue
		}
		if m.Follows = key; !slices.ContainsFunc(t.misfits, func(other *Misfit) bool { return other.Node == key }) {
			m.Follows = t.firstFor(key, m)
		}
		return true
	}
	return false
}

// firstFor returns the earlier misfit that is written for the same key and shows whenever this one does, or nil.
func (t *tracer) firstFor(key *layout.Node, m *Misfit) *layout.Node {
	first := t.first[key.At]
	if first != nil && t.flow.Conds.Implies(m.When, first.When) {
		return first
	}
	t.first[key.At] = m.Node
	return nil
}

// suits reports whether a key is a field of a type, which may be nil, or an item has only fields of its elements.
func (t *tracer) suits(line *layout.Node, owner *kubetypes.Type) bool {
	switch {
	case owner == nil || owner.Shape == kubetypes.Any:
		return false
	case line.Kind == layout.Key:
		return owner.Takes(values.Map, nil) && owner.Field(line.Key) != nil
	case owner.Shape != kubetypes.List:
		return false
	}
	for n := range line.Children() {
		if n.Kind == layout.Key && !t.suits(n, owner.Elem()) {
			return false
		}
	}
	return true
}

func (t *tracer) unknownKeys(item *layout.Node) (count int) {
	for n := range item.Children() {
		if n.Kind == layout.Key && !t.suits(n, t.resource.TypeAt(item)) {
			count++
		}
	}
	return count
}

// homeType returns the type that a key has at the nearest level, its own or above, that has such a field. It is nil if none has.
func (t *tracer) homeType(key *layout.Node) *kubetypes.Type {
	for n := key.Parent; n != nil; n = n.Parent {
		if owner := t.resource.TypeAt(n); owner != nil && slices.Contains(owner.Fields(), key.Key) {
			return owner.Field(key.Key)
		}
	}
	return nil
}

// CauseOf returns the key in the wrong column that a fault of the layout follows from, or nil:
// the line at fault would fit if that key stood where it belongs.
func (k *Facts) CauseOf(f *layout.Fault) *layout.Node {
	if f.Joins() || f.Cause == layout.Malformed || f.Cause == layout.Ragged || f.Cause == layout.SameLine {
		return nil
	}
	var cause *layout.Node
	misplaced := cond.False
	for i := range k.Misfits {
		m := &k.Misfits[i]
		if (cause == nil || m.Node.At == cause.At) && m.unsettles(f) {
			cause, misplaced = m.Node, k.flow.Conds.Or(misplaced, m.When)
		}
	}
	if cause == nil || !k.flow.Conds.Implies(f.When, misplaced) {
		return nil
	}
	return cause
}

// unsettles reports whether the misfit is a key that stands where it puts a later line out of place.
func (m *Misfit) unsettles(f *layout.Fault) bool {
	switch {
	case len(m.Inside) > 0 || m.Node.Kind != layout.Key:
		return false
	case m.Field == "":
		// The first item of a list has lost its dash, and the next has nothing to line up with.
		return m.Type.Shape == kubetypes.List && f.Column < m.Node.Column && f.Column >= m.Node.Parent.Column && f.IsWithin(m.Node.Parent)
	case !f.IsWithin(m.Node):
		return false
	}
	_, misspelt := m.Meant()
	return !misspelt && f.Column <= m.homeColumn()
}

// homeColumn returns the column of an unknown field, or the deeper one in which the entry before it has a place for it.
func (m *Misfit) homeColumn() int {
	column := m.Node.Column
	open := m.Node.OpenBefore(nil)
	for i, owner := range open {
		if t := m.Resource.TypeAt(owner); t == nil || t.Shape == kubetypes.Any || t.Field(m.Field) == nil {
			continue
		}
		if column = owner.Column + 2; i+1 < len(open) {
			column = open[i+1].Column
		}
	}
	return column
}

// Displaced returns a key of a resource that is meant as one of some fields, and may be
// misspelt or out of place under a condition. It is nil if there is none.
func (k *Facts) Displaced(r *Resource, when cond.Cond, fields ...string) *layout.Node {
	for i := range k.Misfits {
		m := &k.Misfits[i]
		if m.Resource != r || m.Field == "" || len(m.Inside) > 0 || !k.flow.Conds.Possible(k.flow.Conds.And(when, m.When)) {
			continue
		}
		if meant, _ := m.Meant(); slices.Contains(fields, m.Field) || slices.Contains(fields, meant) {
			return m.Node
		}
	}
	return nil
}

// StrayCall returns the call of a helper that prints an unknown field, if another call prints the same text where it
// is right, and the parent that it has there. The helper is then sound. Both are nil otherwise.
func (k *Facts) StrayCall(m *Misfit) (call *layout.Trail, home *layout.Node) {
	owner := m.Node.Parent
	if owner != nil && owner.Kind == layout.Item {
		owner = owner.Parent
	}
	if m.Node.Kind != layout.Key || m.Node.At.Literal == nil || owner == nil || owner.Kind != layout.Key {
		return nil, nil
	}
	if call = m.Node.At.Trail.Beyond(owner.At.Trail); call == nil {
		return nil, nil
	}
	written := m.Node.At.Span()
	var find func(*Resource, *layout.Node) *layout.Node
	find = func(r *Resource, parent *layout.Node) *layout.Node {
		for n := range parent.Children() {
			if n.Kind == layout.Key && n.Key == m.Field && n.At.Span() == written && n.At.Trail.Span() != m.Node.At.Trail.Span() && r.TypeAt(n) != nil {
				return parent
			}
			if found := find(r, n); found != nil {
				return found
			}
		}
		return nil
	}
	for _, r := range k.Resources {
		if !r.Known {
			continue
		}
		if home = find(r, r.Node); home != nil && !slices.Equal(home.Path(), m.Node.Parent.Path()) {
			return call, home
		}
	}
	return nil, nil
}

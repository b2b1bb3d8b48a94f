package kube

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/refs"
)

// findMeant looks for the object that a name which no object ever has was meant for.
func (f *follower) findMeant(u Unmet, m mention, name Wording) {
	try := func(o Object, meant string) bool {
		u.To, u.Meant, u.Reached = o, meant, f.conds.And(name.When, o.Name.When)
		before := len(f.found)
		f.add(u, u.Reached)
		return len(f.found) > before
	}
	for _, kind := range m.Kinds {
		if slices.ContainsFunc(f.index(kind).byName[name.Text], func(o Object) bool { return try(o, "") }) {
			return
		}
	}
	nearby := f.nearby(m)
	find := func(isMeant func(Object) bool) bool {
		return slices.ContainsFunc(nearby, func(o Object) bool { return isMeant(o) && try(o, o.Name.Text) })
	}
	if !name.IsExact() {
		find(func(o Object) bool { return m.Need != refs.Idle && f.isMetWithoutOverride(m, name, o) })
		return
	}
	if find(func(o Object) bool { return refs.IsSlipFor(name.Text, o.Name.Text) }) || m.Need == refs.Idle {
		return
	}
	resembles := func(o Object) bool { return o.Name.IsExact() && refs.Resembles(name.Text, o.Name.Text) }
	if m.Need == refs.Work && find(resembles) {
		return
	}
	// Users bring what pods need. So there it takes an object that nothing else names to tell a mistake from one of theirs.
	nearby = slices.DeleteFunc(nearby, func(o Object) bool { return !o.Name.IsExact() || f.mentioned[kindName{m.kind, o.Name.Text}] != nil })
	if !find(resembles) && f.isOfRelease(name) {
		_ = slices.ContainsFunc(nearby, func(o Object) bool { return f.mayStandIn(m, name, o) && try(o, "") })
	}
}

// mayStandIn reports whether an object whose name is not like a field's may still be the one meant: it is there whenever
// the field is. Another release of the same name may have a Secret or a Service, so those must also start with the same word after that.
func (f *follower) mayStandIn(m mention, name Wording, o Object) bool {
	firstWord := func(text string) string {
		word, _, _ := strings.Cut(strings.TrimPrefix(text, usualRelease+"-"), "-")
		return word
	}
	return f.conds.Cost(f.conds.And(name.When, o.Name.When)) == f.conds.Cost(name.When) &&
		(m.kind != "Secret" && m.kind != "Service" || firstWord(name.Text) == firstWord(o.Name.Text))
}

// nearby returns the objects that a field may be meant for: first those in its own folder, and of those the ones most often there.
func (f *follower) nearby(m mention) []Object {
	index := f.index(m.kind)
	objects := slices.Clone(index.byChart[m.from.Chart()])
	for _, sub := range m.from.Chart().Subcharts {
		objects = append(objects, index.byChart[sub]...)
	}
	folder := func(r *Resource) string { return path.Dir(r.Manifest.Frame.Template.Name) }
	distance := func(o Object) cond.Cost {
		if folder(o.Resource) == folder(m.from) {
			return f.conds.Cost(o.Name.When)
		}
		return f.conds.Cost(o.Name.When) + cond.Guess
	}
	slices.SortStableFunc(objects, func(a, b Object) int { return cmp.Compare(distance(a), distance(b)) })
	return objects
}

// isMetWithoutOverride reports whether a name follows an override of the release's name, and an object that the field names without it does not.
func (f *follower) isMetWithoutOverride(m mention, name Wording, o Object) bool {
	if !o.Name.IsExact() {
		return false
	}
	blanks := f.Blanks(name.Text)
	return slices.ContainsFunc(m.names, func(other Wording) bool {
		return other.Text == o.Name.Text && other.At == name.At && f.conds.Possible(f.conds.And(other.When, f.conds.Relax(name.When, func(atom cond.Atom) (off, on bool) {
			free := slices.Contains(blanks, f.flow.TopicOf(atom).Node)
			return free, free
		})))
	})
}

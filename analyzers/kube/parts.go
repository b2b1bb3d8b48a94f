package kube

import (
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/values"
)

func (f *follower) keysOf(o Object) []Wording {
	var keys []Wording
	for _, field := range refs.KeyFields() {
		for _, mapping := range o.Node.Find(field) {
			keys = append(keys, f.keys(mapping)...)
		}
	}
	return keys
}

func (f *follower) portsOf(o Object) []Wording {
	var ports []Wording
	for _, list := range o.Node.Find("spec", "ports") {
		for item := range list.Children() {
			if item.Kind == layout.Item && !slices.ContainsFunc(slices.Collect(item.Children()), hidesEntries) {
				ports = slices.Concat(ports, f.at(item, "port"), f.at(item, "name"))
			} else {
				ports = append(ports, unknownAt(item))
			}
		}
	}
	return ports
}

// findSubPaths checks the keys that the mounts of a volume pick. One that is printed under other values
// is let be: a missing key is mounted as an empty folder, which a program that does not look there never sees.
func (f *follower) findSubPaths(u Unmet, m mention, objects []Object) {
	if !m.IsVolume || slices.ContainsFunc(slices.Collect(m.holder.Children()), func(n *layout.Node) bool { return n.Key == "items" || hidesEntries(n) }) {
		return
	}
	volume := m.holder.Parent
	var wanted []Wording
	for _, path := range refs.MountPaths() {
		for _, mount := range volume.Parent.Parent.Find(path...) {
			for _, subPath := range f.at(mount, "subPath") {
				subPath.When = f.conds.And(subPath.When, f.sameName(mount, volume))
				isPrinted := func(o Object) bool {
					return slices.ContainsFunc(f.keysOf(o), func(key Wording) bool { return key.MayBe(subPath.Text) })
				}
				if f.conds.Possible(subPath.When) && refs.MayBeKey(subPath.Text) && !slices.ContainsFunc(objects, isPrinted) {
					wanted = append(wanted, subPath)
				}
			}
		}
	}
	u.Need = refs.Work
	f.findParts(u, wanted, objects, f.keysOf)
}

// sameName returns the condition that two items surely have one name.
func (f *follower) sameName(a, b *layout.Node) cond.Cond {
	same := cond.False
	for _, name := range f.at(a, "name") {
		if name.IsExact() {
			same = f.conds.Or(same, f.conds.And(name.When, f.where(f.at(b, "name"), func(w Wording) bool { return w.Text == name.Text })))
		}
	}
	return same
}

// findParts checks that the objects of one name have each of the keys or ports that a reference asks for.
func (f *follower) findParts(u Unmet, wanted []Wording, objects []Object, partsOf func(Object) []Wording) {
	if wanted == nil {
		return
	}
	var parts []Wording
	for _, o := range objects {
		for _, part := range partsOf(o) {
			part.When = f.conds.And(part.When, o.Name.When)
			parts = append(parts, part)
		}
	}
	// An object with none of its own is one that the user or a controller fills, or an ExternalName.
	if !slices.ContainsFunc(parts, Wording.IsKnown) {
		return
	}
	printed := f.conds.And(u.Reached, f.installed(objects))
	for _, w := range wanted {
		if w.Text == "" || !w.IsExact() || slices.ContainsFunc(parts, func(part Wording) bool { return part.hasExample(w.Text) }) {
			continue
		}
		// The user who gives a part a name of their own answers for what refers to it.
		has := f.where(parts, func(part Wording) bool {
			return part.MayBe(w.Text) || !part.IsExact() && part.IsKnown() && u.Cause == refs.NoPort
		})
		u.At, u.Part, u.To, u.Reached = w.At, w.Text, objects[0], f.conds.And(printed, w.When)
		u.Blatant = u.Cause == refs.NoPort && w.Path == nil
		if lacks := f.conds.And(u.Reached, has.Not()); f.conds.Possible(lacks) {
			u.Sometimes = slices.ContainsFunc(parts, func(part Wording) bool { return part.Text == w.Text })
			u.Meant = nearestPart(w.Text, parts)
			written := f.where(parts, func(part Wording) bool { return part.Text == w.Text })
			// One iteration of a loop may print what another does not.
			if !f.flow.DependsOnItem(written) {
				f.add(u, f.conds.And(lacks, f.reach.WithUsersHelp(written, u.Reached).Not()))
			}
		}
	}
}

func nearestPart(text string, parts []Wording) string {
	for _, part := range parts {
		if part.IsExact() && refs.IsSlipFor(text, part.Text) {
			return part.Text
		}
	}
	return ""
}

// hasExample reports whether a part is printed for each item of a list that the user fills, and an example of one has a text.
func (w Wording) hasExample(text string) bool {
	v := w.At.Printed()
	return v != nil && v.Unwrapped().IsPath() && v.Unwrapped().Node.InItem && slices.ContainsFunc(v.Unwrapped().Node.Known, func(k values.Known) bool {
		return k.Origin == values.FromExample && fmt.Sprint(k.Value) == text
	})
}

package kube

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Unmet is a reference by name to an object of the chart that fails on the paths where When holds.
type Unmet struct {
	Cause refs.Cause
	Need  refs.Need
	From  *Resource
	// At is the scalar with the name, the key or the port.
	At *layout.Node
	// Kind and Name are those of the object sought, and Part is the key or the port that it lacks.
	Kind, Name, Part string
	// To is the object that is meant. Meant is what it has in the stead of Name or Part, if one is near.
	To    Object
	Meant string
	// Sometimes is set when the reference is met under other values.
	Sometimes bool
	// Blatant is set when the chart plainly overlooks the values that take the object away: another field
	// stops naming it under them, a pod names it under no test at all, or what goes is a port of a Service that no value chooses.
	Blatant bool
	// Reached is the condition that the reference is printed.
	When, Reached cond.Cond
}

// maxChanges bounds the values that a reference is followed under. Past it, values that do not go together are likelier than a fault.
const maxChanges = 3 * cond.Change

// follower follows the mentions of a release.
type follower struct {
	*Graph
	// mentioned holds each use of a name.
	mentioned map[kindName][]Object
	found     []Unmet
}

// Unmet returns the references to objects of the chart, their keys and their ports that find nothing.
func (g *Graph) Unmet() []Unmet {
	f := &follower{Graph: g, mentioned: map[kindName][]Object{}}
	var all []mention
	for _, r := range g.Resources {
		all = append(all, f.mentions(r)...)
	}
	for _, m := range all {
		for _, name := range m.names {
			id := kindName{m.kind, name.Text}
			f.mentioned[id] = append(f.mentioned[id], Object{m.from, name})
		}
	}
	for _, m := range all {
		for _, name := range m.names {
			if name.Text != "" && name.IsKnown() && !refs.IsAlwaysThere(m.kind, name.Text) && f.conds.Cost(name.When) < cond.Guess {
				f.follow(m, name)
			}
		}
	}
	return f.found
}

func (f *follower) follow(m mention, name Wording) {
	u := Unmet{Cause: refs.NoObject, Need: m.Need, From: m.from, At: name.At, Kind: m.kind, Name: name.Text, Reached: name.When}
	objects := f.index(m.kind).byName[name.Text]
	if objects == nil {
		if f.isOwn(name) {
			f.findMeant(u, m, name)
		}
		return
	}
	installed := f.installed(objects)
	// Whoever switches an object off and gives all of its name has one of their own.
	isOwn := f.isOwn(name) && !name.IsBlank()
	if off := f.conds.And(name.When, installed.Not()); f.conds.Possible(off) && m.Need != refs.Idle && isOwn && !f.flow.DependsOnItem(installed) {
		u.To, u.Sometimes = objects[0], true
		f.add(u, f.conds.And(off, f.reach.WithUsersHelp(installed, name.When).Not()))
	}
	if m.Key != nil {
		u.Cause = refs.NoKey
		// A key that an option takes from the values is for the object that the user may name in the same field.
		offers := slices.ContainsFunc(m.names, func(w Wording) bool { return !f.isOwn(w) })
		keys := slices.DeleteFunc(f.at(m.holder, m.Key...), func(key Wording) bool { return offers && key.Path != nil && f.conds.Cost(key.When) > cond.Free })
		f.findParts(u, keys, objects, f.keysOf)
		f.findSubPaths(u, m, objects)
	}
	for _, path := range m.Ports {
		u.Cause = refs.NoPort
		f.findParts(u, f.at(m.holder, path...), objects, f.portsOf)
	}
}

// isOwn reports whether the chart makes up a name. One that the user gives may be that of any object in the cluster.
func (f *follower) isOwn(name Wording) bool {
	if slices.ContainsFunc(f.Blanks(name.Text), func(n *values.Node) bool { return !isOverride(n) }) {
		return false
	}
	return name.Path == nil || f.isOfRelease(name)
}

func (f *follower) isOfRelease(name Wording) bool {
	return strings.Contains(name.Text, usualRelease) || !name.IsExact() || isOverride(name.Path)
}

func isOverride(n *values.Node) bool { return n != nil && naming.Says(n.Key, naming.ReleaseOverride) }

// add records a fault, on the paths where nothing else may supply the object.
func (f *follower) add(u Unmet, when cond.Cond) {
	if f.conds.Cost(when) > maxChanges {
		return
	}
	id := kindName{u.Kind, u.Name}
	made, usual := f.made(u.From.Chart(), id), f.conds.Solve(u.Reached)
	// Whoever switches off what makes an object by default makes it themselves.
	if u.When = f.unless(f.conds.And(when, made.Not()), f.unseen(id)); u.When == cond.False || f.conds.Holds(made, usual) {
		return
	}
	failing := f.conds.Solve(u.When)
	untested := u.Need == refs.Start && f.conds.Implies(u.From.When, u.At.When) && f.conds.Cost(u.From.When) == f.conds.Cost(u.Reached)
	u.Blatant = u.Blatant || untested || slices.ContainsFunc(f.mentioned[id], func(other Object) bool {
		return f.conds.Holds(other.Name.When, usual) && f.conds.Holds(f.conds.And(f.Installed(other.Resource), other.Name.When.Not()), failing)
	})
	u.Name, u.Part, u.Meant = f.Show(u.Name), f.Show(u.Part), f.Show(u.Meant)
	f.found = append(f.found, u)
}

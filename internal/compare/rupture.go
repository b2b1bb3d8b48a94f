package compare

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/summary"
)

// rupture is an object of the old release that the upgrade cannot carry over.
type rupture struct {
	// next is the object of the same ID. If there is none, it is the likely successor, or nil.
	old, next *summary.Object
	// refusal is the API server's answer. It is nil when the object is gone.
	refusal *apiserver.Refusal
}

// ruptureKey is the same for one change under any values.
type ruptureKey struct{ template, kind, field string }

func (r rupture) key() ruptureKey {
	key := ruptureKey{template: r.old.Template, kind: r.old.Kind}
	if r.refusal != nil {
		key.field = r.refusal.Path[:min(len(r.refusal.Path), 2)].String()
	}
	return key
}

func (r rupture) isAmong(ruptures []rupture) bool {
	return slices.ContainsFunc(ruptures, func(other rupture) bool { return other.key() == r.key() })
}

// ruptures compares the objects of two releases.
func (c *comparison) ruptures(old, next *summary.Inventory) []rupture {
	var found []rupture
	for _, was := range old.Objects {
		switch is := next.Find(was.ID); {
		case was.IsHook():
		case is != nil:
			found = append(found, c.refusedChanges(was, is)...)
		case holdsData(was) && !next.MayHide(was.Kind) && !c.mayStay(was):
			found = append(found, rupture{old: was, next: c.replacementOf(was, old, next)})
		}
	}
	return found
}

func (c *comparison) refusedChanges(was, is *summary.Object) (found []rupture) {
	if is.IsHook() || isShortLived(was) || reflect.DeepEqual(was.Body, is.Body) {
		return nil
	}
	for _, refusal := range c.update(was, is) {
		if refusal.Cause == apiserver.Immutable && was.IsSure(refusal.Path) && is.IsSure(refusal.Path) {
			found = append(found, rupture{was, is, &refusal})
		}
	}
	return found
}

// update returns the server's answer. Most scenarios differ in few objects, so it is remembered.
func (c *comparison) update(was, is *summary.Object) []apiserver.Refusal {
	key := encode([]any{was.Body, is.Body})
	refusals, done := c.updates[key]
	if !done {
		refusals = c.server.Update(was.Body, is.Body)
		c.updates[key] = refusals
	}
	return refusals
}

// isShortLived reports whether an object is a Job that the cluster deletes when it is done.
func isShortLived(o *summary.Object) bool {
	_, expires := apiserver.At(o.Body, apiserver.PathOf("spec", "ttlSecondsAfterFinished"))
	return expires
}

func (c *comparison) rupturesUnder(s scenario, kinds []string) []rupture {
	return c.rupturesBetween(s, s, kinds, false)
}

// rupturesBetween works out both versions as upgrades, so that what a chart does on every upgrade is no change.
func (c *comparison) rupturesBetween(old, next scenario, kinds []string, trace bool) []rupture {
	inventory := func(of side, s scenario) *summary.Inventory {
		documents := slices.DeleteFunc(slices.Clone(of.unlike), func(d *summary.Document) bool { return !d.MayBe(kinds) })
		inv := of.Inventory(documents, c.input(s, true), trace)
		for _, unread := range inv.Unread {
			if unread.Unknown && of.Summary == c.next.Summary && !slices.Contains(c.unread, unread.Template) {
				c.unread = append(c.unread, unread.Template)
			}
		}
		return inv
	}
	before := inventory(c.old, old)
	if len(before.Objects) == 0 {
		return nil
	}
	// A template's other documents come with it, and their counterparts may be in templates that do not.
	return slices.DeleteFunc(c.ruptures(before, inventory(c.next, next)), func(r rupture) bool {
		return kinds != nil && !slices.Contains(kinds, r.old.Kind) ||
			r.refusal == nil && c.next.Inventory(c.next.documents, c.input(next, true), false).Find(r.old.ID) != nil
	})
}

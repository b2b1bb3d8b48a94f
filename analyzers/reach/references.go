package reach

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// WithUsersHelp widens the condition that a chart renders an object to where it is the user's part to see to it: a switch
// such as create leaves it to them, it waits for a value that they have to fill in, or for the switch of a section
// within which they turn on what needs it. An object of the first install, or one that lookup finds, is in the cluster already.
func (f *Facts) WithUsersHelp(rendered, needed cond.Cond) cond.Cond {
	changed := f.Conds.Changed(f.Conds.Solve(needed))
	isAbove := func(n *values.Node) bool {
		return n.Key == "enabled" && !values.Truth(n.Default) && slices.ContainsFunc(changed, func(atom cond.Atom) bool {
			inner := f.TopicOf(atom).Node
			return inner != nil && inner.Parent != n.Parent && inner.IsWithin(n.Parent)
		})
	}
	return f.Conds.Relax(rendered, func(atom cond.Atom) (off, on bool) {
		about := f.TopicOf(atom)
		switch n := about.Node; {
		case n == nil:
			either := about.Upgrade || about.Value != nil || about.Widened
			return either, either
		case n.Kinds == values.Bool || values.KindOf(n.Default) == values.Bool:
			either := LeavesToUser(n)
			return either, either || isAbove(n)
		case values.Truth(n.Default):
			// An option may go with another mode than the default one.
			either := len(changed) > 0 && !slices.ContainsFunc(changed, func(atom cond.Atom) bool { return f.TopicOf(atom).Node == n })
			return either, either
		default:
			return false, !naming.Says(n.Key, naming.Existing)
		}
	})
}

// LeavesToUser reports whether a switch decides who makes an object, and not whether it is needed.
func LeavesToUser(n *values.Node) bool {
	return naming.Says(n.Key, naming.Creation) || n.Key == "enabled" && (naming.Says(n.Parent.Key, naming.Creation, naming.Account) ||
		naming.Says(n.Description(), naming.OwnMaking) || naming.Says(n.Parent.Description(), naming.OwnMaking))
}

// The reasons not to report what is wrong between two objects.
const (
	Remote         Doubt = "it takes more changes of values than to print the reference, and those are the user's to keep in step"
	UsersEntry     Doubt = "it needs the user to change an entry of a map or a list, and what refers to that is theirs to keep in step"
	UsersList      Doubt = "the user's own list takes the place of the chart's"
	UsersSecret    Doubt = "it needs the user to empty a secret, and to name no other"
	InnerGlobal    Doubt = "it needs a global to be set for one dependency alone"
	OldCluster     Doubt = "it is on a branch for clusters older than Kubernetes 1.22"
	OfDependency   Doubt = "the name speaks of a dependency whose objects are not known"
	SharedOverride Doubt = "the name is an override that the chart does not offer, and so the user's own way to one name"
	RivalDefine    Doubt = "the name comes from a define that replaces the chart's own, which is the fault"
	Iterations     Doubt = "two iterations of a loop may take different branches"
)

// DoubtOfReference returns the reason, if any, not to report a reference that fails under when and is printed under reached.
// It counts where it fails whenever it is printed, or after one change in all. A blatant one also counts after one more change among two.
func (f *Facts) DoubtOfReference(when, reached cond.Cond, blatant bool) Doubt {
	cost, least := f.Conds.Cost(when), f.Conds.Cost(reached)
	if cost != least && (cost != least+cond.Change || least > cond.Change || !blatant && least > cond.Free) {
		return Remote
	}
	if cost != least {
		usual := f.Conds.Changed(f.Conds.Solve(reached))
		for _, atom := range f.Conds.Changed(f.Conds.Solve(when)) {
			switch n := f.TopicOf(atom).Node; {
			case n == nil || slices.Contains(usual, atom):
			case isInEntry(n):
				return UsersEntry
			case slices.Index(n.Path(), "global") > 0:
				return InnerGlobal
			}
		}
	}
	return ""
}

// DoubtOfSecret returns the reason, if any, not to warn that a Secret or a key of one is missing under a condition.
func (f *Facts) DoubtOfSecret(when cond.Cond) Doubt {
	setting := f.Conds.Solve(when)
	for _, atom := range f.Conds.Changed(setting) {
		if n := f.TopicOf(atom).Node; n != nil && values.KindOf(n.Default) == values.String && n.Default != "" && !f.Conds.Holds(f.PathTruth(n), setting) {
			return UsersSecret
		}
	}
	return ""
}

// DoubtOfReplacement returns the reason, if any, not to report an item that a list lacks. declared is the condition that the
// chart prints it, and open that the user adds items. Where the two never meet, the user who switches to their own brings it.
func (f *Facts) DoubtOfReplacement(declared, open cond.Cond) Doubt {
	if f.Conds.Possible(declared) && f.Conds.Possible(open) && f.Conds.And(declared, open) == cond.False {
		return UsersList
	}
	return ""
}

// DoubtOfOldCluster returns the reason, if any, not to warn of a fault on a branch for the beta APIs that Kubernetes 1.22 removed.
func (f *Facts) DoubtOfOldCluster(when cond.Cond) Doubt {
	if f.DependsOnCluster(when) && f.OnlyBefore(22, when) {
		return OldCluster
	}
	return ""
}

// isInEntry reports whether a path is within an entry of a map or a list that a loop goes through.
func isInEntry(n *values.Node) bool {
	for ; n.Parent != nil; n = n.Parent {
		if n.InItem || n.Parent.Parent != nil && n.Parent.FindItem() != nil {
			return true
		}
	}
	return false
}

// DoubtOfUnparsed returns the reason, if any, not to say that a release lacks an object: a template that does not parse may print it.
func DoubtOfUnparsed(c *chart.Chart) Doubt {
	if slices.ContainsFunc(c.LintedTemplates(), func(t *chart.Template) bool { return !t.IsNotes() && t.Tree().Root == nil }) {
		return Unparsed
	}
	return ""
}

// DoubtOfDependency returns the reason, if any, not to say that nothing has a name or a label
// which a chart uses: it speaks of a dependency that is packaged, or not in charts/.
func DoubtOfDependency(from *chart.Chart, name string) Doubt {
	rest := strings.Replace(name, from.Name, "", 1)
	if slices.ContainsFunc(unseenBy(from), func(dep string) bool {
		return strings.Contains(rest, dep) || len(dep) > len(from.Name) && strings.Contains(name, dep) || strings.HasPrefix(dep, name+"-")
	}) {
		return OfDependency
	}
	return ""
}

// DoubtOfSelector is DoubtOfDependency for a label that no pod of a chart has. One that
// names another application may be meant for the pods of any dependency, or of one of theirs.
func DoubtOfSelector(from *chart.Chart, key, text string) Doubt {
	if naming.Says(key, naming.Application) && !strings.Contains(text, from.Name) && unseenBy(from) != nil {
		return OfDependency
	}
	return DoubtOfDependency(from, text)
}

// unseenBy returns the names of the dependencies, of a chart and of those above it, whose objects are not known.
func unseenBy(from *chart.Chart) []string {
	var unseen []string
	for c := from; c != nil; c = c.Parent {
		for _, dep := range c.Absent {
			unseen = append(unseen, chart.NameOf(dep))
		}
		for _, sub := range c.Subcharts {
			if sub.Vendored && !sub.IsLibrary() {
				unseen = append(unseen, sub.Name)
			}
		}
	}
	return unseen
}

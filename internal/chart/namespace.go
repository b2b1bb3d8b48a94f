package chart

import (
	"cmp"
	"slices"
	"strings"
	"text/template/parse"
)

// Namespace holds the template names of a release, which all its charts share.
type Namespace struct {
	byName     map[string]*Define
	defines    []*Define
	overridden []*Define
	// prefixes holds the first dotted part of every define's name.
	prefixes map[string]bool
	// absent holds the names and aliases of the dependencies that are not in charts/.
	absent map[string]bool
	// unknown is set when a file that could not be read may define anything.
	unknown bool
}

// Namespace returns the names of the release that the chart is part of.
func (c *Chart) Namespace() *Namespace { return c.namespace() }

// HelmOrder compares the full names of two templates by the order in which Helm parses
// and runs them: the deepest paths first, in reverse order of name.
func HelmOrder(a, b string) int {
	return cmp.Or(cmp.Compare(strings.Count(b, "/"), strings.Count(a, "/")), cmp.Compare(b, a))
}

func newNamespace(root *Chart) *Namespace {
	n := &Namespace{byName: map[string]*Define{}, prefixes: map[string]bool{}, absent: map[string]bool{}}
	var templates []*Template
	for _, c := range root.All() {
		templates = append(templates, c.Templates...)
		n.unknown = n.unknown || c.Unreadable
		for _, dep := range c.Absent {
			n.absent[dep.Name] = true
			n.absent[cmp.Or(dep.Alias, dep.Name)] = true
		}
	}
	// A later define replaces an earlier one.
	slices.SortFunc(templates, func(a, b *Template) int { return HelmOrder(a.Name, b.Name) })
	var all []*Define
	for _, t := range templates {
		n.unknown = n.unknown || t.Tree.Root == nil
		n.add(&Define{Name: t.Name, Template: t, Body: t.Tree.Root})
		for _, d := range t.Tree.Defines {
			define := &Define{Name: d.Name, Template: t, Header: d.Header, Body: d.Body}
			n.add(define)
			n.prefixes[prefixOf(d.Name)] = true
			all = append(all, define)
		}
	}
	slices.SortStableFunc(all, func(a, b *Define) int { return cmp.Compare(a.Name, b.Name) })
	for _, d := range all {
		if n.byName[d.Name] == d {
			n.defines = append(n.defines, d)
		} else {
			n.overridden = append(n.overridden, d)
		}
	}
	return n
}

func (n *Namespace) add(d *Define) {
	if n.byName[d.Name] == nil || !d.IsEmpty() {
		n.byName[d.Name] = d
	}
}

// IsEmpty reports whether the body has only white space and comments. Such a define replaces no other.
func (d *Define) IsEmpty() bool { return d.Body != nil && parse.IsEmptyTree(d.Body) }

// Lookup returns what include finds under a name: the define that wins, or a whole file. It is nil when there is none.
func (n *Namespace) Lookup(name string) *Define { return n.byName[name] }

// All returns the defines that win, sorted by name. The caller must not change the slice.
func (n *Namespace) All() []*Define { return n.defines }

// Overridden returns the defines that lose to another of their name, sorted by name.
// The caller must not change the slice.
func (n *Namespace) Overridden() []*Define { return n.overridden }

// Names returns the names of All.
func (n *Namespace) Names() []string {
	names := make([]string, len(n.defines))
	for i, d := range n.defines {
		names[i] = d.Name
	}
	return names
}

// Open reports whether something that could not be read may define the name:
// a file that does not parse, or a dependency that is not in charts/.
func (n *Namespace) Open(name string) bool {
	prefix := prefixOf(name)
	return n.unknown || len(n.absent) > 0 && (n.absent[prefix] || !n.prefixes[prefix])
}

func prefixOf(name string) string {
	prefix, _, _ := strings.Cut(name, ".")
	return prefix
}

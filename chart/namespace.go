package chart

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"
)

// Namespace holds the template names of a release, which all its charts share.
type Namespace struct {
	byName     map[string]func() *Define
	defines    []*Define
	overridden []*Define
	// prefixes holds the first dotted part of every define's name.
	prefixes map[string]bool
	// absent holds the names and aliases of the dependencies that are not in charts/, and present those of the other charts.
	absent, present map[string]bool
	// unreadable is set when a chart's dependencies are not known, and so may define anything.
	unreadable bool
	// unparsed returns the templates that do not parse.
	unparsed func() []*Template
}

// Namespace returns the names of the release that the chart is part of.
func (c *Chart) Namespace() *Namespace { return c.namespace() }

// HelmOrder compares the full names of two templates by the order in which Helm parses
// and runs them: the deepest paths first, in reverse order of name.
func HelmOrder(a, b string) int {
	return cmp.Or(cmp.Compare(strings.Count(b, "/"), strings.Count(a, "/")), cmp.Compare(b, a))
}

// TemplatesInOrder returns the templates of the chart and of every chart below it, in HelmOrder.
func (c *Chart) TemplatesInOrder() []*Template {
	var templates []*Template
	for _, each := range c.All() {
		templates = append(templates, each.Templates...)
	}
	slices.SortFunc(templates, func(a, b *Template) int { return HelmOrder(a.Name, b.Name) })
	return templates
}

// newNamespace parses only the files that may hold a define, so that the others can be parsed meanwhile.
func newNamespace(root *Chart) *Namespace {
	n := &Namespace{byName: map[string]func() *Define{}, prefixes: map[string]bool{}, absent: map[string]bool{}, present: map[string]bool{}}
	for _, c := range root.All() {
		n.present[c.Meta.Name], n.unreadable = true, n.unreadable || c.Unreadable
		for _, dep := range c.Absent {
			n.absent[dep.Name] = true
			n.absent[NameOf(dep)] = true
		}
	}
	templates := root.TemplatesInOrder()
	n.unparsed = sync.OnceValue(func() []*Template {
		return slices.DeleteFunc(slices.Clone(templates), func(t *Template) bool { return t.Tree().Root != nil })
	})
	var all []*Define
	for _, t := range templates {
		n.add(t.Name, sync.OnceValue(func() *Define { return &Define{Name: t.Name, Template: t, Body: t.Tree().Root} }))
		if !strings.Contains(t.File.Text, "define") && !strings.Contains(t.File.Text, "block") {
			continue
		}
		for _, d := range t.Tree().Defines {
			define := &Define{Name: d.Name, Template: t, Header: d.Header, Body: d.Body}
			n.add(d.Name, func() *Define { return define })
			n.prefixes[prefixOf(d.Name)] = true
			all = append(all, define)
		}
	}
	slices.SortStableFunc(all, func(a, b *Define) int { return cmp.Compare(a.Name, b.Name) })
	for _, d := range all {
		if n.Lookup(d.Name) == d {
			n.defines = append(n.defines, d)
		} else {
			n.overridden = append(n.overridden, d)
		}
	}
	return n
}

// add lets a later define replace an earlier one.
func (n *Namespace) add(name string, define func() *Define) {
	if n.byName[name] == nil || !define().IsEmpty() {
		n.byName[name] = define
	}
}

// IsEmpty reports whether the body has only white space and comments. Such a define replaces no other.
func (d *Define) IsEmpty() bool { return d.Body != nil && parse.IsEmptyTree(d.Body) }

// Lookup returns what include finds under a name: the define that wins, or a whole file. It is nil when there is none.
func (n *Namespace) Lookup(name string) *Define {
	if define := n.byName[name]; define != nil {
		return define()
	}
	return nil
}

// All returns the defines that win, sorted by name. The caller must not change the slice.
func (n *Namespace) All() []*Define { return n.defines }

// Overridden returns the defines that lose to another of their name, sorted by name.
// The caller must not change the slice.
func (n *Namespace) Overridden() []*Define { return n.overridden }

// Owners returns the charts that have a define of the same name. Helm loses the name when they are all switched off.
func (n *Namespace) Owners(define *Define) []*Chart {
	owners := []*Chart{define.Template.Chart}
	first, _ := slices.BinarySearchFunc(n.overridden, define.Name, func(d *Define, name string) int { return cmp.Compare(d.Name, name) })
	for _, other := range n.overridden[first:] {
		if other.Name != define.Name {
			break
		}
		owners = append(owners, other.Template.Chart)
	}
	return owners
}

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
	return len(n.absent) > 0 && (n.absent[prefix] || !n.prefixes[prefix] && !n.present[prefix]) || n.unreadable ||
		slices.ContainsFunc(n.unparsed(), func(t *Template) bool { return t.mayDefine(name) })
}

// mayDefine reports whether a template that does not parse spells a name, or is no text that could be searched for it.
func (t *Template) mayDefine(name string) bool {
	return strings.Contains(t.File.Text, name) || strings.Contains(t.File.Text, "\x00")
}

func prefixOf(name string) string {
	prefix, _, _ := strings.Cut(name, ".")
	return prefix
}

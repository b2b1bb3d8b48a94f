package flow

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// Reach says how much of a value the templates may read.
type Reach uint8

// The reaches.
const (
	// Unread means that no template names the path.
	Unread Reach = iota
	// Touched means that a template names it, to test it or to go further down.
	Touched
	// Whole means that all below it may be read.
	Whole
)

// usage is what the templates may read and call. It errs towards more: code
// that the walk never enters counts for every name that it holds.
type usage struct {
	// Incomplete is set when something may read any value and call any define.
	Incomplete bool

	reach map[*values.Node]Reach
	made  map[*values.Node]bool
	// changedPaths are the paths that set, unset or merge change.
	changedPaths []*Value
	called       map[string]bool
	// loose are the keys that unwalked code reads from something unknown.
	loose map[string]bool

	walked    map[*parse.ListNode]bool
	noted     map[parse.Node]bool
	mentioned map[string]bool
	skipped   []skipped
	// filesRun is set when tpl may run a file whose name is not known.
	filesRun bool
}

type skipped struct {
	chart *chart.Chart
	node  parse.Node
	paths []*Value
}

func newUsage() usage {
	return usage{
		reach: map[*values.Node]Reach{}, called: map[string]bool{}, loose: map[string]bool{},
		made: map[*values.Node]bool{}, walked: map[*parse.ListNode]bool{}, noted: map[parse.Node]bool{}, mentioned: map[string]bool{},
	}
}

// Reach returns how much of a path is read by its own name. A Whole above it, or
// on the Item of a map or list above it, covers it too.
func (u *usage) Reach(n *values.Node) Reach {
	if u.loose[n.Key] {
		return Whole
	}
	return u.reach[n]
}

// Called reports whether some template may call the define.
func (u *usage) Called(name string) bool { return u.called[name] }

func (u *usage) touch(n *values.Node) {
	for ; n != nil && u.reach[n] == Unread; n = n.Parent {
		u.reach[n] = Touched
	}
}

// touchAll touches the paths that a value may be.
func (e *interp) touchAll(v *Value) {
	switch {
	case v.Form == Ref:
		e.touch(v.Node)
	case v.size > maxWalk:
		e.consume(v)
	case v.Form == Choice:
		e.touchAll(v.Args[0])
		e.touchAll(v.Args[1])
	case v.Form == Dict && v.Name == "":
		for _, entry := range v.Entries {
			if entry.Spread {
				e.touchAll(entry.Value)
			}
		}
	}
}

// consume records that all of a value is read.
func (e *interp) consume(v *Value) {
	if v = v.current(); v.consumed || !v.Has(Variable) {
		return
	}
	v.consumed = true
	if v.Form == Ref {
		e.touch(v.Node)
		e.reach[v.Node] = Whole
	}
	for _, arg := range v.Args {
		e.consume(arg)
	}
	for _, entry := range v.Entries {
		if entry.except != nil && entry.Value.Form == Ref && entry.Value.Node.Default != nil {
			e.consumeExcept(entry.Value.Node, entry.except)
		} else {
			e.consume(entry.Value)
		}
	}
}

// consumeUnlessRoot consumes the argument of a call that is not followed, and the root in it only if told to.
func (e *interp) consumeUnlessRoot(arg *Value, rootToo bool) {
	switch arg = arg.current(); {
	case rootToo, arg.Form != Dict:
		e.consume(arg)
	case !arg.IsRoot():
		for _, entry := range arg.Entries {
			if !entry.Value.IsRoot() {
				e.consume(entry.Value)
			}
		}
	}
}

func (e *interp) consumeExcept(n *values.Node, except []string) {
	e.touch(n)
	for _, child := range n.Children() {
		if !slices.Contains(except, child.Key) {
			e.consume(e.Ref(child))
		}
	}
}

package layout

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Cause says what went wrong in the output.
type Cause uint8

// The causes.
const (
	// Misaligned is a line in a column where no mapping or sequence is open.
	Misaligned Cause = iota
	// UnderScalar is a line indented below an entry that already has its value.
	UnderScalar
	// ItemInMapping and KeyInSequence are an entry in the column of the other kind.
	ItemInMapping
	KeyInSequence
	// StrayScalar is text with no key or dash among the entries of a collection.
	StrayScalar
	// EmptyAmongEntries is the {}, [] or null of toYaml beside entries, and EmptyLevel one in the column of its key.
	EmptyAmongEntries
	EmptyLevel
	// Ragged is an action whose later lines do not line up with its first.
	Ragged
	// SameLine is a block that starts on the line of its key.
	SameLine
	// Outside is a block that lands level with or outside the Key that it belongs to.
	Outside
	// AfterSplice is a key that attaches to the last item of a spliced list.
	AfterSplice
	// Folded is a list item that becomes part of the scalar above it.
	Folded
	// Glued is a line that a trim marker joins to the one before it, or robs of its indentation.
	Glued
	// OnMarker is a line that a trim marker joins to the --- before it.
	OnMarker
	// RunTogether is an object that starts with no --- after another.
	RunTogether
	// Malformed is any other text that is not YAML. Detail says why.
	Malformed
)

// Fault is a place where the output goes wrong.
type Fault struct {
	Cause Cause
	When  cond.Cond
	// At is the offending text, and Other the earlier line that it disagrees with.
	At, Other Origin
	// Column is where the line stands, and Want where it would fit, or -1.
	Column, Want int
	// Key is the entry concerned, if one is known.
	Key *Node
	// Value is the spliced value or the hole concerned.
	Value *sym.Value
	// Action is the action at fault, where the cause itself names one.
	Action *Trail
	Cut    *Cut
	Detail string
	// Parses is set when the lines that are out of place fit another open collection: the value of Lands.
	Parses bool
	Lands  *Node
	// File is the key of the YAML or JSON file that the fault is in. It is nil for a fault of the manifest.
	File *Node
	// InBlock is set for a fault in a block scalar.
	InBlock bool
	// InComment is set for text that is joined to a comment, and so is not in the render at all.
	InComment bool
	// TakesEmpty is set when the line that a block is joined to may also get its {} or [], and then still parses.
	TakesEmpty bool
	// Opens is set when the action's first line is also the first of Key's value.
	Opens bool
	// Soft marks a fault that still parses, or that needs text which no known value has.
	Soft bool
	// open holds the innermost entries that are open where the fault is.
	open []*Node
}

// IsWithin reports whether an entry is still open, on some path, where the fault is.
func (f *Fault) IsWithin(entry *Node) bool {
	for _, n := range f.open {
		for ; n != nil; n = n.Parent {
			if n == entry {
				return true
			}
		}
	}
	return false
}

// Joins reports whether a trim marker is the cause. Cut is then set.
func (f *Fault) Joins() bool { return f.Cause == Glued || f.Cause == OnMarker }

// MakesKey reports whether the text that is joined to a line holds the colon of a key.
func (f *Fault) MakesKey() bool { return strings.Contains(f.At.restOfLine()+" ", ": ") }

// Culprit returns the action whose indentation disagrees with another line, or
// nil if both lines are literal text of one body.
func (f *Fault) Culprit() *Trail {
	if f.Action != nil {
		return f.Action
	}
	here, there := f.At.Trail.Beyond(f.Other.Trail).ifBlock(), f.Other.Trail.Beyond(f.At.Trail).ifBlock()
	if there != nil && (here == nil || here.Indent() == nil && there.Indent() != nil) {
		return there
	}
	return here
}

// Interrupted returns the key whose list the offending item is written for, and a key that comes between the two.
func (f *Fault) Interrupted() (list, intruder *Node) {
	if !strings.HasPrefix(f.At.restOfLine(), "-") {
		return nil, nil
	}
	for intruder = f.Key; intruder != nil && intruder.Kind == Key; intruder = intruder.Parent {
		for list := range intruder.Parent.Children() {
			if list == intruder {
				break
			}
			if list.Kind == Key && (list.first == nil && list.next == intruder || list.holds(f.At)) {
				return list, intruder
			}
		}
	}
	return nil, nil
}

// Interrupted returns the key whose list a splice among keys goes on with on other paths, and the keys that come between the two.
func (n *Node) Interrupted() (list *Node, intruders []*Node) {
	for key := n.Parent.first; key != n; key = key.next {
		switch {
		case key.Kind != Key:
		case key.holds(n.At):
			list, intruders = key, nil
		case list != nil:
			intruders = append(intruders, key)
		}
	}
	return list, intruders
}

// lastKey returns the last key of the value of a node, which may be nil, or nil if there is none.
func (n *Node) lastKey() (last *Node) {
	if n == nil {
		return nil
	}
	for child := range n.Children() {
		if child.Kind == Key {
			last = child
		}
	}
	return last
}

// holds reports whether a piece of output is, on some path, an entry of the node's value.
func (n *Node) holds(at Origin) bool {
	for child := range n.Children() {
		if child.At == at {
			return true
		}
	}
	return false
}

// Emptier returns, for EmptyAmongEntries, the action that prints the empty value, or nil if it is literal.
func (f *Fault) Emptier() *Trail {
	if f.Action != nil {
		return f.Action
	}
	return f.Other.Trail.Beyond(f.At.Trail)
}

// NeedsUnknownShape reports whether the fault needs a value to be a map or a list, which no evidence says that it is.
func (f *Fault) NeedsUnknownShape() bool {
	return f.Value != nil && f.Value.Form == sym.Ref && f.Value.Kinds.May(values.Scalar) && f.Value.Kinds.May(values.Collection) &&
		!values.KindOf(f.Value.Node.Default).May(values.Collection)
}

// ifBlock returns the action if it has a say in where lines start, and otherwise nil.
func (t *Trail) ifBlock() *Trail {
	if t == nil || !t.Action.Has(sym.Newline) && t.Indent() == nil {
		return nil
	}
	return t
}

// note records a fault on the paths of a state where also holds.
func (w *walker) note(s *state, also cond.Cond, f Fault) {
	if f.When = w.conds.And(s.when, also); !w.conds.Possible(f.When) || len(w.manifest.Faults) >= maxFaults {
		return
	}
	if f.File = s.fileOf(&f); w.inFiles && f.File == nil {
		return
	}
	for top := s.top; top != nil && f.open == nil; top = top.parent {
		w.eachEntry(top.entry, f.When, func(n *Node, _ cond.Cond) { f.open = append(f.open, n) })
	}
	if f.Cause == Ragged || f.Cause == Outside {
		f.Lands, f.Parses = s.top.collectionAt(f.Column, f.Value)
	}
	f.InBlock = s.block
	w.manifest.Faults = append(w.manifest.Faults, f)
}

// fail records a fault after which the context is lost, until a line comes back
// to a collection in a column of at most resume.
func (w *walker) fail(s *state, resume int, f Fault) {
	w.note(s, cond.True, f)
	w.lose(s, resume)
	if action := f.Culprit(); w.trail.Within(action) {
		s.muted = action
	}
}

func (w *walker) lose(s *state, resume int) {
	w.manifest.Unknown = w.conds.Or(w.manifest.Unknown, s.when)
	*s = state{when: s.when, top: s.top, shape: shape{mode: skipping, lost: true, resume: max(resume, 0)}}
}

func (w *walker) malformed(s *state, at Origin, detail string) {
	w.fail(s, s.top.columnOrZero(), Fault{Cause: Malformed, At: at, Other: at, Want: -1, Detail: detail})
}

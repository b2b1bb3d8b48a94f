package layout

import (
	"cmp"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
)

const (
	// maxStates bounds the contexts of different shapes that are followed at once.
	maxStates = 32
	// maxEntries bounds the nodes that one line may belong to.
	maxEntries = 12
)

// mode is where in a line the output stands.
type mode uint8

const (
	starting    mode = iota // before the first token of a line, or after a dash
	inHead                  // in a plain token that may yet turn out to be a key
	beforeValue             // after "key:"
	inPlain                 // in a plain value
	inQuotes
	afterQuotes
	inFlow
	afterValue // after a flow collection or an encoded scalar
	inHeader   // after the | or > of a block scalar
	inProperty // in an anchor or a tag
	inComment
	afterMarker // after ---
	inBlockLine // past the indentation of a line of a block scalar
	afterSplice // at the end of the last line that toYaml printed
	skipping    // the rest of the line does not count
)

// shape is the part of a state that must be equal for two states to join.
type shape struct {
	mode   mode
	column int
	// last is the last byte read, where it matters: a colon, a space, a dash, a quote or a backslash.
	last  byte
	quote byte
	// style is that of a scalar that toYaml printed.
	style Style
	// head is set while the token is the first of its line, and dashed once the line has a dash.
	head, dashed bool
	// start is the column of the token, and depth counts the open brackets.
	start, depth int
	// tab is set when the line's indentation has a tab, and folds once a quoted token spans lines.
	tab, folds bool
	// block is set inside a block scalar, whose text starts in the column margin, or -1 until that is seen.
	block  bool
	margin int
	// tagged is set once the token has a tag, which decides its type.
	tagged bool
	// commented is set when a comment comes before the first content of a document.
	commented bool
	// trimmed is the indentation of a document's first line, which Helm takes off.
	trimmed int
	// eating is set while trim drops white space.
	eating bool
	// lost is set after a fault or unknown text. See walker.fail.
	lost   bool
	resume int
	muted  *Trail
	// ragged is an action whose first line stands in raggedColumn thanks to text that it did not print.
	ragged       *Trail
	raggedColumn int
}

// state is one context that the output may be in, on the paths where when holds.
type state struct {
	shape
	when cond.Cond
	top  *frame
	// token is the text of the key or scalar being read, which starts at from.
	token *Text
	from  Origin
	// lineTrail is the trail that printed the line's indentation so far, and previous the one that printed text last.
	lineTrail, previous *Trail
}

// form is the kind of an open collection.
type form uint8

const (
	either form = iota
	mapping
	sequence
	document
)

// status says what may still follow the last entry of a collection.
type status uint8

const (
	pending   status = iota // it has no value yet
	vague                   // its value may print as nothing
	continued               // its plain scalar may go on in deeper lines
	closed
	emptied // its value is {} or [], or the null of toYaml on a line of its own
	spliced // it is the last of the entries that toYaml printed
	loose   // anything may be open below it
)

// frame is an open collection. Frames never change, and states share them.
type frame struct {
	parent *frame
	column int
	form   form
	status status
	// file is set when the value of the last entry is a file, which is being read as YAML.
	file bool
	// entry is the collection's last entry, which a deeper line belongs to.
	entry entries
	// at is the line that made the last entry, or that gave it its value.
	at Origin
}

func (f *frame) columnOrZero() int {
	if f == nil {
		return 0
	}
	return max(f.column, 0)
}

// entries is a node, or a choice between the nodes that joined states had in its place. It may be neither.
type entries struct {
	node *Node
	fork *fork
}

type fork struct {
	when    cond.Cond
	yes, no entries
	count   int
}

func (e entries) count() int {
	if e.fork != nil {
		return e.fork.count
	}
	return 1
}

// any returns one of the nodes, or nil.
func (e entries) any() *Node {
	for e.fork != nil {
		e = e.fork.yes
	}
	return e.node
}

func chooseEntries(when cond.Cond, yes, no entries) entries {
	switch count := yes.count() + no.count(); {
	case yes == no:
		return yes
	case count > 4*maxEntries:
		return entries{}
	default:
		return entries{fork: &fork{when, yes, no, count}}
	}
}

func sameShape(a, b *frame) bool {
	for ; a != b; a, b = a.parent, b.parent {
		if a == nil || b == nil || a.column != b.column || a.form != b.form || a.status != b.status || a.file != b.file {
			return false
		}
	}
	return true
}

// joinFrames returns the stack that is a under when and b elsewhere. They have the same shape.
func (w *walker) joinFrames(when cond.Cond, a, b *frame) *frame {
	if a == b {
		return a
	}
	parent, entry := w.joinFrames(when, a.parent, b.parent), chooseEntries(when, a.entry, b.entry)
	if parent == a.parent && entry == a.entry {
		return a
	}
	joined := w.copyFrame(a)
	joined.parent, joined.entry = parent, entry
	return joined
}

func (w *walker) copyFrame(f *frame) *frame {
	copied := w.frames.next()
	*copied = *f
	return copied
}

// join merges the states of one shape.
func (w *walker) join(states []state) []state {
	if len(states) < 2 {
		return states
	}
	joined := states[:1]
	for _, s := range states[1:] {
		i := 0
		for i < len(joined) && (joined[i].shape != s.shape || !sameShape(joined[i].top, s.top)) {
			i++
		}
		if i == len(joined) {
			joined = append(joined, s)
			continue
		}
		into := &joined[i]
		into.top = w.joinFrames(into.when, into.top, s.top)
		into.token = w.chooseText(into.when, into.token, s.token)
		into.when = w.conds.Or(into.when, s.when)
	}
	if len(joined) > maxStates {
		return w.widen(joined)
	}
	return joined
}

// widen gives up on the states that are furthest from the defaults, until the next document.
func (w *walker) widen(states []state) []state {
	slices.SortStableFunc(states, func(a, b state) int { return cmp.Compare(w.conds.Cost(a.when), w.conds.Cost(b.when)) })
	rest := &states[maxStates/2]
	for _, s := range states[maxStates/2+1:] {
		rest.when = w.conds.Or(rest.when, s.when)
	}
	rest.top = nil
	w.lose(rest, 0)
	return states[:maxStates/2+1]
}

// restrict returns copies of the states on the paths where c holds.
func (w *walker) restrict(into, states []state, c cond.Cond) []state {
	for _, s := range states {
		if s.when = w.conds.And(s.when, c); w.conds.Possible(s.when) {
			into = append(into, s)
		}
	}
	return into
}

// slab hands out values from arrays, since a chart needs a great many.
type slab[T any] struct{ free []T }

func (s *slab[T]) next() *T {
	if len(s.free) == 0 {
		s.free = make([]T, 128)
	}
	next := &s.free[0]
	s.free = s.free[1:]
	return next
}

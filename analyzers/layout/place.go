package layout

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// add puts a node below each of the parents, and returns the nodes made.
func (w *walker) add(s *state, parents entries, n Node) entries {
	if parents.node != nil {
		return entries{node: w.addUnder(s.when, parents.node, &n)}
	}
	// Joins leave one parent in several places of the choice.
	type parent struct {
		node *Node
		when cond.Cond
	}
	var few [maxEntries]parent
	distinct, known := few[:0], cond.False
	w.eachEntry(parents, s.when, func(node *Node, when cond.Cond) {
		if i := slices.IndexFunc(distinct, func(p parent) bool { return p.node == node }); i >= 0 {
			distinct[i].when = w.conds.Or(distinct[i].when, when)
		} else if len(distinct) < maxEntries {
			distinct = append(distinct, parent{node, when})
		}
	})
	for _, p := range distinct {
		known = w.conds.Or(known, p.when)
	}
	var made entries
	unknown := w.conds.And(s.when, known.Not())
	if w.conds.Possible(unknown) {
		w.manifest.Unknown = w.conds.Or(w.manifest.Unknown, unknown)
	}
	for i, p := range distinct {
		child := entries{node: w.addUnder(p.when, p.node, &n)}
		if i > 0 || w.conds.Possible(unknown) {
			child = chooseEntries(p.when, child, made)
		}
		made = child
	}
	return made
}

func (w *walker) addUnder(when cond.Cond, parent, n *Node) *Node {
	if last := parent.last; last != nil && last.step == w.step && last.Kind == n.Kind && last.Style == n.Style &&
		last.Key == n.Key && last.Value == n.Value && last.At == n.At && sameText(last.Text, n.Text) {
		last.When = w.conds.Or(last.When, when)
		return last
	}
	made := w.attach(parent, n)
	made.When, made.step = when, w.step
	return made
}

func (w *walker) attach(parent, n *Node) *Node {
	made := w.nodes.next()
	*made = *n
	made.Parent, made.Again = parent, w.again > 0
	if parent.last == nil {
		parent.first = made
	} else {
		parent.last.next = made
	}
	if parent.last = made; !w.inFiles && made.FileName() != "" {
		w.files = append(w.files, made)
	}
	return made
}

func (w *walker) setStatus(s *state, status status, at Origin) {
	s.top = w.copyFrame(s.top)
	s.top.status, s.top.at = status, at
}

// recover finds the context again at a line in the given column, if it can.
func (w *walker) recover(s *state, column int, want form) bool {
	top := s.top
	for top != nil && top.column > column {
		top = top.parent
	}
	if column > s.resume || top == nil || top.column != column || want == sequence && top.form == mapping {
		s.mode = skipping
		return false
	}
	s.top, s.lost, s.resume = top, false, 0
	w.setStatus(s, loose, top.at)
	return true
}

// open returns the collection that an entry of a form, starting at the token, belongs to. It
// is a new frame, not yet the state's. Where the entry fits nowhere it records a fault and returns nil.
func (w *walker) open(s *state, want form, v *sym.Value) *frame {
	column, at := s.start, s.from
	if s.lost && !w.recover(s, column, want) || w.isRagged(s, column) {
		return nil
	}
	if s.top == nil {
		w.startDocument(s, at)
	} else if w.landsOutside(s, want, v) {
		return nil
	}
	top, inner := s.top, (*frame)(nil)
	for top.column > column {
		top, inner = top.parent, top
	}
	if top.column == column && top.form == sequence && want == mapping && top.parent.column == column {
		top = top.parent
	}
	f := Fault{At: at, Other: top.at, Column: column, Want: top.column, Key: top.entry.any(), Value: v}
	switch {
	case top.column == column && (top.form == want || top.form == either || want == either):
		sibling := w.copyFrame(top)
		sibling.form = max(top.form, want)
		return sibling
	case top.column == column && want == sequence && inner == nil && top.admitsValue():
		return w.push(top, column, want)
	case top.column == column && want == sequence && inner == nil && top.status == emptied:
		f.Cause = EmptyAmongEntries
	case top.column == column && want == sequence:
		if f.Cause = ItemInMapping; inner != nil {
			f.Other, f.Want = inner.at, inner.column
		} else if top.status == spliced {
			f.Key = top.parent.entry.any().lastKey()
		}
	case top.column == column:
		f.Cause, f.Want = KeyInSequence, column+2
	case inner != nil && inner.form == either && inner.status == loose:
		w.lose(s, top.column) // the unknown text may have brought indentation of its own
		return nil
	case inner != nil:
		f.Cause, f.Other, f.Want = Misaligned, inner.at, inner.column
	case top.admitsValue():
		return w.push(top, column, want)
	default:
		w.classifyDeeper(&f, top, want)
	}
	w.failLine(s, top, f)
	return nil
}

func (f *frame) admitsValue() bool {
	return f.status == pending || f.status == vague || f.status == loose
}

// classifyDeeper names the fault of an entry that is indented below one which is complete.
func (w *walker) classifyDeeper(f *Fault, top *frame, want form) {
	switch {
	case top.status == emptied:
		f.Cause = EmptyAmongEntries
	case (top.status == continued || top.status == spliced) && want == sequence && (f.Value == nil || listsScalars(f.Value)),
		// A list that nothing is known of holds what the list that it extends holds.
		top.status == continued && top.form == sequence && want == either && f.Value != nil && f.Value.Kinds.Is(values.List):
		f.Cause, f.Soft = Folded, !strings.Contains(f.At.restOfLine()+" ", ": ")
	case top.status == spliced && top.form != mapping && want == mapping && f.Column == top.column+2:
		f.Cause, f.Soft = AfterSplice, true
	default:
		f.Cause = UnderScalar
	}
}

// failLine records a fault in the indentation of a line. A trim marker that took the indentation away is its cause.
func (w *walker) failLine(s *state, top *frame, f Fault) {
	if top.parent != nil && top.parent.form == document {
		if doc := top.parent.entry.any(); doc != nil && doc.Column > 0 && doc.Column == f.Column && doc.first == doc.last {
			const detail = "Helm trims the first line of a document, and the lines that are indented like it then do not fit"
			w.fail(s, 0, Fault{Cause: Malformed, At: doc.At, Other: f.At, Want: -1, Detail: detail})
			return
		}
	}
	if s.ragged != nil && s.raggedColumn < w.indent && s.lineTrail.Within(s.ragged) {
		// trim took the indentation of the first line, and the text before the action gave less back.
		f.Cause, f.Action, f.Column, f.Want, f.Key = Ragged, s.ragged, w.indent, s.raggedColumn, nil
	} else if f.Cause != EmptyAmongEntries {
		if f.Cut = f.At.LostIndentation(f.Column); f.Cut != nil {
			f.Cause = Glued
		} else if f.Cut = f.Other.LostIndentation(s.top.column); f.Cut != nil && f.Other == s.top.at {
			f.Cause, f.At, f.Other = Glued, f.Other, f.At
		}
	}
	w.fail(s, min(top.column, f.Column-1), f)
}

func (w *walker) push(parent *frame, column int, kind form) *frame {
	f := w.frames.next()
	f.parent, f.column, f.form = parent, column, kind
	return f
}

// enter adds an entry to the collection that open returned, and makes that the innermost.
func (w *walker) enter(s *state, f *frame, n Node, status status) {
	n.Column, n.At = s.start, s.from
	f.entry, f.status, f.at, f.file = w.add(s, f.parent.entry, n), status, s.from, false
	if n.Kind == Splice || n.Kind == Opaque {
		f.entry = entries{}
	}
	s.top = f
	w.markRagged(s)
}

// key reads a finished key.
func (w *walker) key(s *state) {
	n := Node{Kind: Key}
	var constant bool
	if n.Key, constant = s.token.Literal(); !constant {
		n.Key, n.Text = "", s.token
		if forms := s.token.Forms(w.conds, s.when); len(forms) == 1 {
			if text, ok := forms[0].Constant(); ok {
				n.Key, n.Text = text, nil
			}
		}
	}
	if hole := n.Text.Hole(); hole != nil && s.mode == inHead && hole.Form == sym.Ref && !hole.Node.InItem {
		// Under other values the user is meant to supply the key.
		if blank := w.flow.Shows(hole).Not(); w.conds.Cost(w.conds.And(s.when, blank)) == cond.Free {
			w.note(s, blank, Fault{Cause: Malformed, At: s.from, Other: s.from, Want: -1, Detail: hole.String() + " is empty, which leaves this entry with no key"})
		}
	}
	isPlain := constant && s.mode == inHead && !s.tagged
	if n.Key == "apiVersion" || n.Key == "kind" {
		w.separate(s, n.Key)
	} else if isPlain && w.refusesKey(s, n.Key) {
		return
	}
	if f := w.open(s, mapping, nil); f != nil {
		if w.enter(s, f, n, pending); isPlain && n.Key == "<<" {
			w.eachEntry(f.entry, s.when, func(key *Node, _ cond.Cond) { w.merges = append(w.merges, key) })
		}
		s.mode, s.head, s.tagged, s.token, s.last, s.quote, s.start, s.column = beforeValue, false, false, nil, 0, 0, 0, 0
	}
}

// refusesKey reports, as a fault, a plain key that Helm cannot take.
func (w *walker) refusesKey(s *state, key string) bool {
	switch {
	case key == "" && s.isSure():
		w.malformed(s, s.from.slice(0, 1), "no key comes before this colon")
	case (key == "~" || key == "null" || key == "Null" || key == "NULL") && s.isSure():
		w.malformed(s, s.from, "the key "+key+" is read as null, which JSON cannot hold: put it in quotes")
	case strings.HasPrefix(key, "*") && s.isSure():
		return w.danglingAlias(s)
	case s.start == 0 && strings.HasPrefix(key, "---"):
		w.textOnMarker(s, s.from)
	default:
		return false
	}
	return true
}

// isSure reports whether the token is YAML, and cannot be more of some text above it that is not known.
func (s *state) isSure() bool {
	return !s.lost && (!s.head || s.top == nil || s.start <= s.top.column || s.top.status == pending || s.top.status == closed)
}

// item reads the dash of a list item.
func (w *walker) item(s *state) {
	if s.isWrapped() {
		w.add(s, s.top.entry, Node{Kind: Opaque, At: s.from})
		s.mode = skipping
	} else if f := w.open(s, sequence, nil); f != nil {
		w.enter(s, f, Node{Kind: Item}, pending)
		s.mode, s.dashed, s.token, s.last, s.column, s.start = starting, true, nil, 0, s.start+1, 0
	}
}

// wrapWidth is the least length of a line that is taken to be wrapped for its length.
const wrapWidth = 60

// isWrapped reports whether a dash goes on with the long sentence above it, as in the descriptions of a generated definition.
func (s *state) isWrapped() bool {
	top, at := s.top, s.from
	if top == nil || s.lost || s.dashed || top.form != mapping || top.status != continued || s.start <= top.column ||
		at.Literal == nil || at.Literal != top.at.Literal || strings.Contains(at.restOfLine()+" ", ": ") {
		return false
	}
	first := top.at.restOfLine()
	return top.column+len(first) >= wrapWidth && len(strings.Fields(first)) > 2
}

func (w *walker) eachEntry(e entries, when cond.Cond, visit func(*Node, cond.Cond)) {
	switch {
	case !w.conds.Possible(when):
	case e.fork != nil:
		w.eachEntry(e.fork.yes, w.conds.And(when, e.fork.when), visit)
		w.eachEntry(e.fork.no, w.conds.And(when, e.fork.when.Not()), visit)
	case e.node != nil:
		visit(e.node, when)
	}
}

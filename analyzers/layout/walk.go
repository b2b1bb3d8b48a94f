package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

const (
	// maxSteps bounds the pieces of output that one manifest is followed through, in all its contexts.
	maxSteps = 4_000_000
	// A manifest may make freeConditions nodes of conditions, and conditionsPerStep more for each step.
	freeConditions    = 100_000
	conditionsPerStep = 8
	// maxAgain bounds the second iterations within second iterations.
	maxAgain  = 2
	maxFaults = 1000
)

// walker lays out one manifest at a time.
type walker struct {
	flow     *flow.Facts
	conds    *cond.Table
	manifest *Manifest

	// reached is the condition of the choices that the walk is inside, and around that of all but the innermost.
	reached, around cond.Cond
	trail           *Trail
	// indent is the sum of the widths that a line break is followed by here.
	indent int
	// again counts the second iterations that the walk is inside.
	again int
	// anchors holds the YAML anchors that the manifest has printed, and anyAnchor is set once it may have printed others.
	anchors   map[string]bool
	anyAnchor bool
	// merges holds the << keys of the manifest.
	merges []*Node
	// files holds the keys of the manifest's YAML and JSON files, and inFiles is set for the walk that looks inside them.
	files   []*Node
	inFiles bool
	// step numbers the pieces of output. States that read one piece share the nodes that it makes.
	step, steps int
	// conditions is the size of the table when the manifest began, and spent is set when a budget has run out.
	conditions int
	spent      bool

	nodes  slab[Node]
	frames slab[frame]
	texts  slab[Text]
	spare  [][]state
}

func (w *walker) manifestOf(frame *flow.Frame) *Manifest {
	defer flow.NameFileOnPanic(frame.Template)
	w.manifest, w.steps = &Manifest{Frame: frame}, 0
	w.anchors, w.anyAnchor, w.merges, w.files = nil, false, nil, nil
	w.conditions, w.spent, w.reached = w.conds.Len(), false, frame.Enabled
	overflows := w.conds.Overflows()
	states := w.walk([]state{{when: frame.Enabled}}, frame.Output, true)
	if w.conds.Overflows() > overflows {
		w.manifest.Unknown, w.spent = cond.True, true // the paths that were given up may print anything
	}
	w.step++
	for i := range states {
		w.endDocument(&states[i])
	}
	w.checkMerges()
	w.checkFiles(w.manifest)
	return w.manifest
}

// walk takes the states through a piece of output. lineEnds tells that a line break, or the end, surely follows.
func (w *walker) walk(states []state, v *sym.Value, lineEnds bool) []state {
	if w.steps += len(states); len(states) == 0 {
		return states
	} else if w.spent = w.spent || w.steps > maxSteps || w.conds.Len()-w.conditions > freeConditions+conditionsPerStep*w.steps; w.spent {
		w.manifest.Unknown = cond.True
		return states[:0]
	}
	if !v.Has(sym.Newline) && isInert(states, v) {
		return w.leaf(states, v)
	}
	switch v.Form {
	case sym.Text:
		return w.text(states, v.Name, Origin{Trail: w.trail, Literal: v})
	case sym.Const:
		if v.Const == nil {
			return states
		}
		return w.text(states, fmt.Sprint(v.Const), Origin{Trail: w.trail})
	case sym.Seq:
		return w.sequence(states, v.Args, lineEnds)
	case sym.Print:
		return w.action(states, v, lineEnds)
	case sym.Tpl:
		return w.walk(states, v.Args[0], lineEnds)
	case sym.Choice:
		if lineEnds && startOf(v, 0)&other == 0 || startOf(v, 0) == lineBreak {
			states = w.closeLines(states)
		}
		return w.branch(states, v.Cond, lineEnds,
			func(states []state) []state { return w.walk(states, v.Args[0], lineEnds) },
			func(states []state) []state { return w.walk(states, v.Args[1], lineEnds) })
	case sym.Repeat:
		return w.repeat(states, v, lineEnds)
	case sym.Indent:
		return w.indented(states, v, lineEnds)
	case sym.Trim:
		return w.trimmed(states, v.Args[0], lineEnds)
	case sym.YAML:
		return w.toYAML(states, v, v.Args[0], lineEnds)
	}
	return w.leaf(states, v)
}

// isInert reports whether text with no line break leaves every state's context as it is, so that it can stay one hole.
func isInert(states []state, v *sym.Value) bool {
	if v.Form == sym.Text || v.Form == sym.Const || v.Form == sym.Print {
		return false
	}
	for i := range states {
		switch s := &states[i]; s.mode {
		case inBlockLine, afterSplice, skipping:
		case beforeValue, inPlain, inQuotes:
			if v.Has(sym.Markup) || s.eating {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func (w *walker) sequence(states []state, parts []*sym.Value, lineEnds bool) []state {
	var few [32]bool
	ends := few[:]
	if len(parts) > len(few) {
		ends = make([]bool, len(parts))
	}
	for i := len(parts) - 1; i >= 0; i-- {
		ends[i] = lineEnds
		start := startOf(parts[i], 0)
		lineEnds = start&other == 0 && (lineEnds || start&nothing == 0)
	}
	for i, part := range parts {
		states = w.walk(states, part, ends[i])
	}
	return states
}

// start is the set of ways in which a piece of output may begin.
type start uint8

const (
	nothing start = 1 << iota
	lineBreak
	other
)

func startOf(v *sym.Value, depth int) start {
	if text, ok := v.Str(); ok {
		switch text = strings.TrimLeft(text, " "); {
		case text == "":
			return nothing
		case text[0] == '\n':
			return lineBreak
		}
	}
	switch {
	case depth > 24:
	case v.Form == sym.Indent && v.Name == "nindent":
		return lineBreak
	case v.Form == sym.Choice && (v.Has(sym.Newline) || depth > 0 && v.Has(sym.Literal)):
		if yes := startOf(v.Args[0], depth+2); yes&other == 0 {
			return yes | startOf(v.Args[1], depth+1)
		}
	case v.Form == sym.Print || v.Form == sym.Tpl || v.Form == sym.Indent || v.Form == sym.Repeat || v.Form == sym.Seq:
		var ways start
		for _, part := range v.Args {
			way := startOf(part, depth+1)
			if ways |= way &^ nothing; way&nothing == 0 || way&other != 0 {
				return ways
			}
		}
		return ways | nothing
	}
	return other
}

// branch takes the states through one of two ways, by a condition, and joins them again.
func (w *walker) branch(states []state, c cond.Cond, lineEnds bool, yes, no func([]state) []state) []state {
	var spare []state
	if last := len(w.spare) - 1; last >= 0 {
		spare, w.spare = w.spare[last], w.spare[:last]
	}
	taken, left := w.restrict(spare, states, c), w.restrict(states[:0], states, c.Not())
	reached, around := w.reached, w.around
	if w.around = reached; len(taken) > 0 {
		w.reached = w.conds.And(reached, c)
		if taken = yes(taken); lineEnds {
			taken = w.closeLines(taken)
		}
	}
	if len(left) > 0 {
		w.reached = w.conds.And(reached, c.Not())
		if left = no(left); lineEnds {
			left = w.closeLines(left)
		}
	}
	w.reached, w.around = reached, around
	states = w.join(append(left, taken...))
	w.spare = append(w.spare, taken[:0])
	return states
}

func unchanged(states []state) []state { return states }

func (w *walker) repeat(states []state, v *sym.Value, lineEnds bool) []state {
	between := lineEnds && startOf(v.Args[1], 0)&other == 0
	if states = w.walk(states, v.Args[0], between); w.again >= maxAgain {
		return states
	} else if between {
		states = w.closeLines(states)
	}
	return w.branch(states, v.Cond, lineEnds, func(states []state) []state {
		w.again++
		states = w.walk(states, v.Args[1], lineEnds)
		w.again--
		return states
	}, unchanged)
}

func (w *walker) action(states []state, v *sym.Value, lineEnds bool) []state {
	w.trail = w.trail.Enter(v)
	w.trail.Base = w.indent
	states = w.walk(states, v.Args[0], lineEnds)
	for i := range states {
		s := &states[i]
		if s.muted == w.trail {
			s.muted = nil
		}
		if s.ragged == w.trail {
			s.ragged, s.raggedColumn = nil, 0
		}
	}
	w.trail = w.trail.Outer
	return states
}

func (w *walker) indented(states []state, v *sym.Value, lineEnds bool) []state {
	at := Origin{Trail: w.trail}
	if v.Name == "nindent" {
		states = w.text(states, "\n", at)
	}
	width := int(v.Width)
	for i := range states {
		if s := &states[i]; s.mode == starting && !s.eating {
			s.column += width
		} else if width > 0 {
			w.feed(s, " ", at)
		}
	}
	w.indent += width
	states = w.walk(states, v.Args[0], lineEnds)
	w.indent -= width
	return states
}

func (w *walker) trimmed(states []state, v *sym.Value, lineEnds bool) []state {
	outer := slices.ContainsFunc(states, func(s state) bool { return s.eating })
	for i := range states {
		states[i].eating = true
	}
	states = w.walk(states, v, lineEnds)
	for i := range states {
		s := &states[i]
		if !s.eating && s.mode == starting && !s.dashed {
			// The line break at the end is trimmed too, so what follows belongs to a line that is already read.
			s.mode, s.column = skipping, 0
		}
		s.eating = s.eating && outer
	}
	return w.join(states)
}

// text takes the states through constant text, a line at a time.
func (w *walker) text(states []state, text string, at Origin) []state {
	for offset := 0; ; {
		line, _, more := strings.Cut(text[offset:], "\n")
		if line != "" {
			w.step++
			for i := range states {
				w.feed(&states[i], line, at.slice(offset, offset+len(line)))
			}
			states = w.join(states)
		}
		if !more {
			return states
		}
		w.step++
		for i := range states {
			w.newline(&states[i])
		}
		states, offset = w.join(states), offset+len(line)+1
	}
}

// closeLines ends the line of each state ahead of its line break, so that states which differ only in it can join.
func (w *walker) closeLines(states []state) []state {
	w.step++
	for i := range states {
		if s := &states[i]; !s.eating && s.mode != inQuotes && s.mode != inFlow {
			w.endLine(s)
		}
	}
	return w.join(states)
}

// leaf takes the states through a printed value that is not taken apart.
func (w *walker) leaf(states []state, v *sym.Value) []state {
	at := Origin{Trail: w.trail}
	if v.Form == sym.Ref && v.Kinds.May(values.String) && !values.Truth(v.Node.Default) && slices.ContainsFunc(states, awaitsMargin) {
		// An empty string leaves a blank line, which does not set the margin of a block scalar.
		return w.branch(states, w.flow.Shows(v), false, func(states []state) []state { return w.holes(states, v, at) }, unchanged)
	}
	return w.holes(states, v, at)
}

func awaitsMargin(s state) bool {
	return s.mode == starting && s.block && s.margin < 0 && s.column > s.top.column
}

func (w *walker) holes(states []state, v *sym.Value, at Origin) []state {
	w.step++
	for i := range states {
		w.hole(&states[i], v, at)
	}
	return w.join(states)
}

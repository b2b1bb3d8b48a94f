package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// maxForms bounds the alternatives of one scalar that are told apart.
const maxForms = 64

// Text is the content of a key or a scalar, without its quotes: a last piece and what came before it.
type Text struct {
	// Traits are those of all its holes.
	Traits sym.Traits
	// when, if other is set, makes this a choice: before where it holds, and other elsewhere.
	when          cond.Cond
	before, other *Text
	literal       string
	hole          *sym.Value
	at            Origin
}

func (w *walker) extend(before *Text, literal string, hole *sym.Value, at Origin) *Text {
	t := w.texts.next()
	t.before, t.literal, t.hole, t.at = before, literal, hole, at
	if hole != nil {
		t.Traits = hole.Traits
	}
	if before != nil {
		t.Traits |= before.Traits
	}
	return t
}

func (w *walker) chooseText(when cond.Cond, yes, no *Text) *Text {
	if sameText(yes, no) {
		return yes
	}
	if no == nil {
		no = w.texts.next()
	}
	t := w.extend(yes, "", nil, Origin{})
	t.when, t.other, t.Traits = when, no, t.Traits|no.Traits
	return t
}

func sameText(a, b *Text) bool {
	for ; a != b; a, b = a.before, b.before {
		if a == nil || b == nil || a.literal != b.literal || a.hole != b.hole || a.other != nil || b.other != nil {
			return false
		}
	}
	return true
}

// Literal returns the text if it is all one piece that a template spells out.
func (t *Text) Literal() (string, bool) {
	if t == nil {
		return "", true
	}
	return t.literal, t.before == nil && t.other == nil && t.hole == nil
}

// Hole returns the printed value that is all of the text, or nil.
func (t *Text) Hole() *sym.Value {
	if t == nil || t.before != nil {
		return nil
	}
	return t.hole
}

// onlyHoles reports whether, on some path, the text has no literal character but spaces.
func (t *Text) onlyHoles() bool {
	for ; t != nil; t = t.before {
		if t.other != nil {
			return t.other.lastIsHole() || t.before.lastIsHole()
		}
		if strings.TrimSpace(t.literal) != "" {
			return false
		}
	}
	return true
}

func (t *Text) lastIsHole() bool { return t == nil || t.hole != nil || t.other != nil }

// Holes calls visit for each printed value of the text that has one of the traits, with the condition that it is printed.
func (t *Text) Holes(conds *cond.Table, traits sym.Traits, when cond.Cond, visit func(*sym.Value, *Trail, cond.Cond)) {
	steps := 0
	var walk func(*Text, cond.Cond)
	walk = func(t *Text, when cond.Cond) {
		for ; t != nil && t.Traits&traits != 0 && conds.Possible(when) && steps < 64*maxForms; t = t.before {
			if steps++; t.other != nil {
				walk(t.other, conds.And(when, t.when.Not()))
				when = conds.And(when, t.when)
			} else if t.hole != nil && t.hole.Has(traits) {
				visit(t.hole, t.at.Trail, when)
			}
		}
	}
	walk(t, when)
}

// Part is constant text, or a printed value that is neither constant nor made of parts.
type Part struct {
	Text  string
	Value *sym.Value
	// At tells where the part is written, or which action prints it.
	At Origin
	// Templated is set when the part went through tpl.
	Templated bool
}

// Form is what a text is on the paths where When holds.
type Form struct {
	When  cond.Cond
	Parts []Part
}

// Constant returns the text of a form that has no printed value.
func (f Form) Constant() (string, bool) {
	var text strings.Builder
	for _, part := range f.Parts {
		if part.Value != nil {
			return "", false
		} else if len(f.Parts) == 1 {
			return strings.TrimSpace(part.Text), true
		}
		text.WriteString(part.Text)
	}
	return strings.TrimSpace(text.String()), true
}

// Sole returns the printed value that is all of a form.
func (f Form) Sole() (sole Part, ok bool) {
	for _, part := range f.Parts {
		if part.Value == nil && strings.TrimSpace(part.Text) == "" {
			continue
		} else if ok || part.Value == nil {
			return Part{}, false
		}
		sole, ok = part, true
	}
	return sole, ok
}

// Forms returns the alternatives of a text under a condition. It returns none if there are too many.
func (t *Text) Forms(conds *cond.Table, when cond.Cond) []Form {
	x := expander{conds: conds}
	if forms := x.text(t, when); !x.overflow {
		return forms
	}
	return nil
}

type expander struct {
	conds    *cond.Table
	steps    int
	overflow bool
}

func (x *expander) spent(forms int) bool {
	x.steps++
	x.overflow = x.overflow || forms > maxForms || x.steps > 64*maxForms
	return x.overflow
}

func (x *expander) text(t *Text, when cond.Cond) []Form {
	switch {
	case x.spent(0) || !x.conds.Possible(when):
		return nil
	case t == nil:
		return []Form{{When: when}}
	case t.other != nil:
		return append(x.text(t.before, x.conds.And(when, t.when)), x.text(t.other, x.conds.And(when, t.when.Not()))...)
	case t.hole != nil:
		return x.value(x.text(t.before, when), t.hole, Part{At: t.at})
	}
	return add(x.text(t.before, when), Part{Text: t.literal, At: t.at})
}

// value appends a printed value to each form. part holds how the value got there.
func (x *expander) value(forms []Form, v *sym.Value, part Part) []Form {
	if len(forms) == 0 || x.spent(len(forms)) {
		return nil
	}
	switch v.Form {
	case sym.Choice:
		return append(x.value(x.narrow(forms, v.Cond), v.Args[0], part), x.value(x.narrow(forms, v.Cond.Not()), v.Args[1], part)...)
	case sym.Print, sym.Seq, sym.Tpl, sym.Trim:
		if part.Templated = part.Templated || v.Form == sym.Tpl; v.Form == sym.Print {
			part.At = Origin{Trail: part.At.Trail.Enter(v)}
		}
		for _, arg := range v.Args {
			forms = x.value(forms, arg, part)
		}
		return forms
	case sym.Text:
		part.Text, part.At = v.Name, Origin{part.At.Trail, v, 0, int32(len(v.Name))}
	case sym.Const:
		if part.Value = v; v.Const != nil {
			part.Text, part.Value = fmt.Sprint(v.Const), nil
		}
	default:
		part.Value = v
	}
	return add(forms, part)
}

func (x *expander) narrow(forms []Form, c cond.Cond) []Form {
	var kept []Form
	for _, form := range forms {
		if when := x.conds.And(form.When, c); x.conds.Possible(when) {
			kept = append(kept, Form{when, slices.Clip(form.Parts)})
		}
	}
	return kept
}

func add(forms []Form, part Part) []Form {
	if part.Value != nil || part.Text != "" {
		for i := range forms {
			forms[i].Parts = append(forms[i].Parts, part)
		}
	}
	return forms
}

// Shows reports whether the part is more than white space.
func (p Part) Shows() bool {
	return p.Value != nil || strings.TrimSpace(p.Text) != ""
}

// Sketch returns the text of a form with a letter for each printed value.
func (f Form) Sketch() string {
	var text strings.Builder
	for _, part := range f.Parts {
		switch {
		case part.Value == nil:
			text.WriteString(part.Text)
		case part.Value.Form == sym.Quote:
			text.WriteString(part.Value.Name + "x" + part.Value.Name)
		default:
			text.WriteByte('x')
		}
	}
	return strings.TrimSpace(text.String())
}

// Leaves calls visit for each value with one of the traits that a text prints as Go's fmt does.
// It looks through helpers, quotes and indentation, and not into functions such as toYaml.
func (t *Text) Leaves(conds *cond.Table, traits sym.Traits, when cond.Cond, visit func(v *sym.Value, trail *Trail, when cond.Cond)) {
	steps := 0
	var descend func(*sym.Value, *Trail, cond.Cond)
	descend = func(v *sym.Value, trail *Trail, when cond.Cond) {
		if steps++; !v.Has(traits) || !conds.Possible(when) || steps > maxLeafSteps {
			return
		}
		switch v.Form {
		case sym.Choice:
			descend(v.Args[0], trail, conds.And(when, v.Cond))
			descend(v.Args[1], trail, conds.And(when, v.Cond.Not()))
		case sym.Print:
			descend(v.Args[0], trail.Enter(v), when)
		case sym.Indent, sym.Trim, sym.Tpl:
			if v.Args[0].Kinds.May(values.String) { // these fail on anything else
				descend(v.Args[0], trail, when)
			}
		case sym.Seq, sym.Repeat, sym.Quote:
			for _, part := range v.Args {
				descend(part, trail, when)
			}
		default:
			visit(v, trail, when)
		}
	}
	t.Holes(conds, traits, when, descend)
}

// maxLeafSteps bounds the search in one scalar.
const maxLeafSteps = 10_000

// Pieces calls visit for each literal or hole of the text, in order, on the one path that decide
// chooses. It reports false, and may stop early, if decide does not know the way.
func (t *Text) Pieces(decide func(cond.Cond) (holds, known bool), visit func(literal string, hole *sym.Value, at Origin)) bool {
	if t == nil {
		return true
	}
	if t.other != nil {
		holds, known := decide(t.when)
		if holds {
			return t.before.Pieces(decide, visit)
		}
		return known && t.other.Pieces(decide, visit)
	}
	known := t.before.Pieces(decide, visit)
	visit(t.literal, t.hole, t.at)
	return known
}

// Branches reports whether the text differs by path, other than within a printed value that is larger than a size.
func (t *Text) Branches(size int32) bool {
	for ; t != nil; t = t.before {
		if t.other != nil || t.hole != nil && t.hole.Has(sym.Branching) && t.hole.Size() <= size {
			return true
		}
	}
	return false
}

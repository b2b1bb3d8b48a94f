package sym

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Typing is one kind that a value is known to have under a condition.
type Typing struct {
	Case
	Kind values.Kind
	// Given is the value that a path needs for it, when that is not its default.
	Given []Assignment
}

// Typings calls visit for each kind, other than nil, that a value is known to take under a condition.
// A path takes the kinds of its known values. Kinds that are not wanted are skipped.
func (d *Domain) Typings(v *Value, when cond.Cond, wanted values.Kind, visit func(Typing)) {
	if v.Form == Dict && wanted.May(values.Map) {
		visit(Typing{Case: Case{when, v}, Kind: values.Map}) // a built-in object is no more a scalar than a map is
		return
	}
	wanted &^= values.Nil | values.Object
	if !v.Kinds.May(wanted) {
		return
	}
	d.Arms(v, when, func(arm *Value, when cond.Cond) {
		if arm.Form == Ref {
			d.pathTypings(arm, when, wanted, visit)
		} else if kind := arm.Kinds &^ values.Nil; kind.May(wanted) && kind&(kind-1) == 0 {
			visit(Typing{Case: Case{when, arm}, Kind: kind})
		}
	})
}

func (d *Domain) pathTypings(ref *Value, when cond.Cond, wanted values.Kind, visit func(Typing)) {
	n := ref.Node
	if kind := declaredKind(n); kind.May(wanted) {
		if when = d.Conds.And(when, d.Conds.And(d.PathTruth(n), d.Asked(n).whole.Not())); when != cond.False {
			visit(Typing{Case: Case{when, ref}, Kind: kind})
		}
	}
	// An empty default often stands for "not set", whatever the type that is meant. An
	// empty map or list is taken at its word, unless another value shows some other type.
	mixed := n.HasMixedKinds()
	for _, known := range n.Known {
		kind := values.KindOf(known.Value)
		if !kind.May(wanted) || known.Origin == values.FromExample {
			continue
		}
		t := Typing{Case: Case{d.Conds.And(when, d.KindIs(ref, kind)), ref}, Kind: kind}
		if kind == values.Float {
			t.When = d.Conds.And(t.When, d.Asked(n).whole.Not())
		}
		if values.Truth(known.Value) || kind.May(values.Collection) && !mixed {
			wanted &^= kind
		} else {
			t.When = d.Conds.And(t.When, d.PathTruth(n).Not())
		}
		if kind != values.KindOf(n.Default) {
			t.When, t.Given = d.Conds.And(t.When, d.Holds(n, known.Value)), []Assignment{{n, known.Value}}
		}
		if t.When != cond.False {
			visit(t)
		}
	}
}

// declaredKind returns the one kind that the schema gives a path of which no value is known, or 0.
func declaredKind(n *values.Node) values.Kind {
	kind := n.Kinds
	if kind.Is(values.Number) {
		kind = values.Float
	}
	if kind&(kind-1) != 0 || slices.ContainsFunc(n.Known, func(known values.Known) bool { return known.Value != nil }) {
		return 0
	}
	return kind
}

// IsFalse returns the condition that a value is the boolean false, and not merely empty or absent.
func (d *Domain) IsFalse(v *Value) cond.Cond {
	isFalse := d.Conds.And(d.Truth(v).Not(), d.KindIs(v, values.Bool))
	if v.Form == Unknown && v.Name == fieldName {
		key, _ := v.Args[1].Str()
		_, has := d.Find(v.Args[0], key)
		isFalse = d.Conds.And(isFalse, d.Conds.And(has, d.KindIs(v, values.Nil).Not()))
	}
	return isFalse
}

// SaysFalse returns the condition that a string is the word false, give or take white space.
func (d *Domain) SaysFalse(v *Value) cond.Cond {
	says := cond.False
	if v.size > MaxWalk || !maySayFalse(v) {
		return says
	}
	for _, c := range d.Cases(v) {
		word := cond.False
		switch bare := WithoutSpace(c.Value); {
		case bare.Form == Const:
			word = cond.Of(IsWordFalse(bare))
		case bare.Form == Ref && bare.Kinds.Is(values.Bool):
			word = d.IsFalse(bare)
		case bare.Form == Ref && knownFalse(bare.Node) != "":
			word = d.PathEquals(bare.Node, knownFalse(bare.Node))
		}
		says = d.Conds.Or(says, d.Conds.And(c.When, word))
	}
	return says
}

// maySayFalse is a quick test that spares most strings from being split into cases.
func maySayFalse(v *Value) bool {
	switch v.Form {
	case Ref:
		return knownFalse(v.Node) != ""
	case Print:
		// A boolean that toString or quote has made a string is being tested for presence.
		return v.Args[0].Kinds.Is(values.Bool) || maySayFalse(v.Args[0])
	case Choice, Seq, Trim, Tpl:
		for _, part := range v.Args {
			if maySayFalse(part) {
				return true
			}
		}
	}
	return IsWordFalse(v)
}

// IsWordFalse reports whether a value is the constant text false, in any case.
func IsWordFalse(v *Value) bool {
	text, _ := v.Str()
	return strings.EqualFold(strings.TrimSpace(text), "false")
}

// knownFalse returns the word false as a known value of the path spells it, or "".
func knownFalse(n *values.Node) string {
	for _, known := range n.Known {
		if text, _ := known.Value.(string); strings.EqualFold(text, "false") && known.Origin != values.FromExample {
			return text
		}
	}
	return ""
}

// FromSet returns the condition that the number at a path is given with --set, and so is an int64.
func (d *Domain) FromSet(ref *Value) cond.Cond {
	p := d.Asked(ref.Node)
	if p.whole == cond.False {
		p.whole = d.atom(Topic{Value: d.Result("kindIs", values.Bool, d.Constant("int64"), ref)}, false, cond.Guess)
	}
	return p.whole
}

// Assignment gives a path a value that no condition can ask for, such as a particular text.
type Assignment struct {
	Node  *values.Node
	Value any
}

// IsNil returns the condition that the value is surely nil. It is False where that is not known.
func (d *Domain) IsNil(v *Value) cond.Cond {
	switch v = v.Current(); {
	case !v.Kinds.May(values.Nil):
		return cond.False
	case v.Form == Const:
		return cond.True
	case v.Form == Ref && !unsampled(v.Node) && !v.Node.Foreign:
		return d.PathPresent(v.Node).Not()
	case v.Form == Choice && v.size <= MaxWalk:
		return d.either(v.Cond, d.IsNil(v.Args[0]), d.IsNil(v.Args[1]))
	case v.Form == Unknown && v.Name == fieldName && v.FromLookup():
		return d.Truth(v.Args[0]).Not()
	}
	return cond.False
}

// KindIs is the condition that the value has one of the kinds, as kindIs would answer.
func (d *Domain) KindIs(v *Value, kinds values.Kind) cond.Cond {
	switch v = v.Current(); {
	case v.Kinds&^kinds == 0:
		return cond.True
	case !v.Kinds.May(kinds):
		return cond.False
	case v.Form == Choice && v.size <= MaxWalk:
		return d.either(v.Cond, d.KindIs(v.Args[0], kinds), d.KindIs(v.Args[1], kinds))
	case v.Form == Ref && kinds == values.Nil:
		return d.PathPresent(v.Node).Not()
	case v.Form == Ref:
		return d.Conds.And(d.PathPresent(v.Node), d.pathIs(v.Node, kinds))
	}
	return d.Guess(d.Result("kindIs", values.Bool, d.Constant(KindNames[kinds]), v))
}

// IsKind returns the condition that the value has one of the kinds, and is not nil.
func (d *Domain) IsKind(v *Value, kinds values.Kind) cond.Cond { return d.KindIs(v, kinds&^values.Nil) }

// KindNames are reflect's names for the kinds.
var KindNames = map[values.Kind]string{
	values.Nil: "invalid", values.Bool: "bool", values.Int: "int64", values.Float: "float64",
	values.String: "string", values.List: "slice", values.Map: "map",
}

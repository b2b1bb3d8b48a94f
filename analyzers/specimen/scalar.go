package specimen

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

const (
	// maxPrinted is the size of the largest value that is worked out for a scalar. A checksum of a whole template is larger.
	maxPrinted = 400
	// largeNumber is a sample that is above the usual number of replicas, and still a port and a node port.
	largeNumber = 32000
)

// text is what a key or a scalar prints.
type text struct {
	printed []byte
	// samples counts the samples in it, and first is the hash of the value that the first stands for.
	samples int
	first   uint64
	// hasKnown is set when it has more than samples and spaces.
	hasKnown bool
	// isNil is set when the last value in it was nil.
	isNil bool
}

func (t *text) trimmed() string { return strings.TrimSpace(string(t.printed)) }

func (t *text) write(known string) {
	t.printed, t.hasKnown = append(t.printed, known...), t.hasKnown || strings.TrimSpace(known) != ""
}

func (sp *specimen) print(from *layout.Text, shape kubetypes.Shape) *text {
	t := &text{}
	mayEndLine := false
	isKnown := from.Pieces(sp.scalars.Decide, func(literal string, hole *sym.Value, _ layout.Origin) {
		if t.write(literal); hole != nil {
			// After spaces, what an unknown template prints may as well start a line of its own.
			mayEndLine = mayEndLine || hole.HidesMargins() && strings.HasSuffix(string(t.printed), " ")
			sp.printValue(t, hole, shape, true)
		}
	})
	if !isKnown || mayEndLine {
		return &text{samples: 1}
	}
	return t
}

// printValue adds a value to a text. byAction is set where an action prints it, and so Helm takes away the <no value> of nil.
func (sp *specimen) printValue(t *text, v *sym.Value, shape kubetypes.Shape, byAction bool) {
	switch v.Form {
	case sym.Print, sym.Seq, sym.Tpl:
		for _, part := range v.Args {
			sp.printValue(t, part, shape, v.Form == sym.Print)
		}
		return
	case sym.Choice:
		if holds, known := sp.scalars.Decide(v.Cond); v.Has(sym.Lookup) {
			break // what the cluster holds is not known
		} else if holds {
			sp.printValue(t, v.Args[0], shape, byAction)
			return
		} else if known {
			sp.printValue(t, v.Args[1], shape, byAction)
			return
		}
	}
	if v.Size() <= maxPrinted && !v.IsChecksum() && !v.Has(sym.Lookup) {
		value, known := sp.scalars.Value(v)
		printed, isText := value.(string)
		switch {
		case known && value == nil && byAction:
			t.isNil = true
			return
		case known && isText && !strings.Contains(printed, "{{") && !strings.Contains(printed, "\n"):
			t.write(printed)
			return
		case known && values.KindOf(value).Is(values.Bool|values.Number):
			t.write(fmt.Sprint(value))
			return
		}
	}
	if t.samples++; t.samples == 1 {
		t.first = v.Hash()
	}
	if shape != kubetypes.String && shape != kubetypes.Any {
		t.printed = strconv.AppendInt(t.printed, sp.number(v.Hash()), 10)
	} else {
		t.printed = append(t.printed, sp.word(v.Hash())...)
	}
}

func (sp *specimen) printsNothing(n *layout.Node) bool {
	if n.Style != layout.Plain {
		return false
	}
	t := sp.print(n.Text, kubetypes.String)
	return t.samples == 0 && !t.hasKnown
}

// readScalar gives an entry the value that YAML makes of a scalar.
func (sp *specimen) readScalar(e *entry, n *layout.Node, t *kubetypes.Type) {
	e.leaf = n
	known, hash := true, uint64(0)
	switch literal, isLiteral := n.Text.Literal(); {
	case n.Style == layout.EmptyMap:
		e.value = map[string]any{}
	case n.Style == layout.EmptyList:
		e.value = []any{}
	case n.Style == layout.Block:
		known = false
	case n.Style == layout.Encoded:
		if e.value, known = sp.scalars.Value(n.Text.Hole().Unwrapped()); known {
			e.value, known = asSent(e.value)
		}
	case isLiteral:
		e.value, known = decode(literal, n.Style)
	default:
		text := sp.print(n.Text, t.Shape)
		switch hash, e.partly = text.first, text.samples > 0 && text.hasKnown && !sp.whole; {
		case text.samples > 0 && !e.partly:
			known = false
		case text.isNil && len(text.printed) == 0 && n.Text.Hole() != nil:
			// quote prints nothing for nil, not even the quotes.
		default:
			e.value, known = decode(string(text.printed), n.Style)
		}
	}
	if !known {
		e.value, e.sampled, e.partly = sp.sample(t, hash), true, false
		e.open = t.Shape == kubetypes.Object || t.Shape == kubetypes.Map || t.Shape == kubetypes.List
	}
}

// decode reads the text of a scalar, without its quotes. Escapes and comments are left unknown.
func decode(text string, style layout.Style) (value any, known bool) {
	if style == layout.Quoted {
		return text, !strings.Contains(text, `\`)
	}
	text = strings.TrimSpace(text)
	if text != "" && strings.ContainsRune("*&!%@`{[|>'\"#", rune(text[0])) || strings.Contains(text, ": ") || strings.Contains(text, " #") {
		value, err := values.Decode(text)
		if _, isMapping := value.(map[string]any); err != nil || isMapping && text[0] != '{' {
			return nil, false
		}
		return asSent(value)
	}
	return asSent(values.Resolve(text))
}

// asSent returns a value as the API server gets it. One that holds a template is not known.
// A key that is null is left out, as Helm 4 takes it out of the values.
func asSent(value any) (sent any, known bool) {
	switch value := value.(type) {
	case nil, bool, int64:
		return value, true
	case string:
		return value, !strings.Contains(value, "{{")
	case int:
		return int64(value), true
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
			return int64(value), true
		}
		return value, !math.IsNaN(value) && !math.IsInf(value, 0)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			if list[i], known = asSent(item); !known {
				return nil, false
			}
		}
		return list, true
	case map[string]any:
		table := make(map[string]any, len(value))
		for key, part := range value {
			if part == nil {
				continue
			} else if table[key], known = asSent(part); !known {
				return nil, false
			}
		}
		return table, true
	}
	return nil, false
}

// sample returns a value of a type to stand for an unknown one. Equal unknowns have one hash and get one sample.
func (sp *specimen) sample(t *kubetypes.Type, hash uint64) any {
	switch t.Shape {
	case kubetypes.Object, kubetypes.Map:
		return map[string]any{}
	case kubetypes.List:
		return []any{}
	case kubetypes.Boolean:
		return sp.alike
	case kubetypes.Bytes:
		return "ZXhhbXBsZQ=="
	case kubetypes.String, kubetypes.Any:
		return sp.word(hash)
	case kubetypes.Quantity:
		if sp.alike {
			return "1E"
		}
	}
	return sp.number(hash)
}

func (sp *specimen) word(hash uint64) string {
	if sp.alike {
		return "7"
	}
	return "x" + strconv.FormatInt(sp.number(hash), 10)
}

// number counts the unknown values from 1. A hash of 0 is like no other.
func (sp *specimen) number(hash uint64) int64 {
	if sp.alike {
		return largeNumber
	}
	if hash == 0 {
		hash = uint64(len(sp.samples) + 1)
	} else if sp.inSecond {
		hash = ^hash // it may be another value for another entry
	}
	if sp.samples[hash] == 0 {
		sp.samples[hash] = len(sp.samples) + 1
	}
	return int64(sp.samples[hash])
}

// isBlank reports whether a default is left for the user to fill.
func isBlank(value any) bool {
	text, _ := value.(string)
	return value != false && !values.Truth(value) || naming.Says(text, naming.Placeholder)
}

package sym

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/funcs"
)

const (
	// MaxText bounds the text that is worked out under the defaults.
	MaxText = 1 << 16
	// maxNesting bounds the maps within maps, since set can put a map into itself.
	maxNesting = 16
)

type outcome struct {
	value any
	known bool
}

// Default returns what the value is under the chart's defaults, where that can be
// worked out from constants. In a loop it speaks of the first entry.
func (d *Domain) Default(v *Value) (any, bool) { return evaluator{Domain: d}.value(v) }

// SetDefault says what an unknown result is under the chart's defaults.
func (d *Domain) SetDefault(v *Value, value any) { d.defaults[v] = outcome{value, true} }

// evaluator works values out under the defaults, or under the setting of an Evaluation.
type evaluator struct {
	*Domain
	under *Evaluation
	// nesting counts the maps around the value.
	nesting int
}

func (d evaluator) value(v *Value) (any, bool) {
	switch v.Form {
	case Const:
		return v.Const, true
	case Text:
		return v.Name, true
	case Ref:
		if d.under != nil {
			return d.under.read(v.Node)
		}
		return v.Node.Default, v.Node.Declared || !v.Node.Foreign && !unsampled(v.Node)
	case Builtin:
		return v.Const, v.Const != nil
	}
	results := d.defaults
	if d.under != nil && v.Has(Variable|Branching) {
		results = d.under.results
	}
	result, ok := results[v]
	if !ok && v.size <= MaxWalk {
		result.value, result.known = d.workOut(v)
		results[v] = result
	}
	return result.value, result.known
}

func (d evaluator) byDefault(c cond.Cond) (holds, known bool) {
	if d.under != nil {
		return d.under.Decide(c)
	}
	holds = d.Conds.Cost(c) == cond.Free
	return holds, holds || d.Conds.Cost(c.Not()) == cond.Free
}

func (d evaluator) workOut(v *Value) (any, bool) {
	switch v.Form {
	case Test:
		return d.byDefault(v.Cond)
	case Choice:
		holds, known := d.byDefault(v.Cond)
		if !known {
			return nil, false
		}
		return d.value(v.Args[cond.Of(!holds)])
	case Dict:
		return d.defaultMap(v)
	case List:
		return d.defaultList(v)
	case Print, Seq:
		return d.defaultText(v.Args)
	case Repeat:
		if again, known := d.byDefault(v.Cond); again || !known {
			return nil, false
		}
		return d.value(v.Args[0])
	case Tpl:
		if v.Has(Braces) {
			return nil, false
		}
		return d.value(v.Args[0])
	case Indent:
		return funcs.FoldKnown(v.Name, []*Value{d.Constant(int(v.Width)), v.Args[0]}, d.value)
	case Quote, YAML, Trim:
		return funcs.FoldKnown(v.Function(), v.Args, d.value)
	}
	return d.defaultResult(v)
}

func (d evaluator) defaultResult(v *Value) (any, bool) {
	switch v.Name {
	case "lookup":
		return map[string]any{}, true
	case fieldName:
		base, known := d.value(v.Args[0])
		key, _ := d.value(v.Args[1])
		table, isMap := base.(map[string]any)
		name, isString := key.(string)
		return table[name], known && isString && (isMap || base == nil)
	case "tpl", GetFileName:
		// The second argument is what the default text gave.
		if len(v.Args) == 2 && d.isDefault(v.Args[0]) {
			return d.value(v.Args[1])
		}
		return nil, false
	case KeyName, ItemName:
		if d.under != nil && v.Has(PerItem) && len(v.Args) == 1 {
			return d.under.loopVariable(v)
		}
	}
	return funcs.FoldKnown(v.Name, v.Args, d.value)
}

// isDefault reports whether a value is the same here as under the defaults.
func (d evaluator) isDefault(v *Value) bool {
	if d.under == nil {
		return true
	}
	here, known := d.value(v)
	usual, _ := d.Default(v)
	return known && reflect.DeepEqual(here, usual)
}

func (d evaluator) defaultText(parts []*Value) (any, bool) {
	var text strings.Builder
	for _, part := range parts {
		value, known := d.value(part)
		// How nil prints depends on who prints it.
		if !known || value == nil || text.Len() > MaxText {
			return nil, false
		}
		fmt.Fprint(&text, value)
	}
	return text.String(), true
}

func (d evaluator) defaultMap(v *Value) (any, bool) {
	if d.nesting++; v.Name != "" || d.nesting > maxNesting {
		return nil, false
	}
	for _, spread := range d.Spreads(v) {
		if spread.Value.Form != Ref && d.under == nil || d.under != nil && d.under.mayAdd(spread) {
			return nil, false
		}
	}
	table := map[string]any{}
	for _, m := range d.Members(v) {
		holds, known := d.byDefault(m.When)
		if holds {
			table[m.Key], known = d.value(m.Value)
		}
		if !known {
			return nil, false
		}
	}
	return table, true
}

func (d evaluator) defaultList(v *Value) (any, bool) {
	list := []any{}
	for _, entry := range v.Entries {
		holds, known := d.byDefault(entry.When)
		if known && !holds {
			continue
		}
		value, valueKnown := d.value(entry.Value)
		if !known || !valueKnown || entry.Repeated {
			return nil, false
		}
		if items, _ := value.([]any); entry.Spread {
			list = append(list, items...)
		} else {
			list = append(list, value)
		}
	}
	return list, true
}

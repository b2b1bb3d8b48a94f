package concrete

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

type outcome struct {
	value any
	known bool
}

// Value returns what a value is, where that is known. The result must not be changed.
func (r *Release) Value(v *sym.Value) (any, bool) {
	switch v.Form {
	case sym.Const:
		// The walk gives the index 1 to every iteration but the first.
		isLate := v.Has(sym.PerItem) && slices.ContainsFunc(r.loops, func(loop iteration) bool { return loop.number > 1 })
		return v.Const, !isLate
	case sym.Text:
		return v.Name, true
	case sym.Builtin:
		return r.builtin(v)
	}
	result, done := r.results[v]
	if !done {
		if r.steps++; r.steps <= maxSteps {
			r.results[v] = outcome{} // for a map that holds itself
			result.value, result.known = r.workOut(v)
		}
		r.results[v] = result
	}
	return result.value, result.known
}

func (r *Release) builtin(v *sym.Value) (any, bool) {
	switch {
	case v.Name == sym.ReleaseName:
		return r.in.Name, true
	case v.Name == sym.ReleaseNamespace:
		return r.in.Namespace, true
	case v.Has(sym.KubeVersion) && strings.HasSuffix(v.Name, ".Minor"):
		return strconv.Itoa(r.in.Minor), true
	case v.Has(sym.KubeVersion):
		return fmt.Sprintf("v1.%d.0", r.in.Minor), true
	}
	return nil, false
}

func (r *Release) workOut(v *sym.Value) (any, bool) {
	switch v.Form {
	case sym.Ref:
		return r.path(v.Node)
	case sym.Test:
		return r.Holds(v.Cond)
	case sym.Choice:
		return r.choice(v)
	case sym.Dict:
		return r.table(v)
	case sym.List:
		return r.list(v)
	case sym.YAML:
		return r.encode(v)
	case sym.Quote:
		return funcs.FoldKnown(v.Function(), v.Args, r.Value)
	case sym.Unknown:
		return r.result(v)
	}
	p := printer{Release: r}
	p.print(v, nil)
	return string(p.text), p.Unsure == nil
}

func (r *Release) encode(v *sym.Value) (any, bool) {
	data, known := r.Value(v.Args[0])
	if !known {
		return nil, false
	}
	key := fmt.Sprintf("%s %#v", v.Function(), data)
	text, done := r.encoded[key]
	if !done {
		text.value, text.known = funcs.FoldKnown(v.Function(), v.Args, r.Value)
		r.encoded[key] = text
	}
	return text.value, text.known
}

func (r *Release) choice(v *sym.Value) (any, bool) {
	holds, known := r.Holds(v.Cond)
	if known && holds {
		return r.Value(v.Args[0])
	}
	otherwise, otherwiseKnown := r.Value(v.Args[1])
	if known || !otherwiseKnown {
		return otherwise, otherwiseKnown
	}
	value, known := r.Value(v.Args[0])
	return value, known && reflect.DeepEqual(value, otherwise)
}

func (r *Release) result(v *sym.Value) (any, bool) {
	if base, key, ok := v.FieldOf(); ok {
		value, known := r.Value(base)
		table, isMap := value.(map[string]any)
		return table[key], known && (isMap || value == nil)
	}
	switch v.Name {
	case sym.KeyName, sym.ItemName:
		return r.loopVariable(v)
	case "tpl":
		// The second argument is what the default text gives.
		text, known := r.Value(v.Args[0])
		if !hasCode(text) {
			return text, known
		}
		if usual, _ := r.flow.Default(v.Args[0]); !known || text != usual || len(v.Args) < 2 {
			return nil, false
		}
		return r.Value(v.Args[1])
	}
	return funcs.FoldKnown(v.Name, v.Args, r.Value)
}

func hasCode(value any) bool {
	text, _ := value.(string)
	return strings.Contains(text, "{{")
}

// entry returns the value of a member of a map or list, and whether it is there.
func (r *Release) entry(e sym.Entry) (value any, there, known bool) {
	if there, known = r.Holds(e.When); !there || !known {
		return nil, false, known
	}
	value, known = r.Value(e.Value)
	return value, true, known && !e.Repeated
}

func (r *Release) table(v *sym.Value) (any, bool) {
	if v.Name != "" {
		return nil, false
	}
	table := map[string]any{}
	for _, e := range slices.Backward(v.Entries) {
		if over, isComputed := r.flow.Loops[e.Value]; isComputed && e.Value.Form == sym.Unknown {
			if !r.setComputed(table, e, over) {
				return nil, false
			}
			continue
		}
		value, there, known := r.entry(e)
		switch {
		case !known:
			return nil, false
		case !there:
		case !e.Spread:
			lay(table, e.Key, value, e.Merge)
		default:
			spread, _ := value.(map[string]any)
			for key, value := range spread {
				if !slices.Contains(e.Except, key) {
					lay(table, key, value, e.Merge)
				}
			}
		}
	}
	return table, true
}

// setComputed does a set of a computed key, once for each entry of the loop that it is in.
// Within that loop it is not known how many have been done.
func (r *Release) setComputed(table map[string]any, e sym.Entry, over *sym.Value) (known bool) {
	set := func(int) bool {
		var there bool
		if there, known = r.Holds(e.When); !there || !known {
			return known
		}
		key, _ := r.Value(e.Value.Args[0])
		name, isText := key.(string)
		table[name], known = r.Value(e.Value.Args[1])
		known = known && isText
		return known
	}
	if over == nil {
		return set(0)
	}
	known = !slices.ContainsFunc(r.loops, func(loop iteration) bool { return loop.over == over })
	return known && r.each(over, set) && known
}

// lay puts a value over what a table has under a key.
func lay(table map[string]any, key string, value any, mode sym.MergeMode) {
	lower, taken := table[key]
	over, isMap := value.(map[string]any)
	under, wasMap := lower.(map[string]any)
	switch {
	case mode != sym.Replaces && isMap && wasMap:
		merged := maps.Clone(under)
		for key, value := range over {
			lay(merged, key, value, mode)
		}
		table[key] = merged
	case mode != sym.Yields || !taken || values.Truth(value):
		table[key] = value
	}
}

func (r *Release) list(v *sym.Value) (any, bool) {
	list := []any{}
	for _, e := range v.Entries {
		value, there, known := r.entry(e)
		switch items, _ := value.([]any); {
		case !known:
			return nil, false
		case there && e.Spread:
			list = append(list, items...)
		case there:
			list = append(list, value)
		}
	}
	return list, true
}

// entriesOf returns the keys and the items of a map or list in the order of a loop, and whether it is one or is nil.
func entriesOf(collection any) (keys, items []any, ok bool) {
	switch collection := collection.(type) {
	case []any:
		for i := range collection {
			keys = append(keys, i)
		}
		return keys, collection, true
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(collection)) {
			keys, items = append(keys, key), append(items, collection[key])
		}
		return keys, items, true
	}
	return nil, nil, collection == nil
}

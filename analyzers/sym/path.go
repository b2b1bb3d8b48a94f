package sym

import (
	"math"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Ref returns the value at a path.
func (d *Domain) Ref(n *values.Node) *Value {
	if n.ID >= len(d.refs) {
		d.refs = append(d.refs, make([]*Value, n.ID+64-len(d.refs))...)
	}
	if d.refs[n.ID] == nil {
		d.refs[n.ID] = d.newRef(n)
	}
	return d.refs[n.ID]
}

// Found returns what a template finds at a path: the value there, or nil while the dependency that supplies it is off.
func (d *Domain) Found(n *values.Node) *Value {
	if on := d.supplied(n); on != cond.True {
		return d.Choose(on, d.Ref(n), d.Ref(n.WithoutSupplier()))
	}
	return d.Ref(n)
}

// supplied is the condition that the dependency which alone declares a path, if there is one, is on.
func (d *Domain) supplied(n *values.Node) cond.Cond {
	if n.Supplier == nil || d.Includes == nil {
		return cond.True
	}
	return d.Includes(n.Supplier)
}

func (d *Domain) newRef(n *values.Node) *Value {
	v := d.node(Ref, n.Kinds)
	v.Node, v.hash, v.Traits = n, combine(5, uint64(n.ID)), Variable
	if n.Default == nil && !n.IsItem || n.Partial {
		v.Kinds |= values.Nil
	}
	if n.InItem {
		v.Traits |= PerItem
	}
	if n.Kinds.Is(values.Collection) {
		v.Traits |= Collection
	}
	for _, known := range n.Known {
		switch value := known.Value.(type) {
		case float64:
			if math.Abs(value) >= 1e6 {
				v.Traits |= Large
			}
		case string:
			if known.Origin != values.FromExample && HasLines(value) {
				v.Traits |= Newline
			}
		}
		if known.Origin == values.FromDefaults && holdsBraces(known.Value) {
			v.Traits |= Braces
		}
	}
	return v
}

// unsampled reports whether a path lies in an item of which the defaults show no example.
func unsampled(n *values.Node) bool {
	for ; n != nil && n.InItem; n = n.Parent {
		if n.IsItem {
			return n.Default == nil
		}
	}
	return false
}

func itemAbove(n *values.Node) *values.Node {
	for !n.IsItem {
		n = n.Parent
	}
	return n
}

// Templated returns the strings in a YAML value that hold template code, sorted.
func Templated(value any) []string {
	var codes []string
	eachString(value, func(s string) {
		if strings.Contains(s, "{{") {
			codes = append(codes, s)
		}
	})
	slices.Sort(codes)
	return codes
}

func holdsBraces(value any) bool {
	found := false
	eachString(value, func(s string) { found = found || strings.Contains(s, "{{") })
	return found
}

// eachString visits the strings of a YAML value, keys too, in no fixed order.
func eachString(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []any:
		for _, item := range value {
			eachString(item, visit)
		}
	case map[string]any:
		for key, item := range value {
			visit(key)
			eachString(item, visit)
		}
	}
}

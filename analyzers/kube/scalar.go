package kube

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

func (k *Facts) checkScalar(at Placement) {
	n := at.Node
	if n.Kind != layout.Scalar || at.Type == unchecked {
		return
	}
	m := Misfit{Placement: at}
	literal, isLiteral := n.Text.Literal()
	switch n.Style {
	case layout.Plain:
		if !isLiteral {
			k.checkPrinted(m)
			return
		} else if at.Type.Shape == kubetypes.Any {
			return
		}
		m.Text = strings.TrimSpace(literal)
		value := values.Resolve(m.Text)
		if m.Got = values.KindOf(value); at.Type.Takes(m.Got, value) {
			return
		}
	case layout.Encoded:
		m.When = k.When(at)
		k.checkValue(m, n.Text.Hole().Args[0])
		return
	case layout.EmptyMap:
		m.Got, m.Text = values.Map, "{}"
	case layout.EmptyList:
		m.Got, m.Text = values.List, "[]"
	default:
		if m.Got = values.String; n.Style == layout.Block && n.Text != nil {
			return
		}
	}
	if !at.Type.Takes(m.Got, nil) || m.Got == values.Float {
		m.When = k.When(at)
		if hole := n.Text.Hole(); hole != nil {
			// quote prints nothing for nil, and toYaml prints null.
			m.When, m.Part = k.flow.Conds.And(m.When, k.flow.IsNil(hole.Unwrapped()).Not()), layout.Part{Value: hole.Unwrapped(), At: n.At}
		}
		k.refuse(m)
	}
}

// checkPrinted checks a plain scalar with printed values in it.
func (k *Facts) checkPrinted(m Misfit) {
	check := func(when cond.Cond) {
		for _, form := range m.Node.Text.Forms(k.flow.Conds, when) {
			k.checkForm(m, form)
		}
	}
	if hole := m.Node.Text.Hole(); hole != nil && hole.Bare().Form == sym.Choice {
		// The names that helpers build have many forms, stand in many places and are nearly always sound.
		key := soundKey{hole.Bare(), m.Type}
		if _, seen := k.sound[key]; !seen {
			misfits, unquoted := len(k.Misfits), len(k.Unquoted)
			check(cond.True)
			k.sound[key] = len(k.Misfits) == misfits && len(k.Unquoted) == unquoted
			k.Misfits, k.Unquoted = k.Misfits[:misfits], k.Unquoted[:unquoted]
		}
		if k.sound[key] {
			return
		}
	}
	check(k.When(m.Placement))
}

func (k *Facts) checkForm(m Misfit, form layout.Form) {
	m.When = form.When
	var sole bool
	if m.Part, sole = form.Sole(); !sole {
		if i := slices.IndexFunc(form.Parts, func(p layout.Part) bool { return p.At.Literal == nil || p.At.Trail != m.Node.Parent.At.Trail }); i >= 0 {
			m.Part = form.Parts[i]
		}
		if text, ok := k.defaultText(withoutNulls(form)); ok && k.misreads(&m, text) {
			m.When = k.unchanged(form)
			k.refuse(m)
		}
		return
	}
	v := m.Part.Value
	switch kinds := v.Kinds &^ values.Nil; {
	case kinds.Is(values.Collection):
		// A map or list in Go's own syntax is a fault whatever the field.
	case kinds == values.Bool || kinds.Is(values.Number):
		value, _ := k.flow.Default(v)
		if m.Got = kinds; !m.Type.Takes(kinds, value) {
			if m.When = k.flow.Conds.And(m.When, k.flow.IsNil(v).Not()); v.Form == sym.Ref {
				m.Source = v.Node
			}
			k.refuse(m)
		}
	case v.Form == sym.Ref:
		k.checkPath(m, v.Node)
	case v.Form == sym.Unknown && strings.HasSuffix(v.Name, "Json") && len(v.Args) == 1:
		if v.Args[0].Kinds.Is(values.Collection) && m.Type.Takes(values.String, nil) && m.Type.Shape != kubetypes.Any {
			m.Got, m.When = v.Args[0].Kinds&^values.Nil, k.flow.Conds.And(m.When, k.flow.IsNil(v.Args[0]).Not())
			k.refuse(m)
		} else if !v.Args[0].Kinds.Is(values.Collection) || values.Truth(k.defaultOf(v.Args[0])) {
			k.checkValue(m, v.Args[0])
		}
	default:
		k.checkDerived(m, form, v)
	}
}

// withoutNulls leaves out the values that are declared as null, which print nothing.
func withoutNulls(form layout.Form) layout.Form {
	isNull := func(part layout.Part) bool {
		return part.Value != nil && part.Value.IsPath() && part.Value.Node.Declared && part.Value.Node.Default == nil
	}
	if slices.ContainsFunc(form.Parts, isNull) {
		form.Parts = slices.DeleteFunc(slices.Clone(form.Parts), isNull)
	}
	return form
}

func (k *Facts) defaultOf(v *sym.Value) any {
	value, _ := k.flow.Default(v)
	return value
}

// checkDerived checks the result of a function by its default, and as free if it only retouches free text.
func (k *Facts) checkDerived(m Misfit, form layout.Form, v *sym.Value) {
	if isWordlike(v.Name) && m.Type.Takes(values.String, nil) {
		return
	}
	if text, ok := k.defaultText(form); ok && k.misreads(&m, text) {
		m.When = k.unchanged(form)
		k.refuse(m)
		return
	}
	v = v.Original()
	k.flow.Arms(v, m.When, func(arm *sym.Value, when cond.Cond) {
		if arm = arm.Bare(); arm.Form == sym.Ref {
			m.When = when
			k.noteFree(m, arm.Node)
		}
	})
}

// isWordlike reports whether a function gives a hash or an encoding, which people take as a string.
func isWordlike(function string) bool {
	return strings.HasSuffix(function, "sum") || strings.HasSuffix(function, "enc")
}

// checkPath checks a value of the user's by each text that it is known to have.
func (k *Facts) checkPath(m Misfit, n *values.Node) {
	for i, known := range n.Known {
		// An example shows what a string looks like, and is no evidence of a value's type.
		isExample := known.Origin == values.FromExample
		if kind := values.KindOf(known.Value); !kind.May(values.Scalar) || isExample && (kind != values.String || m.Type.Shape != kubetypes.String) {
			continue
		}
		text := fmt.Sprint(known.Value)
		if bad := m; !strings.Contains(text, "\n") && !strings.Contains(text, "{{") && k.misreads(&bad, text) && (!isExample || !bad.Got.May(values.Scalar)) {
			bad.Source, bad.Known = n, &n.Known[i]
			if bad.When = k.flow.Conds.And(m.When, k.flow.Holds(n, known.Value)); k.flow.Conds.Possible(bad.When) {
				k.refuse(bad)
				return
			}
		}
	}
	k.noteFree(m, n)
}

// FreeSample is the text that shows why a free string needs quotes.
const FreeSample = "1234"

func (k *Facts) noteFree(m Misfit, n *values.Node) {
	if m.Type.Shape != kubetypes.String || !n.Kinds.May(values.Scalar) || naming.Says(n.Key, naming.ReleaseOverride) {
		return
	}
	if n.Enum != nil && !slices.ContainsFunc(n.Enum, func(option any) bool {
		return values.KindOf(values.Resolve(fmt.Sprint(option))).May(values.Number | values.Bool)
	}) {
		return
	}
	if allowed, err := regexp.MatchString(n.Pattern, FreeSample); err == nil && !allowed {
		return
	}
	m.Source, m.Got = n, values.Number
	k.Unquoted = append(k.Unquoted, m)
}

// misreads reports whether the type refuses what YAML makes of a plain text, and fills in what that is.
func (k *Facts) misreads(m *Misfit, text string) bool {
	m.Text = strings.TrimSpace(text)
	value := values.Resolve(m.Text)
	if m.Text != "" && (strings.ContainsRune("*&!%@`{[|>'\"-?,]}", rune(m.Text[0])) || strings.Contains(m.Text+" ", ": ")) {
		table, seen := k.decoded[m.Text]
		if !seen {
			decoded, _ := values.Decode("k: " + m.Text)
			table, _ = decoded.(map[string]any)
			k.decoded[m.Text] = table
		}
		if value = table["k"]; table == nil {
			// After a dash, or between brackets, the text may be entries of its own.
			if m.Got = 0; m.Node.Parent.Kind == layout.Item {
				entry, _ := values.Decode(m.Text)
				m.Got = values.KindOf(entry) & values.Collection
			}
			return m.Node.Parent.Kind == layout.Key && !m.Node.InFlow || m.Type.Shape == kubetypes.String
		}
	}
	m.Got = values.KindOf(value)
	return !m.Type.Takes(m.Got, value)
}

// defaultText returns what a form prints under the defaults.
func (k *Facts) defaultText(form layout.Form) (string, bool) {
	var text strings.Builder
	for _, part := range form.Parts {
		if part.Value == nil {
			text.WriteString(part.Text)
			continue
		}
		value, known := k.flow.Default(part.Value)
		printed, isText := value.(string)
		if !known || !values.KindOf(value).May(values.Scalar) || isText && (strings.Contains(printed, "{{") || strings.Contains(printed, "\n")) {
			return "", false
		}
		fmt.Fprint(&text, value)
	}
	return strings.TrimSpace(text.String()), true
}

// unchanged is the condition that a form is printed with the defaults in it.
func (k *Facts) unchanged(form layout.Form) cond.Cond {
	when := form.When
	for _, part := range form.Parts {
		if part.Value != nil {
			when = k.flow.Conds.And(when, k.flow.Unchanged(part.Value))
		}
	}
	return when
}

// FitsUnquoted reports whether a quoted scalar may suit its field without the quotes. One whose default text is a word does not.
func (k *Facts) FitsUnquoted(m *Misfit) bool {
	return !slices.ContainsFunc(m.Node.Text.Forms(k.flow.Conds, m.When), func(form layout.Form) bool {
		text, known := k.defaultText(form)
		value := values.Resolve(text)
		return known && !m.Type.Takes(values.KindOf(value), value)
	})
}

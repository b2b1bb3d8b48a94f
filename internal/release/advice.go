package release

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/setting"
)

// maxListed is the most fields that a help lists.
const maxListed = 12

func didYouMean(value any, allowed []string) string {
	text, _ := value.(string)
	if near, ok := spell.Nearest(text, allowed); ok {
		return "did you mean " + near + "?"
	}
	return ""
}

// fieldAdvice says what to write in place of a key that a type lacks.
func fieldAdvice(holder *kubetypes.Type, key string) string {
	fields := holder.Fields()
	if advice := didYouMean(key, fields); advice != "" || fields == nil {
		return advice
	}
	below := slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return !slices.Contains(holder.Field(name).Fields(), key) })
	switch {
	case len(below) == 1:
		return "it belongs under " + below[0]
	case len(fields) > maxListed:
		return "remove it: " + strings.TrimSpace(holder.Name+" has no field of that name")
	}
	return "the fields there are " + strings.Join(fields, ", ")
}

// typeAdvice says how to write a value so that its field gets the type that it takes.
func (c *check) typeAdvice(f *fault, t *kubetypes.Type, printed any, n *setting.Node) string {
	if t == nil || !isPrintedAs(n.Value, printed) {
		return ""
	}
	switch {
	case t.Shape == kubetypes.String && n.Kind().Is(values.Scalar):
		return c.quotingAdvice(f, n)
	case t.Shape == kubetypes.List:
		return "write a list, with a dash before each item"
	case n.Kind() == values.List:
		return "write " + t.Shape.String() + " in place of the list"
	case n.Kind() == values.String && t.Shape != kubetypes.Bytes && t.Takes(values.KindOf(values.Resolve(textOf(n.Value))), nil) && t.Shape != kubetypes.Quantity:
		return "write it without quotes"
	}
	return ""
}

// quotingAdvice says how to keep a scalar a string. A render tells whether plain quotes last as far as the field.
func (c *check) quotingAdvice(f *fault, n *setting.Node) string {
	written, _, _ := n.Lossy()
	text := cmp.Or(written, textOf(n.Value))
	quoted := strconv.Quote(c.shown(n, text))
	if n.Kind() != values.String {
		o := c.outcomeOf(setting.Changes{n: text}, f.template)
		if o == nil || !slices.ContainsFunc(o.faults, func(other *fault) bool { return other.spot == f.spot }) {
			if n.Layer.Assign != nil {
				return "give it as a string: with --set-string, or with forceString: true for a parameter of Argo CD"
			}
			return "write " + quoted
		}
	}
	return "the template prints it without quotes, so put them inside the string: '" + quoted + "'"
}

// expectedShape says what type the default of a key has, if the user's value has another.
func (c *check) expectedShape(n *setting.Node) string {
	expected := values.KindOf(c.chart.facts.defaultOf(n, c.own))
	if expected == values.Nil || expected.String() == n.Kind().String() {
		return ""
	}
	return fmt.Sprintf("the chart expects %s here, as its default is, and not %s", expected, n.Kind())
}

func (c *check) advise(v verdict) string {
	switch {
	case v.isMissing():
		nearest, rest := c.root.Nearest(v.missing)
		if rest != nil && nearest.Value == nil && c.chart.facts.defaultOf(nearest, c.own) != nil {
			return "remove this key: with no value, it deletes the chart's defaults for " + nearest.String()
		}
		return "set " + nearest.Join(rest...)
	case v.node != nil && v.help != nil:
		return c.redacted(v.help(v.node))
	case v.node == nil && !v.refused && len(c.root.Parts) > 0:
		return "no value of yours causes it: the chart does the same with its defaults"
	}
	return ""
}

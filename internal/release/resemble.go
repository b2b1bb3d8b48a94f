package release

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/setting"
)

func score(speaksFor bool) int {
	if speaksFor {
		return 1
	}
	return 0
}

// field is a place in a rendered object at which something is wrong.
type field struct {
	object map[string]any
	path   apiserver.Path
	// ofKey is set when the last key of the path is at fault.
	ofKey bool
}

// resemblance returns the test of how much a key of the user's looks like what was printed in the field.
// Splices keep keys and values, and most other ways into a field keep one or the other.
func (f field) resemblance() func(*setting.Node) int {
	if len(f.path) == 0 {
		return nil
	}
	key := f.path[len(f.path)-1].Key
	value, _ := apiserver.At(f.object, f.path)
	holder, _ := apiserver.At(f.object, f.path[:len(f.path)-1])
	beside := textsIn(holder)
	return func(n *setting.Node) int {
		sameKeys := commonEnding(n, f.path)
		switch text, _ := n.Value.(string); {
		case f.ofKey && n.Name == key:
			return 4 + sameKeys + score(isPrintedAs(n.Value, value))
		case f.ofKey:
			return score(strings.Contains(text, key)) + score(strings.Contains(text, key+":"))
		case value == nil || value == "":
			return resemblesLack(n, sameKeys, holder)
		case isPrintedAs(n.Value, value) && (sameKeys > 0 || values.Truth(n.Value) || n.Kind().Is(values.Scalar)):
			// A switch is true as well, and the fault goes when it does.
			return 2 + 2*score(n.Kind() != values.Bool) + 3*sameKeys + 3*score(beside()[n.Name])
		case !n.IsItem() && n.Name == value:
			return 3
		case n.Kind().Is(values.String|values.Number) && values.KindOf(value).Is(values.Scalar):
			printed, written := textOf(value), textOf(n.Value)
			return score(len(written) > 1 && strings.Contains(printed, written)) + score(len(printed) > 2 && strings.Contains(written, printed))
		}
		return 0
	}
}

// resemblesLack scores a key as the cause of a field that is absent or empty: an empty value of its name, or the map that should hold it.
func resemblesLack(n *setting.Node, sameKeys int, holder any) int {
	switch {
	case n.Value == nil || n.Value == "":
		return 5 * min(sameKeys, 1)
	case n.Kind() == values.Map && len(n.Parts) > 0 && isPrintedAs(n.Value, holder):
		return 3 + score(n.IsItem())
	}
	return 0
}

// commonEnding counts the keys with which both the node's path and a field's end.
func commonEnding(n *setting.Node, path apiserver.Path) (count int) {
	for _, step := range slices.Backward(path) {
		if n.Parent == nil || n.IsItem() != (step.Index >= 0) || !n.IsItem() && !strings.EqualFold(n.Name, step.Key) {
			break
		}
		count, n = count+score(!n.IsItem()), n.Parent
	}
	return count
}

// textsIn returns the strings of a printed map, once they are asked for. An env entry has the user's key among them.
func textsIn(holder any) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		texts := map[string]bool{}
		table, _ := holder.(map[string]any)
		for _, value := range table {
			if text, ok := value.(string); ok {
				texts[text] = true
			}
		}
		return texts
	})
}

// isPrintedAs reports whether a value of the user's may be what was printed, perhaps in quotes or with more merged into it.
func isPrintedAs(given, printed any) bool {
	switch given := given.(type) {
	case map[string]any:
		table, ok := printed.(map[string]any)
		for key, value := range given {
			// A switch beside the fields is left out.
			if inner, has := table[key]; has && !isPrintedAs(value, inner) || !has && value != nil && values.KindOf(value) != values.Bool {
				return false
			}
		}
		return ok && (len(given) == 0 || sharesKey(given, table))
	case []any:
		list, ok := printed.([]any)
		return ok && !slices.ContainsFunc(given, func(item any) bool {
			return !slices.ContainsFunc(list, func(other any) bool { return isPrintedAs(item, other) })
		})
	}
	return !values.KindOf(printed).Is(values.Collection) && textOf(given) == textOf(printed)
}

func sharesKey(a, b map[string]any) bool {
	for key := range a {
		if _, ok := b[key]; ok {
			return true
		}
	}
	return false
}

// textOf writes a scalar so that a number is the same whatever its type.
func textOf(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// quotesValue is the least that namedBy gives a key whose value the message has.
const quotesValue = 2

// namedBy scores a key by whether a chart's message spells its value, and its path. A switch that it names only opens the way.
func namedBy(message string, n *setting.Node) int {
	if !n.Kind().Is(values.String | values.Number) {
		return 0
	}
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" \"'`,:;()[]=", r) })
	hasWord := func(word string) bool {
		return slices.ContainsFunc(words, func(other string) bool { return strings.HasSuffix("."+strings.TrimSuffix(other, "."), "."+word) })
	}
	return quotesValue*score(hasWord(textOf(n.Value))) + score(hasWord(n.Name))
}

// isQuotedIn reports whether a chart's message has one of the user's values.
func (c *check) isQuotedIn(message string) bool {
	return slices.ContainsFunc(slices.Collect(c.root.All()), func(n *setting.Node) bool { return namedBy(message, n) >= quotesValue })
}

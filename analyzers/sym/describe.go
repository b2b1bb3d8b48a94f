package sym

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/analyzers/values"
)

// maxQuoted is the most characters of a constant that a message shows.
const maxQuoted = 40

// String names the value for a message, much as a template would write it.
func (v *Value) String() string { return v.describe(3) }

// PathName returns a path as a message names it: .Values.a.b, or an item of .Values.a.
func PathName(n *values.Node) string {
	switch {
	case n.Parent == nil:
		return ".Values"
	case n.IsItem:
		return "an item of " + PathName(n.Parent)
	}
	return ".Values." + n.String()
}

func (v *Value) describe(depth int) string {
	v = v.Bare()
	if text, ok := v.Str(); ok && !strings.HasPrefix(v.Name, ".") || ok && v.Form == Text {
		return strconv.Quote(phrase.Shorten(text, maxQuoted))
	}
	switch {
	case v.Form == Ref:
		return PathName(v.Node)
	case v.Form == Builtin, v.Form == Dict && v.Name != "", v.Form == Const && v.Kinds == values.String:
		return v.Name
	case v.Form == Const && v.Const != nil:
		return fmt.Sprint(v.Const)
	case v.Form == Dict:
		return v.describeDict()
	case depth == 0:
	case v.Form == Choice:
		if a, b := v.Args[0].describe(depth-1), v.Args[1].describe(depth-1); a != b && v.size < 8 {
			return a + " or " + b
		}
	case v.Form == YAML:
		return "toYaml " + v.Args[0].describe(depth-1)
	case v.Form == Indent, v.Form == Trim, v.Form == Quote:
		return v.Args[0].describe(depth)
	case v.Form == Unknown && v.Name == fieldName:
		key, _ := v.Args[1].Str()
		return "the field " + key + " of " + v.Args[0].describe(depth-1)
	case v.IsResultOf(ItemName):
		return "an item of " + v.Args[0].describe(depth-1)
	case v.IsResultOf(KeyName):
		return "a key of " + v.Args[0].describe(depth-1)
	case v.Form == Unknown && v.Name == contentName:
		return "the content of a file"
	case v.Subject() != nil:
		return "a string made from " + strings.TrimPrefix(v.Subject().describe(depth), "a string made from ")
	case v.Form == Unknown && v.Name != "":
		words := []string{v.Name}
		for _, arg := range v.Args {
			words = append(words, arg.describe(depth-1))
		}
		return "(" + strings.Join(words, " ") + ")"
	}
	if v.Kinds|values.Nil == values.Any {
		return "an unknown value"
	}
	return v.Kinds.String()
}

func (v *Value) describeDict() string {
	var keys []string
	for i := len(v.Entries) - 1; i >= 0; i-- {
		if v.Entries[i].Spread || len(v.Entries) > 8 {
			return "a map"
		}
		keys = append(keys, v.Entries[i].Key)
	}
	if keys == nil {
		return "an empty dict"
	}
	return "a dict of " + strings.Join(keys, ", ")
}

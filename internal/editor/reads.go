package editor

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// read is one place that names a key, with all that it reads there on any branch and for any caller.
type read struct {
	// span is the name, less its dot or its quotes.
	span source.Span
	key  string
	// holders are the maps that it is read from, and nodes the values that it gives.
	holders, nodes []*values.Node
	// mixed is set when it may also read a map that is no value, or copies the key into one.
	mixed bool
}

// readIndex knows which values the templates read, and where.
type readIndex struct {
	all    []*read
	at     map[source.Span]*read
	byNode map[*values.Node][]*read
	// computed holds a call for each value whose key is worked out, and not written there. The place is
	// zero for a value that the text of a tpl call reads without spelling its path out from .Values.
	computed map[*values.Node]source.Span
}

func newReadIndex() *readIndex {
	return &readIndex{at: map[source.Span]*read{}, byNode: map[*values.Node][]*read{}, computed: map[*values.Node]source.Span{}}
}

// addChain notes the key that a field chain is about to read.
func (x *readIndex) addChain(seen flow.Sighting) {
	if len(seen.Rest) == 0 || seen.Value.IsRoot() && sym.IsRootKey(seen.Rest[0]) {
		return
	}
	if keys := syntax.Keys(seen.Node); seen.Frame.Template.File == nil {
		if !slices.Contains(keys, "Values") {
			x.addComputed(source.Span{}, seen.Value, seen.Rest[0])
		}
		return
	}
	span := seen.Span()
	for _, key := range seen.Rest[1:] {
		span.End -= len(key) + len(".")
	}
	span.Start = span.End - len(seen.Rest[0])
	// Below .Values, a map of which nothing is known is still one of the values.
	r, keys := x.add(span, seen.Value, seen.Rest[0]), syntax.Keys(seen.Node)
	r.mixed = r.mixed || contentOf(seen.Value).open && !slices.Contains(keys[:len(keys)-len(seen.Rest)], "Values")
}

func (x *readIndex) add(span source.Span, from *sym.Value, key string) *read {
	r := x.at[span]
	if r == nil {
		r = &read{span: span, key: key}
		x.at[span], x.all = r, append(x.all, r)
	}
	c := contentOf(from)
	r.mixed = r.mixed || slices.ContainsFunc(c.fields, func(field sym.Entry) bool { return field.Key == key })
	for _, holder := range c.paths {
		r.holders = appendNew(r.holders, holder)
	}
	return r
}

func (x *readIndex) addComputed(at source.Span, from *sym.Value, key string) {
	for _, holder := range contentOf(from).paths {
		if n := holder.Find(key); n != nil {
			x.computed[n] = at
		}
	}
}

// finish adds the calls, and looks the keys up. By now the walk has made each that is a value, and no method.
func (x *readIndex) finish(facts *flow.Facts) {
	x.addCalls(facts)
	for _, r := range x.all {
		for _, holder := range r.holders {
			if n := holder.Find(r.key); n != nil {
				r.nodes, x.byNode[n] = append(r.nodes, n), append(x.byNode[n], r)
			}
		}
	}
}

// addCalls notes the keys that functions are given as strings.
func (x *readIndex) addCalls(facts *flow.Facts) {
	for _, name := range []string{"index", "dig", "get", "hasKey", "set", "unset", "pick", "omit"} {
		for _, call := range facts.Calls[name] {
			count := len(call.Args)
			if count < 2 {
				continue
			}
			from, first, end := call.Args[0], 1, count
			switch name {
			case "dig":
				from, first, end = call.Args[count-1], 0, count-2
			case "set":
				end = 2
			}
			for i := first; i < end && from != nil; i++ {
				if below := x.addArgument(facts, call, i, from); name == "index" || name == "dig" {
					from = below
				}
			}
		}
	}
}

// addArgument notes an argument that is a key of a map, and returns what is under it, or nil.
func (x *readIndex) addArgument(facts *flow.Facts, call *flow.Call, i int, from *sym.Value) (below *sym.Value) {
	literal, isLiteral := syntax.Operand(call.ArgNode(i)).(*parse.StringNode)
	if isLiteral && call.Frame.Template.File != nil {
		start := int(literal.Pos) + len(`"`)
		r := x.add(call.Frame.Template.File.Span(start, start+len(literal.Quoted)-len(`""`)), from, literal.Text)
		r.mixed = r.mixed || call.Func == "pick" || contentOf(from).open
	}
	for _, c := range facts.Cases(call.Args[i]) {
		key, ok := c.Value.Str()
		if !ok {
			if c.Value.Kinds.Is(values.Number) && from.Form == sym.Ref {
				below = facts.Ref(from.Node.Item())
			}
			continue
		}
		if below = facts.Key(from, key); !isLiteral || call.Frame.Template.File == nil && !strings.Contains(call.Node.String(), ".Values") {
			x.addComputed(call.Span(), from, key)
		}
	}
	return below
}

package flow

import (
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
)

// skip notes code that the walk does not enter here. It counts at the end, unless it was entered elsewhere.
func (e *interp) skip(n parse.Node) {
	if body, ok := n.(*parse.ListNode); ok && (body == nil || e.walked[body]) {
		return
	}
	if !e.noted[n] {
		e.noted[n] = true
		e.skipped = append(e.skipped, skipped{e.chartOf(), n, e.pathsUsedWhole(n)})
	}
}

// pathsUsedWhole returns the paths that code names only as the dot or as a variable, which a scan of its text cannot tell.
func (e *interp) pathsUsedWhole(code parse.Node) []*Value {
	var paths []*Value
	syntax.Walk(code, func(n parse.Node) bool {
		v := e.null
		if variable, ok := n.(*parse.VariableNode); ok && len(variable.Ident) == 1 {
			v = e.variable(variable.Ident[0]).value
		} else if n.Type() == parse.NodeDot {
			v = e.dot
		}
		if v.Form == Ref && v.Node.Parent != nil {
			paths = appendNew(paths, v)
		}
		return true
	})
	return paths
}

// scanUnwalked counts the names in all code that may run and that the walk did not enter.
func (e *interp) scanUnwalked(root *chart.Chart) {
	for _, c := range root.All() {
		for _, t := range c.Templates {
			e.Incomplete = e.Incomplete || t.Tree().Root == nil
		}
		if e.filesRun {
			for _, path := range slices.Sorted(maps.Keys(c.Files)) {
				e.mention(c, c.Files[path].Text)
			}
		}
		if c.Values != nil {
			e.mentionExamples(c, c.Values.Text)
		}
		for _, known := range e.tree.Of(c).Known {
			for _, code := range Templated(known.Value) {
				e.mention(c, code)
			}
		}
	}
	for _, covered := range e.beneath {
		e.consume(covered)
	}
	defer e.consumeChanged()
	for len(e.skipped) > 0 {
		next := e.skipped[0]
		e.skipped = e.skipped[1:]
		if body, ok := next.node.(*parse.ListNode); !ok || !e.walked[body] {
			e.scan(next.chart, next.node)
			for _, path := range next.paths {
				e.consume(path)
			}
		}
	}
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

// consumeChanged counts what set and merge put into a path as read, where the path is read whole in a way that the change did not show in.
func (e *interp) consumeChanged() {
	for _, target := range e.changedPaths {
		for n := target.Node; n != nil; n = n.Parent {
			if e.Reach(n) == Whole || n.FindItem() != nil && n != target.Node {
				e.consume(target)
			}
		}
	}
}

// Made reports whether set or merge may give the path a value.
func (u *usage) Made(n *values.Node) bool { return u.made[n] }

// mentionExamples counts the values that the comments of values.yaml show being read by the user's own templates.
func (e *interp) mentionExamples(c *chart.Chart, text string) {
	for at := 0; ; {
		next := strings.Index(text[at:], ".Values.")
		if next < 0 {
			return
		}
		start := strings.LastIndexByte(text[:at+next], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		if at = start + len(line); strings.HasPrefix(strings.TrimSpace(line), "#") {
			e.mention(c, line)
		}
	}
}

// mention counts the names in a text that may be run as a template.
func (e *interp) mention(c *chart.Chart, code string) {
	if !strings.Contains(code, "{{") || e.mentioned[code] {
		return
	}
	e.mentioned[code] = true
	if tree := syntax.Parse(code); tree.Root != nil {
		e.skipped = append(e.skipped, skipped{chart: c, node: tree.Root})
		return
	}
	for _, word := range strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune(" \t\n\"(){}|", r) }) {
		e.mentionDefine(c, word)
		if _, keys, found := strings.Cut(word, "."); found {
			e.mentionKeys(c, strings.Split(keys, "."))
		}
	}
}

func (e *interp) scan(c *chart.Chart, n parse.Node) {
	syntax.Walk(n, func(n parse.Node) bool {
		switch n := n.(type) {
		case *parse.FieldNode:
			e.mentionKeys(c, n.Ident)
		case *parse.VariableNode:
			e.mentionKeys(c, n.Ident[1:])
		case *parse.ChainNode:
			e.mentionKeys(c, n.Field)
		case *parse.TemplateNode:
			e.mentionDefine(c, n.Name)
		case *parse.StringNode:
			if !e.mentionDefine(c, n.Text) {
				e.loose[n.Text] = true
			}
		}
		return true
	})
}

func (e *interp) mentionKeys(c *chart.Chart, keys []string) {
	at := slices.Index(keys, "Values")
	if at < 0 {
		if len(keys) > 0 && !slices.ContainsFunc(keys, IsRootKey) {
			for _, key := range keys {
				e.loose[key] = true
			}
		}
		return
	}
	n := e.tree.Of(c)
	for _, key := range keys[at+1:] {
		n = n.Child(key)
	}
	if at+1 < len(keys) {
		e.consume(e.Ref(n))
	}
}

func (e *interp) mentionDefine(c *chart.Chart, name string) bool {
	define := e.names.Lookup(name)
	if define != nil && !e.called[name] {
		if e.called[name] = true; define.Body != nil {
			e.skipped = append(e.skipped, skipped{chart: c, node: define.Body})
		}
	}
	return define != nil
}

// mentionLike counts every define that a computed name may turn out to be.
func (e *interp) mentionLike(name, arg *Value) {
	prefix, suffix := "", ""
	if name.Form == Seq {
		prefix, _ = firstPart(name).Str()
		suffix, _ = name.Args[len(name.Args)-1].Str()
	}
	e.consumeUnlessRoot(arg, false)
	for _, each := range e.names.Names() {
		if strings.HasPrefix(each, prefix) && strings.HasSuffix(each, suffix) {
			e.mentionDefine(e.chartOf(), each)
		}
	}
}

func firstPart(v *Value) *Value {
	for v.Form == Seq {
		v = v.Args[0]
	}
	return v
}

package tally

import (
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Enter records that the walk enters a body.
func (t *Tally) Enter(body *parse.ListNode) { t.walked[body] = true }

// Skip notes code of a chart that the walk does not enter here. It counts at the end, unless it was entered
// elsewhere. valueOf gives the dot and the variables there, which a scan of the text cannot tell.
func (t *Tally) Skip(c *chart.Chart, code parse.Node, valueOf func(name string) *sym.Value) {
	if body, ok := code.(*parse.ListNode); ok && (body == nil || t.walked[body]) {
		return
	}
	if !t.noted[code] {
		t.noted[code] = true
		t.skipped = append(t.skipped, skipped{c, chart.Site{Template: t.At.Template, Node: code}, t.pathsUsedWhole(code, valueOf)})
	}
}

// MentionFiles records that tpl may run a file of a chart whose name is not known.
func (t *Tally) MentionFiles(c *chart.Chart) {
	if !slices.Contains(t.filesRun, c) {
		t.filesRun = append(t.filesRun, c)
	}
}

// pathsUsedWhole returns the paths that code names only as the dot or as a variable.
func (t *Tally) pathsUsedWhole(code parse.Node, valueOf func(name string) *sym.Value) []*sym.Value {
	var paths []*sym.Value
	syntax.Walk(code, func(n parse.Node) bool {
		var v *sym.Value
		if variable, ok := n.(*parse.VariableNode); ok && len(variable.Ident) == 1 {
			v = valueOf(variable.Ident[0])
		} else if n.Type() == parse.NodeDot {
			v = valueOf(".")
		}
		if v != nil && v.Form == sym.Ref && !t.HoldsAllValues(v) && !slices.Contains(paths, v) {
			paths = append(paths, v)
		}
		return true
	})
	return paths
}

// ScanUnwalked counts the names in all code that may run and that the walk did not enter.
func (t *Tally) ScanUnwalked() {
	for _, c := range t.root.All() {
		for _, file := range c.Templates {
			if file.Tree().Root == nil {
				t.Abandon(file, "does not parse")
			}
			for _, problem := range file.Tree().Problems {
				t.Mention(c, problem.Meant)
			}
		}
		if slices.Contains(t.filesRun, c) {
			for _, path := range slices.Sorted(maps.Keys(c.Files)) {
				t.Mention(c, c.Files[path].Text)
			}
		}
		if c.Values != nil {
			t.mentionExamples(c, c.Values.Text)
		}
		for _, known := range t.tree.Of(c).Known {
			for _, code := range sym.Templated(known.Value) {
				t.Mention(c, code)
			}
		}
	}
	for _, covered := range t.domain.Covered {
		t.Consume(covered)
	}
	defer t.consumeChanged()
	for len(t.skipped) > 0 {
		next := t.skipped[0]
		t.skipped = t.skipped[1:]
		if body, ok := next.Node.(*parse.ListNode); !ok || !t.walked[body] {
			t.At = next.Site
			t.scan(next.chart, next.Node)
			for _, path := range next.paths {
				t.Consume(path)
			}
		}
	}
}

// mentionExamples counts the values that the comments of values.yaml show being read by the user's own templates.
func (t *Tally) mentionExamples(c *chart.Chart, text string) {
	for at := 0; ; {
		next := strings.Index(text[at:], ".Values.")
		if next < 0 {
			return
		}
		start := strings.LastIndexByte(text[:at+next], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		if at = start + len(line); strings.HasPrefix(strings.TrimSpace(line), "#") {
			t.Mention(c, line)
		}
	}
}

// Mention counts the names in a text that may be run as a template.
func (t *Tally) Mention(c *chart.Chart, code string) {
	if !strings.Contains(code, "{{") || t.mentioned[mention{c, code}] {
		return
	}
	t.mentioned[mention{c, code}] = true
	if tree := syntax.Parse(code); tree.Root != nil {
		t.skipped = append(t.skipped, skipped{chart: c, Site: chart.Site{Node: tree.Root}})
		return
	}
	for _, action := range strings.Split(code, "{{")[1:] {
		action, _, _ = strings.Cut(action, "}}")
		for _, word := range strings.FieldsFunc(action, func(r rune) bool { return strings.ContainsRune(" \t\n\"\\(){}|", r) }) {
			t.MentionDefine(c, word)
			if _, keys, found := strings.Cut(word, "."); found {
				t.mentionKeys(c, strings.Split(keys, "."))
			}
		}
	}
}

func (t *Tally) scan(c *chart.Chart, n parse.Node) {
	syntax.Walk(n, func(n parse.Node) bool {
		switch n := n.(type) {
		case *parse.FieldNode:
			t.mentionKeys(c, n.Ident)
		case *parse.VariableNode:
			t.mentionKeys(c, n.Ident[1:])
		case *parse.ChainNode:
			t.mentionKeys(c, n.Field)
		case *parse.TemplateNode:
			t.MentionDefine(c, n.Name)
		case *parse.StringNode:
			if !t.MentionDefine(c, n.Text) {
				t.mentionKey(c, n.Text)
			}
		}
		return true
	})
}

func (t *Tally) mentionKeys(c *chart.Chart, keys []string) {
	at := slices.Index(keys, "Values")
	if at < 0 {
		if len(keys) > 0 && !slices.ContainsFunc(keys, sym.IsRootKey) {
			for _, key := range keys {
				t.mentionKey(c, key)
			}
		}
		return
	}
	n := t.tree.Of(c)
	for _, key := range keys[at+1:] {
		n = n.Child(key)
	}
	if at+1 < len(keys) {
		t.Consume(t.domain.Ref(n))
	}
}

// mentionKey counts a key as read wherever the values of a chart have it. The root and items have no key.
func (t *Tally) mentionKey(c *chart.Chart, key string) {
	if top := t.tree.Of(c); key != "" && !slices.Contains(t.loose[key], top) {
		t.loose[key] = append(t.loose[key], top)
	}
}

// MentionDefine counts a define as called, and reports whether there is one of that name.
func (t *Tally) MentionDefine(c *chart.Chart, name string) bool {
	define := t.names.Lookup(name)
	if define != nil && !t.called[name] {
		if t.called[name] = true; define.Body != nil {
			t.skipped = append(t.skipped, skipped{chart: c, Site: chart.Site{Template: define.Template, Node: define.Body}})
		}
	}
	return define != nil
}

// MentionLike counts every define that a computed name may turn out to be.
func (t *Tally) MentionLike(c *chart.Chart, name, arg *sym.Value) {
	prefix, suffix := "", ""
	if name.Form == sym.Seq {
		prefix, _ = sym.FirstPart(name).Str()
		suffix, _ = name.Args[len(name.Args)-1].Str()
	}
	t.ConsumeUnlessRoot(arg, false)
	for _, each := range t.names.Names() {
		if strings.HasPrefix(each, prefix) && strings.HasSuffix(each, suffix) {
			t.MentionDefine(c, each)
		}
	}
}

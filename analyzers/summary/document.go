package summary

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Document is a place in a template that may print an object with immutable fields.
type Document struct {
	Root *flow.Frame
	// Kinds are those that it may have. They are nil if they are not known.
	Kinds []string

	when cond.Cond
	// sealed is set when it may mark its data as immutable.
	sealed bool
	// fields are those that tell which object it is, and those that may be immutable.
	fields []field
	// digest covers when and the fields.
	digest, digestOfWhen digest
}

type field struct {
	node   *layout.Node
	digest digest
}

// MayBe reports whether the document may have one of the kinds. Nil stands for any.
func (d *Document) MayBe(kinds []string) bool {
	return d.Kinds == nil || kinds == nil || slices.ContainsFunc(kinds, func(kind string) bool { return slices.Contains(d.Kinds, kind) })
}

// Documents returns those of the templates that print something which no template of the other version does,
// and says where a budget ran out. It does not change the other summary, so both may work at once.
func (s *Summary) Documents(other *Summary) (documents []*Document, notices []string) {
	var roots []*flow.Frame
	for i, root := range s.Manifests {
		if !slices.Contains(other.outputs, s.outputs[i]) {
			roots = append(roots, root)
		}
	}
	facts := layout.AnalyzeRoots(s.Flow, roots)
	for _, m := range facts.Manifests {
		for _, node := range m.Documents {
			documents = append(documents, s.documents(m.Frame, node)...)
		}
		if s.Flow.Conds.Possible(m.Unknown) {
			// What could not be laid out may still be worked out under given values.
			documents = append(documents, &Document{Root: m.Frame, when: s.Flow.Conds.And(m.Frame.Enabled, m.Unknown), digest: s.digest.root(m.Frame)})
		}
	}
	return documents, facts.Notices
}

// Unlike returns the documents whose objects may differ from those of all the others.
func Unlike(documents, others []*Document) []*Document {
	return slices.DeleteFunc(slices.Clone(documents), func(d *Document) bool {
		return slices.ContainsFunc(others, func(other *Document) bool { return other.digest == d.digest })
	})
}

// documents returns that of a node, or those of a List's items. It leaves out those that no upgrade can be refused for.
func (s *Summary) documents(root *flow.Frame, node *layout.Node) (found []*Document) {
	conds := s.Flow.Conds
	d := &Document{Root: root, Kinds: s.kindsOf(node), when: conds.And(root.Enabled, node.When), sealed: node.Find(sealKey) != nil}
	if items := node.Find("items", "[]"); items != nil && slices.Equal(d.Kinds, []string{"List"}) {
		for _, item := range items {
			found = append(found, s.documents(root, item)...)
		}
		return found
	}
	for _, hook := range node.Find("metadata", "annotations", refs.HookAnnotation) {
		d.when = conds.And(d.when, hook.When.Not())
	}
	mayMatter := func(kind string) bool { return hasImmutableFields(kind) && (kind != "ConfigMap" || d.sealed) }
	if d.when == cond.False || d.Kinds != nil && !slices.ContainsFunc(d.Kinds, mayMatter) {
		return nil
	}
	for child := range node.Children() {
		if child.Key != "metadata" && child.Key != "spec" {
			s.addField(d, child.Key, child)
			continue
		}
		for inner := range child.Children() {
			s.addField(d, child.Key+"."+inner.Key, inner)
		}
	}
	d.digestOfWhen = s.digest.cond(d.when)
	d.digest += d.digestOfWhen
	return []*Document{d}
}

func (s *Summary) addField(d *Document, name string, node *layout.Node) {
	kinds := d.Kinds
	if kinds == nil {
		kinds = []string{""}
	}
	// Annotations matter only where they make the object a hook.
	if (name != "metadata.annotations" || splicesHook(node)) && slices.ContainsFunc(kinds, func(kind string) bool { return !isMutable(kind, name, d.sealed) }) {
		f := field{node, digestOf(kinds[0] + name).and(s.nodeDigest(d.Root, node))}
		d.fields, d.digest = append(d.fields, f), d.digest+f.digest
	}
}

// splicesHook reports whether annotations may get that of a hook from a map that the template has built.
func splicesHook(annotations *layout.Node) bool {
	for child := range annotations.Children() {
		if v := child.Printed(); v != nil && v.Contains(0, func(part *sym.Value) bool {
			return slices.ContainsFunc(part.Entries, func(e sym.Entry) bool { return e.Key == refs.HookAnnotation })
		}) {
			return true
		}
	}
	return false
}

func (s *Summary) kindsOf(document *layout.Node) (kinds []string) {
	for key := range document.Named("kind") {
		for n := range key.Children() {
			forms := n.Text.Forms(s.Flow.Conds, n.When)
			for _, form := range forms {
				kind, known := form.Constant()
				if !known || n.Kind != layout.Scalar {
					return nil
				}
				kinds = append(kinds, kind)
			}
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func (s *Summary) nodeDigest(root *flow.Frame, n *layout.Node) digest {
	d := digestOf(n.Key).and(digest(n.Kind)<<8 | digest(n.Style)).and(s.digest.cond(n.When))
	forms := n.Text.Forms(s.Flow.Conds, n.When)
	switch {
	case n.Value != nil:
		d = d.and(s.digest.value(n.Value))
	case n.Kind == layout.Opaque, n.Style == layout.Block, forms == nil && s.Flow.Conds.Possible(n.When):
		// The layout does not hold the text, so any change to the template may be one to it.
		d = d.and(s.digest.root(root))
	}
	for _, form := range forms {
		text := s.digest.cond(form.When)
		for _, part := range form.Parts {
			if part.Value != nil {
				text = text.and(s.digest.value(part.Value))
			} else {
				text = text.and(digestOf(part.Text))
			}
		}
		d += text
	}
	for child := range n.Children() {
		d = d.and(s.nodeDigest(root, child))
	}
	return d
}

package specimen

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

const (
	// maxUnion bounds the optional keys of a mapping that are tried in pairs. Fields that exclude each other come in small mappings.
	maxUnion = 6
	// maxItems bounds the optional items of a list among which repeats are looked for.
	maxItems = 256
	// maxChoice is the size of the largest printed value whose alternatives each get a turn.
	maxChoice = 16
)

// worth says how much of a node validation can judge.
type worth uint8

const (
	// nothing is text of the user's or of a dependency, or text that any string will do for.
	nothing worth = iota
	// presence is a field whose value the user gives. All that can be wrong is that it is there.
	presence
	// content is a field with text or a default of the chart's.
	content
)

// goal is a condition that some setting should meet.
type goal struct {
	when  cond.Cond
	worth worth
	// isLabel is set when it prints a label of the resource itself.
	isLabel bool
	// met has a bit for each setting that does.
	met uint32
}

// goals holds what the settings of a resource should print between them.
type goals struct {
	*study
	list   []*goal
	byCond map[cond.Cond]*goal
	// inLabels is set while those of the labels are collected.
	inLabels bool
	// seen holds the keys, items and splices that are goals, by their text.
	seen map[layout.Origin]bool
	// pairs holds the siblings that may be refused together, and not apart.
	pairs [][2]*goal
}

// aim makes a goal of a condition, unless it is one already. It returns nil if nobody can meet it.
func (g *goals) aim(when cond.Cond, w worth) *goal {
	found := g.byCond[when]
	if found == nil && g.Conds.Possible(when) {
		found = &goal{when: when}
		g.list, g.byCond[when] = append(g.list, found), found
	}
	if found != nil {
		found.worth, found.isLabel = max(found.worth, w), found.isLabel || g.inLabels
	}
	return found
}

// collect finds the goals below a key, an item or a document.
func (g *goals) collect(parent *layout.Node) (best worth) {
	var optional []*layout.Node
	isBare, isFilled := true, false
	for n := range parent.Children() {
		if n.Again || parent == g.resource.Node && !g.isValidated(n) {
			continue
		}
		isBare, isFilled = false, isFilled || n.When == parent.When
		if parent.Key == "metadata" && parent.Parent == g.resource.Node || parent == g.resource.Node {
			g.inLabels = g.isLabels(n)
		}
		w := g.worthOf(n)
		if best = max(best, w); w == nothing || n.When == parent.When {
			continue
		}
		// Text that lands in several places by path has a node for each, and validation says the same of all.
		if g.seen[n.At] {
			w = presence
		}
		if g.seen[n.At] = n.Kind != layout.Scalar; g.aim(n.When, w) != nil && (n.Kind == layout.Key || n.Kind == layout.Item) {
			optional = append(optional, n)
		}
		if parent.Parent == g.resource.Node && (n.Key == "name" || n.Key == "selector") {
			g.aim(g.Conds.And(parent.When, n.When.Not()), content)
		}
	}
	if len(optional) > 1 {
		g.pair(optional)
	}
	// A key with nothing under it is null, which a custom kind may refuse anywhere.
	if !isBare && !isFilled && (g.isCustom || parent.Key == "selector" || parent.Key == "matchLabels") {
		empty := parent.When
		for n := range parent.Children() {
			empty = g.Conds.And(empty, n.When.Not())
		}
		g.aim(empty, content)
	}
	if isBare && !isVendored(parent.At) {
		return content
	}
	return best
}

func (g *goals) worthOf(n *layout.Node) worth {
	switch {
	case n.Key == "args" || n.Key == "command":
		return presence
	case n.Kind == layout.Key || n.Kind == layout.Item:
		return g.collect(n)
	case n.Kind == layout.Splice:
		// What the user fills in would only hide what its mapping lacks.
		if n.Value.Contains(0, func(v *sym.Value) bool { return hasDefault(v) && v.Kinds.May(values.Collection) }) ||
			!isVendored(n.At) && (n.Value.Form == sym.Dict || n.Value.Form == sym.List) && !n.Value.HasSpread() {
			return content
		}
	case n.Kind == layout.Scalar && !isVendored(n.At):
		if hole := n.Text.Hole(); n.Style == layout.Block || hole != nil && hole.Unwrapped().IsPath() && !hasDefault(hole.Unwrapped()) && !g.isCustom {
			return presence
		}
		g.collectChoices(n)
		return content
	}
	return nothing
}

func hasDefault(v *sym.Value) bool { return v.IsPath() && values.Truth(v.Node.Default) }

func isVendored(at layout.Origin) bool {
	from := at.Literal
	if from == nil && at.Trail != nil {
		from = at.Trail.Action
	}
	return from != nil && from.Site.Template != nil && from.Site.Template.Chart != nil && from.Site.Template.Chart.Vendored
}

// collectChoices aims at each text of the chart's that a scalar may be, as with ternary or default, where few texts will do.
func (g *goals) collectChoices(n *layout.Node) {
	if n.Parent.Key == "value" || n.Parent.Key == "key" || n.Parent.Text != nil || !n.Text.Branches(maxChoice) {
		return
	}
	for _, form := range n.Text.Forms(g.Conds, n.When) {
		isUsers := slices.ContainsFunc(form.Parts, func(part layout.Part) bool {
			return part.Value != nil && part.Value.Contains(sym.Variable, func(v *sym.Value) bool { return v.IsPath() && !hasDefault(v) })
		})
		if !isUsers && g.Conds.Cost(form.When).Guesses() == g.Conds.Cost(n.When).Guesses() {
			g.aim(form.When, content)
		}
	}
}

// pair notes the optional siblings that may clash: any two keys of a small mapping, and two items that say the same.
func (g *goals) pair(siblings []*layout.Node) {
	isList := siblings[0].Kind == layout.Item
	if !isList && len(siblings) > maxUnion {
		return
	}
	siblings = siblings[:min(len(siblings), maxItems)]
	names := make([][]string, len(siblings))
	for i, a := range siblings {
		names[i] = identities(a)
		for j, b := range siblings[:i] {
			first, second := g.byCond[a.When], g.byCond[b.When]
			if !isList && a.Key != b.Key && first.worth == content && second.worth == content || slices.ContainsFunc(names[i], func(name string) bool { return isList && slices.Contains(names[j], name) }) {
				g.pairs = append(g.pairs, [2]*goal{first, second})
			}
		}
	}
}

// identities returns the literal texts of the fields that tell the items of a list apart.
func identities(item *layout.Node) []string {
	var texts []string
	for key := range item.Children() {
		if key.Key == "name" || key.Key == "mountPath" || key.Key == "port" || key.Key == "containerPort" {
			for n := range key.Children() {
				if text, isLiteral := n.Text.Literal(); isLiteral {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}

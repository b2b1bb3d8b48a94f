package editor

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

var (
	// documentedPath matches the path in a comment for a README generator.
	documentedPath = regexp.MustCompile(`(?m)^ *#+ *(?:@(?:param|extra|skip) +(\S+)|(\S+) -- )`)
	// conditionPaths matches the paths of a dependency's condition.
	conditionPaths = regexp.MustCompile(`\bcondition: *["']?([\w., -]+)`)
	dottedPath     = regexp.MustCompile(`[^, ]+`)
)

func (d *Document) renameValue(twins []*values.Node, name string) ([]source.Span, error) {
	s := d.snapshot
	if !isName(name) {
		return nil, fmt.Errorf("a template could not read %q with a dot", name)
	}
	if word, err := values.Decode(name); err != nil || word != name {
		return nil, fmt.Errorf("YAML would not read %s as text", name)
	}
	for _, n := range twins {
		if err := d.checkRenamable(n, name); err != nil {
			return nil, err
		}
	}
	found, isTwin := d.usesOfValue(twins), s.isTwin(twins)
	for _, place := range found.others {
		if r := s.reads.at[place]; r != nil && r.nodes != nil {
			if i := slices.IndexFunc(r.nodes, func(n *values.Node) bool { return !isTwin(n) }); i >= 0 {
				return nil, fmt.Errorf("%s also reads %s", d.where(place), sym.PathName(r.nodes[i]))
			} else if r.mixed {
				return nil, fmt.Errorf("%s also names a key of a map that the templates make", d.where(place))
			}
		}
	}
	if found.unsure != nil {
		return nil, fmt.Errorf("the key at %s may stand for this value, or for another", d.where(found.unsure[0]))
	}
	places := slices.Concat(found.declarations, found.others, examplesOf(twins))
	for _, c := range s.root.All() {
		top := s.values.Of(c)
		inSchema, err := d.usesInSchema(c, twins)
		if err != nil {
			return nil, err
		}
		places = slices.Concat(places, inSchema, pathsIn(c.Values, documentedPath, top, isTwin), pathsIn(c.Requirements, conditionPaths, top, isTwin))
	}
	return places, nil
}

// checkRenamable returns why something other than a template's text depends on the name of a value, if it does.
func (d *Document) checkRenamable(n *values.Node, name string) error {
	s := d.snapshot
	owner, path := s.ownerOf(n)
	taken := n.Parent.Find(name)
	switch computed, isComputed := s.reads.computed[n]; {
	case n.Foreign:
		return errors.New("a dependency that is not in charts/ may read it")
	case len(path) == 1 && n.Key == "global", owner == s.root && path[0] == "tags" && len(owner.Meta.Dependencies) > 0:
		return errors.New("it has a meaning of its own to Helm")
	case slices.ContainsFunc(owner.Subcharts, func(sub *chart.Chart) bool { return s.values.Of(sub) == n }):
		return errors.New("it is the name of a dependency: give that an alias in Chart.yaml")
	case taken != nil && taken != n && (len(taken.Known) > 0 || s.reads.byNode[taken] != nil):
		return fmt.Errorf("the chart has %s already", sym.PathName(taken))
	case isComputed:
		return fmt.Errorf("%s reads it without naming its path", d.where(computed))
	case s.isTable(n.Parent):
		return fmt.Errorf("the templates go through all the keys of %s, whose names may be printed", sym.PathName(n.Parent))
	}
	for _, like := range s.entriesLike(n.Parent) {
		for above := like; above != nil; above = above.Parent {
			if s.isReadWhole(above) {
				return fmt.Errorf("the templates use %s as a whole, so the names of its keys may matter", sym.PathName(above))
			}
		}
	}
	for _, c := range s.root.All() {
		if c.Dependency != nil && len(c.Dependency.ImportValues) > 0 && (c == owner || c.Parent == owner) {
			return fmt.Errorf("import-values copies values of %s, and may copy this one", c.Name)
		}
	}
	return nil
}

// examplesOf returns the keys that are commented out.
func examplesOf(twins []*values.Node) []source.Span {
	var places []source.Span
	for _, n := range twins {
		for _, known := range n.Known {
			if known.Origin == values.FromExample && known.Key.File != nil && known.Key.Text() == n.Key {
				places = append(places, known.Key)
			}
		}
	}
	return places
}

// pathsIn returns the keys of a value within the dotted paths that the groups of a pattern find in a file, which may be nil.
func pathsIn(file *source.File, pattern *regexp.Regexp, top *values.Node, isTwin func(*values.Node) bool) []source.Span {
	if file == nil {
		return nil
	}
	var places []source.Span
	for _, match := range pattern.FindAllStringSubmatchIndex(file.Text, -1) {
		group := match[2+slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 }):]
		for _, path := range dottedPath.FindAllStringIndex(file.Text[group[0]:group[1]], -1) {
			n, at := top, group[0]+path[0]
			for part := range strings.SplitSeq(file.Text[at:group[0]+path[1]], ".") {
				key, _, isList := strings.Cut(part, "[")
				if n = n.Child(key); isTwin(n) {
					places = append(places, file.Span(at, at+len(key)))
				}
				if at += len(part) + len("."); isList {
					n = n.Item()
				}
			}
		}
	}
	return places
}

// usesInSchema returns where a chart's values.schema.json names a value. It follows properties and
// items, and fails if the name also stands under a keyword that may lead to the value in another way.
func (d *Document) usesInSchema(c *chart.Chart, twins []*values.Node) (places []source.Span, err error) {
	key, top := twins[0].Key, d.snapshot.values.Of(c)
	if c.Schema == nil || !strings.Contains(c.Schema.Text, `"`+key+`"`) {
		return nil, nil
	}
	isTwin := d.snapshot.isTwin(twins)
	leadsThere := func(n *values.Node) bool {
		return slices.ContainsFunc(twins, func(twin *values.Node) bool { return twin.IsWithin(n) }) || n == top && top.Find("global") != nil
	}
	// Tabs are for layout alone in JSON, and YAML allows them in fewer places.
	keywords, problem := values.Outline(&source.File{Text: strings.ReplaceAll(c.Schema.Text, "\t", " ")})
	if problem != nil {
		return nil, fmt.Errorf("%s does not parse", d.relative(c.Schema.Path))
	}
	add := func(quoted source.Span) { places = append(places, c.Schema.Span(quoted.Start+1, quoted.End-1)) }
	var walk func([]values.Written, *values.Node)
	walk = func(keywords []values.Written, n *values.Node) {
		if !leadsThere(n) {
			return
		}
		for _, keyword := range keywords {
			switch keyword.Name {
			case "properties":
				for _, property := range keyword.Parts {
					if child := n.Child(property.Name); isTwin(child) {
						add(property.Key)
					} else {
						walk(property.Parts, child)
					}
				}
			case "required":
				for _, item := range keyword.Parts {
					if item.Value == key && isTwin(n.Child(key)) {
						add(item.Span)
					}
				}
			case "items", "additionalProperties":
				walk(keyword.Parts, n.Item())
			case "allOf", "anyOf", "oneOf":
				for _, alternative := range keyword.Parts {
					walk(alternative.Parts, n)
				}
			case "if", "then", "else", "not":
				walk(keyword.Parts, n)
			case "$ref", "patternProperties", "dependencies", "dependentRequired", "dependentSchemas":
				if !strings.Contains(keyword.Span.Text(), "://") && (keyword.Name == "$ref" || strings.Contains(keyword.Span.Text(), `"`+key+`"`)) {
					err = fmt.Errorf("%s may name it by way of %s", d.where(c.Schema.Span(keyword.Key.Start, keyword.Key.End)), keyword.Name)
				}
			}
		}
	}
	walk(keywords, top)
	return places, err
}

package editor

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart/source"
)

// Renamable returns the place of the name of the value or the define under a cursor.
func (d *Document) Renamable(offset int) (source.Span, error) {
	if w, _ := d.wordAt(offset); w.namesDefine() {
		return d.span(w.Range), nil
	}
	place, nodes := d.valuesAt(offset)
	if nodes == nil {
		return place, errors.New("only a key of the values or the name of a define can be renamed")
	}
	if strings.ContainsAny(place.Text()[:min(1, len(place.Text()))], `"'`) {
		place.Start, place.End = place.Start+1, place.End-1
	}
	return place, nil
}

// Rename returns the places at which to write a new name for the value or the define under a cursor. If that
// may not be every use, it says why and returns none. The snapshot must have been made from the same buffers.
func (d *Document) Rename(offset int, name string) ([]source.Span, error) {
	old, err := d.Renamable(offset)
	if err != nil {
		return nil, err
	}
	places, err := d.rename(offset, name)
	isVendored := func(place source.Span) bool { return ChartOf(d.snapshot.root, place.File.Path).Vendored }
	if i := slices.IndexFunc(places, isVendored); i >= 0 {
		err = fmt.Errorf("it is in a dependency that is not this chart's to edit, at %s", d.where(places[i]))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot rename %s: %w", old.Text(), err)
	}
	return sortedSpans(places), nil
}

func (d *Document) rename(offset int, name string) ([]source.Span, error) {
	s := d.snapshot
	if broken := s.broken(); broken != nil {
		return nil, fmt.Errorf("%s does not parse, and may use it", d.relative(slices.Min(broken)))
	}
	if len(s.flow.Notices) > 0 {
		return nil, errors.New(s.flow.Notices[0])
	}
	if w, _ := d.wordAt(offset); w.namesDefine() {
		return d.renameDefine(w.text, name)
	}
	_, nodes := d.valuesAt(offset)
	return d.renameValue(s.twinsOf(nodes[0]), name)
}

// broken returns the paths of the files of the release that do not parse.
func (s *Snapshot) broken() []string {
	paths := slices.Clone(s.repaired)
	for _, problem := range s.values.Problems {
		if !problem.OnlyHelm3 {
			paths = append(paths, problem.Span.File.Path)
		}
	}
	for _, t := range s.root.TemplatesInOrder() {
		if t.Tree().Root == nil {
			paths = append(paths, t.File.Path)
		}
	}
	return paths
}

func (d *Document) renameDefine(old, name string) ([]source.Span, error) {
	s := d.snapshot
	found := d.usesOfDefine(old)
	switch {
	case name == "" || strings.ContainsAny(name, "\"`\\\n\r"):
		return nil, fmt.Errorf("%q cannot be the name of a define", name)
	case name != old && s.root.Namespace().Lookup(name) != nil:
		return nil, fmt.Errorf("there is a define named %s already", name)
	case found.declarations == nil:
		return nil, errors.New("the chart does not define it")
	case s.root.IsLibrary():
		return nil, errors.New("the charts that depend on this library call it by that name")
	}
	for _, c := range s.root.All() {
		for _, absent := range c.Absent {
			if strings.HasPrefix(old, absent.Name+".") && absent.Name != c.Meta.Name {
				return nil, fmt.Errorf("the dependency %s is not in charts/, and may call it", absent.Name)
			}
		}
	}
	for _, call := range s.flow.Calls["include"] {
		if _, isLiteral := call.ArgNode(0).(*parse.StringNode); !isLiteral && len(call.Args) > 0 && s.mayName(call.Args[0], old) {
			return nil, fmt.Errorf("%s works out a name that may be this one", d.where(call.Span()))
		}
	}
	return append(found.declarations, found.others...), nil
}

// mayName reports whether a string that is worked out may turn out to be a name.
func (s *Snapshot) mayName(v *sym.Value, name string) bool {
	return slices.ContainsFunc(s.flow.Cases(v), func(c sym.Case) bool {
		if text, ok := c.Value.Str(); ok {
			return text == name
		}
		first, last := c.Value, c.Value
		for first.Form == sym.Seq {
			first = first.Args[0]
		}
		for last.Form == sym.Seq {
			last = last.Args[len(last.Args)-1]
		}
		prefix, _ := first.Str()
		suffix, _ := last.Str()
		return strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
	})
}

// where names a place for a message.
func (d *Document) where(place source.Span) string {
	if place.File == nil {
		return "a string that tpl runs"
	}
	return fmt.Sprintf("%s:%d", d.relative(place.File.Path), place.From().Line)
}

func (d *Document) relative(path string) string {
	relative, _ := filepath.Rel(d.snapshot.root.Path, path) // both are absolute
	return filepath.ToSlash(relative)
}

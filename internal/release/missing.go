package release

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// maxWanted is how many empty values are filled, one by one, to see which a fault is about.
const maxWanted = 16

// missing returns the path of the value for lack of which the fault happens, or nil, and what will do in its place.
func (t *trial) missing() (path []string, filler any) {
	if t.fault.wanted == nil || t.count == 0 {
		return nil, nil
	}
	var empty [][]string
	for _, pattern := range t.fault.wanted() {
		empty = append(empty, emptyPaths(t.valueAt(nil), nil, pattern)...)
	}
	isTaken := func(path []string) bool {
		return slices.ContainsFunc(t.verdicts, func(v verdict) bool { return v.id == t.fault.id && slices.Equal(v.missing, path) })
	}
	if untaken := slices.DeleteFunc(slices.Clone(empty), isTaken); len(untaken) > 0 {
		empty = untaken
	}
	for _, path := range empty[:min(len(empty), maxWanted)] {
		fillers := []any{"filler"}
		// Where the section alone is lacking, text in it could turn a switch on.
		if t.fault.hides && len(t.absentSection(path)) < len(path) {
			fillers = []any{nil, "filler"}
		}
		for _, filler := range fillers {
			// A filler that only stops the template sooner says less than a value which the chart's message quotes.
			if filled, _ := t.mend(verdict{missing: path, filler: filler}, t.start); !t.persists(filled) && (!t.isMasked(filled) || !t.isQuotedIn(t.fault.reason)) {
				return path, filler
			}
		}
	}
	return nil, nil
}

// valueAt returns what the templates get at a path of keys, or nil.
func (c *check) valueAt(path []string) any {
	var value any = map[string]any(c.base.Values)
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// absentSection returns the shortest start of a path at which there is no value.
func (c *check) absentSection(path []string) []string {
	for len(path) > 1 && c.valueAt(path[:len(path)-1]) == nil {
		path = path[:len(path)-1]
	}
	return path
}

// emptyPaths returns the paths below a value that match a pattern, and are absent or empty. In the pattern "[]" is every entry.
func emptyPaths(value any, path, pattern []string) (empty [][]string) {
	below := func(step string, inner any) {
		empty = append(empty, emptyPaths(inner, append(slices.Clip(path), step), pattern[1:])...)
	}
	table, isMap := value.(map[string]any)
	switch list, _ := value.([]any); {
	case len(pattern) == 0:
		if values.IsEmpty(value) {
			return [][]string{path}
		}
	case pattern[0] == "[]":
		for i, item := range list {
			below(strconv.Itoa(i), item)
		}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			below(key, table[key])
		}
	case isMap || value == nil:
		below(pattern[0], table[pattern[0]])
	}
	return empty
}

var (
	valuesChain = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.Values\.(\w+(?:\.\w+)*)`) })
	dottedWord  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+(?:\.\w+)+`) })
)

// namedAt returns the paths of the values that the action at a site names, and those that the innermost
// test around it names. They are as the chart of the running template sees them.
func namedAt(site chart.Site, running *chart.Chart) (inAction, inTest [][]string) {
	if site.Node == nil {
		return nil, nil
	}
	paths := func(pipe *parse.PipeNode) (paths [][]string) {
		for _, match := range valuesChain().FindAllStringSubmatch(pipe.String(), -1) {
			paths = append(paths, fromRoot(running, strings.Split(match[1], ".")))
		}
		return paths
	}
	inBody := false
	for _, n := range site.Ancestors() {
		switch n := n.(type) {
		case *parse.PipeNode:
			inAction = paths(n)
		case *parse.ListNode:
			inBody = true
		case *parse.IfNode:
			if inBody {
				return inAction, paths(n.Pipe)
			}
		case *parse.WithNode:
			if inBody {
				return inAction, paths(n.Pipe)
			}
		}
	}
	return inAction, nil
}

// namedIn returns the dotted paths in a chart's message.
func namedIn(message string, running *chart.Chart) [][]string {
	var paths [][]string
	for _, word := range dottedWord().FindAllString(message, -1) {
		paths = append(paths, fromRoot(running, strings.Split(strings.TrimPrefix(word, "Values."), ".")))
	}
	return paths
}

// fromRoot turns a path in the values of a chart into the one that the user writes.
func fromRoot(c *chart.Chart, path []string) []string {
	if len(path) > 0 && path[0] == "global" {
		return path
	}
	for ; c.Parent != nil; c = c.Parent {
		path = append([]string{c.Name}, path...)
	}
	return path
}

package values

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// Excludes reports whether the chart's schema forbids flipping some switches together, though it takes the defaults.
func (t *Tree) Excludes(switches []*Node) bool {
	if len(switches) < 2 {
		return false
	}
	if t.exclusions == nil {
		t.exclusions = sync.OnceValue(t.compileExclusions)
	}
	schema := t.exclusions()
	if schema == nil {
		return false
	}
	flipped := t.defaults.Value
	for _, n := range switches {
		flipped = withValue(flipped, n.Path(), !Truth(n.Default))
	}
	return forbids(schema, flipped)
}

// compileExclusions returns the chart's schema, if that may tie one value to another.
func (t *Tree) compileExclusions() *jsonschema.Schema {
	f := t.evidentSchemaOf(t.chart)
	if f == nil || !slices.ContainsFunc([]string{`"if"`, `"not"`, `"oneOf"`}, func(word string) bool { return strings.Contains(f.source.Text, word) }) {
		return nil
	}
	schema, err := CompileSchema(f.root)
	if err != nil || forbids(schema, t.defaults.Value) {
		return nil
	}
	return schema
}

// forbids reports whether a schema refuses values for what they are. What they lack, the user can add.
func forbids(schema *jsonschema.Schema, values any) bool {
	failure, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(values))
	return failed && isExclusion(failure)
}

func isExclusion(failure *jsonschema.ValidationError) bool {
	switch k := failure.ErrorKind.(type) {
	case *kind.Const, *kind.Enum, *kind.Not, *kind.FalseSchema:
		return true
	case *kind.OneOf:
		return len(k.Subschemas) > 1
	case *kind.AnyOf:
		return false
	}
	return slices.ContainsFunc(failure.Causes, isExclusion)
}

// withValue returns a copy of a map with another value at a path.
func withValue(section any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	old, _ := section.(map[string]any)
	copied := make(map[string]any, len(old)+1)
	maps.Copy(copied, old)
	copied[path[0]] = withValue(old[path[0]], path[1:], value)
	return copied
}

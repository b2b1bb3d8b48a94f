package values

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Violation is a value that a chart's schema refuses, or a fault in the schema itself.
type Violation struct {
	Problem
	// Keyword is the schema's demand. It is zero when Span is in the schema already.
	Keyword source.Span
	// Path leads from the chart's .Values to the value, with the index of an item in digits.
	// Reason is the Message without the value's name. It is empty for a fault in the schema.
	Path   []string
	Reason string
	// Missing is set when the fault is that the last key of Path is not there, and Extra when it is that the key is.
	Missing, Extra bool
	// Allowed lists the strings that an enumeration allows.
	Allowed []string
}

// Refusals checks the values that a chart's templates get, when nothing is left to be filled in,
// against its schema. The values have no places, so each Span is in the schema.
func (t *Tree) Refusals(c *chart.Chart, final map[string]any) []Violation {
	f := t.schemaOf(c)
	if f == nil {
		return nil
	}
	compiled, err := f.compiled()
	switch _, unread := errors.AsType[*jsonschema.LoadURLError](err); {
	case unread:
		return nil
	case f.problem != nil:
		return []Violation{{Problem: *f.problem}}
	case err != nil:
		return []Violation{{Problem: f.explain(err)}}
	}
	failure, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(final))
	if !ok {
		return nil
	}
	found := verdict{file: f, values: entryOf("", final, FromDefaults, nil), node: t.nodes[c], final: true}.violations(failure)
	slices.SortFunc(found, func(a, b Violation) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	return found
}

// verdict turns the validator's tree of errors for one chart into violations.
type verdict struct {
	file   *schemaFile
	values *entry
	// node is the chart's .Values.
	node *Node
	// choice is the depth of the keys that the alternatives around a failure choose among, or 0.
	choice int
	// final is set when the values are all that the chart will get, so that nothing can be left for the user to fill in.
	final bool
}

func (v verdict) violations(failure *jsonschema.ValidationError) []Violation {
	at := failure.InstanceLocation
	switch k := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		var found []Violation
		for _, cause := range failure.Causes {
			found = append(found, v.violations(cause)...)
		}
		return found
	case *kind.AdditionalProperties:
		var found []Violation
		for _, key := range k.Properties {
			path := append(slices.Clone(at), key)
			extra := v.violation(failure, path, v.values.nearest(path).Key, "it has no such key")
			extra.Extra = true
			found = append(found, extra)
		}
		return found
	case *kind.Required, *kind.Dependency, *kind.DependentRequired:
		if required, ok := k.(*kind.Required); ok && v.final {
			return v.missing(failure, required.Missing)
		}
		// Elsewhere the user can add the key, but an item of a list is complete as written.
		if !v.final && !v.inList(at) {
			return nil
		}
	case *kind.AnyOf, *kind.OneOf:
		if len(failure.Causes) > 0 {
			return v.alternatives(failure)
		}
	}
	if v.isExcused(failure) {
		return nil
	}
	return []Violation{v.violation(failure, at, placeOf(v.values.nearest(at)), reason(failure))}
}

// missing reports each required key that a map lacks.
func (v verdict) missing(failure *jsonschema.ValidationError, keys []string) []Violation {
	var found []Violation
	for _, key := range keys {
		lack := v.violation(failure, failure.InstanceLocation, source.Span{}, "it lacks "+key)
		lack.Path, lack.Missing = append(slices.Clone(lack.Path), key), true
		found = append(found, lack)
	}
	return found
}

// alternatives reports a value that fits no branch of an anyOf or a oneOf.
func (v verdict) alternatives(failure *jsonschema.ValidationError) []Violation {
	var reasons []string
	var nearMisses [][]Violation
	v.choice = cmp.Or(v.choice, len(failure.InstanceLocation)+1)
	for _, cause := range failure.Causes {
		found := v.violations(cause)
		if len(found) == 0 {
			return nil
		}
		first := firstCause(cause)
		if _, wrongType := first.ErrorKind.(*kind.Type); !wrongType || len(first.InstanceLocation) > len(failure.InstanceLocation) {
			nearMisses = append(nearMisses, found)
		}
		reasons = append(reasons, reason(first))
	}
	// The only branch of the right type is the one that was meant.
	if len(nearMisses) == 1 {
		return nearMisses[0]
	}
	at := failure.InstanceLocation
	why := "it fits no alternative (" + strings.Join(slices.Compact(reasons), "; ") + ")"
	return []Violation{v.violation(failure, at, placeOf(v.values.nearest(at)), why)}
}

// isExcused reports whether a failure may be none once the chart is complete and installed.
func (v verdict) isExcused(failure *jsonschema.ValidationError) bool {
	switch failure.ErrorKind.(type) {
	case *kind.OneOf, *kind.Not, *kind.FalseSchema:
		// A reference that was taken out matches everything and evaluates nothing.
		if v.file.incomplete {
			return true
		}
	}
	// An empty default for a required key is how a chart makes the user supply it.
	e := v.values.nearest(failure.InstanceLocation)
	if v.final || e.Origin != FromDefaults || Truth(e.Value) || KindOf(e.Value).May(Bool|Number) || v.inList(failure.InstanceLocation) {
		return false
	}
	switch failure.ErrorKind.(type) {
	case *kind.MinLength, *kind.MinItems, *kind.MinProperties:
		return true
	case *kind.Type:
		if e.Value != nil {
			return false
		}
	}
	if v.choice > 0 && len(failure.InstanceLocation) >= v.choice {
		return true // one of several keys is required
	}
	n := v.node
	for _, key := range failure.InstanceLocation {
		n = n.Child(key)
	}
	return n.Required
}

func (v verdict) inList(path []string) bool {
	e := v.values
	for _, key := range path {
		if e != nil && KindOf(e.Value) == List {
			return true
		}
		e = e.part(key)
	}
	return false
}

// placeOf returns a scalar on one line, and the key of anything else.
func placeOf(e *entry) source.Span {
	if e.Span.Start == e.Span.End || strings.Contains(e.Span.Text(), "\n") || e.Span.Start < e.Key.Start {
		return e.Key
	}
	return e.Span
}

func (v verdict) violation(failure *jsonschema.ValidationError, path []string, at source.Span, why string) Violation {
	_, pointer, _ := strings.Cut(failure.SchemaURL, "#")
	keyword := v.file.locate(append(pointerPath(pointer), failure.ErrorKind.KeywordPath()...))
	name, e := v.name(path), v.values.nearest(path)
	if at.File == nil {
		at, keyword = keyword, source.Span{}
		if len(path) > 0 && e.Origin == FromUser {
			name += ", as set on the command line"
		}
	}
	return Violation{Keyword: keyword, Path: path, Reason: why, Allowed: allowedBy(failure), Problem: Problem{
		Span:      at,
		Message:   fmt.Sprintf("the schema refuses %s: %s", name, why),
		OnlyHelm3: e.Value == nil && e.Origin == FromDefaults && !v.inList(path),
	}}
}

// allowedBy returns the strings of the enumeration that a value is not in.
func allowedBy(failure *jsonschema.ValidationError) []string {
	var allowed []string
	if enum, ok := failure.ErrorKind.(*kind.Enum); ok {
		for _, want := range enum.Want {
			if text, ok := want.(string); ok {
				allowed = append(allowed, text)
			}
		}
	}
	return allowed
}

// name writes a path from the root of the release: redis.hosts[0].name.
func (v verdict) name(path []string) string {
	name, e := v.node.String(), v.values
	for _, step := range path {
		if KindOf(e.Value) == List {
			name += "[" + step + "]"
		} else {
			name += "." + step
		}
		e = e.nearest([]string{step})
	}
	return cmp.Or(strings.TrimPrefix(name, "."), "the values")
}

// firstCause returns a leaf of the tree of errors, the same on every run.
func firstCause(failure *jsonschema.ValidationError) *jsonschema.ValidationError {
	if len(failure.Causes) == 0 {
		return failure
	}
	leaves := make([]*jsonschema.ValidationError, len(failure.Causes))
	for i, cause := range failure.Causes {
		leaves[i] = firstCause(cause)
	}
	return slices.MinFunc(leaves, func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(slices.Compare(a.InstanceLocation, b.InstanceLocation), cmp.Compare(a.SchemaURL, b.SchemaURL), cmp.Compare(reason(a), reason(b)))
	})
}

// reason words one failure as Helm does.
func reason(failure *jsonschema.ValidationError) string {
	switch k := failure.ErrorKind.(type) {
	case *kind.FalseSchema:
		return "it allows no value here"
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
	}
	return failure.ErrorKind.LocalizedString(message.NewPrinter(language.English))
}

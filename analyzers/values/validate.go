package values

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Validate checks the defaults, under the given values, against the schema of
// each enabled chart, as Helm does before it renders. A value from --set has no
// line, so its violation is placed in the schema.
func (t *Tree) Validate() []Violation {
	values := t.underGiven(t.defaults, everyChart)
	charts, enabled := t.chart.All(), enabledUnder(t.chart, values)
	takesPart := func(c *chart.Chart) bool { return enabled[c] }
	if len(enabled) < len(charts) && slices.ContainsFunc(charts, func(c *chart.Chart) bool { return c.Schema != nil }) {
		values = t.underGiven(t.coalesced(takesPart), takesPart)
	}
	return t.validate(t.chart, values, takesPart)
}

// underGiven lays the given values over defaults.
func (t *Tree) underGiven(defaults *entry, takesPart func(*chart.Chart) bool) *entry {
	if t.given == nil {
		return defaults
	}
	return spreadGlobals(t.chart, overlay(spreadGlobals(t.chart, t.given.root, takesPart), defaults), takesPart)
}

func (t *Tree) validate(c *chart.Chart, values *entry, takesPart func(*chart.Chart) bool) []Violation {
	var found []Violation
	if f := t.schemaOf(c); f != nil {
		found = t.validateChart(c, f, values)
	}
	for _, sub := range c.Subcharts {
		if section := values.part(sub.Name); section.isMap() && takesPart(sub) {
			found = append(found, t.validate(sub, section, takesPart)...)
		}
	}
	return found
}

func (t *Tree) validateChart(c *chart.Chart, f *schemaFile, values *entry) []Violation {
	compiled, err := CompileSchema(f.root)
	if _, unread := errors.AsType[*jsonschema.LoadURLError](err); unread {
		return nil
	}
	switch {
	case f.problem != nil:
		return []Violation{{Problem: *f.problem}}
	case err != nil:
		return []Violation{{Problem: f.explain(err)}}
	case t.isUnread(c) || t.given != nil && t.given.problems != nil:
		return nil // The values are not known.
	}
	failure, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(values.Value))
	if !ok {
		return nil
	}
	v := verdict{file: f, values: values, node: t.nodes[c]}
	found := v.violations(failure)
	slices.SortFunc(found, func(a, b Violation) int {
		return cmp.Or(cmp.Compare(a.Span.File.Path, b.Span.File.Path), cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Message, b.Message))
	})
	return found
}

const schemaURL = "file:///" + schemaName

// CompileSchema compiles a decoded values.schema.json. A reference to another document is an error.
func CompileSchema(document any) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	// With no loader for any scheme, nothing outside the file can be read.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	return compiler.Compile(schemaURL)
}

// explain places the reason why the schema does not compile.
func (f *schemaFile) explain(err error) Problem {
	const prefix = "Helm cannot use the schema: "
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			_, pointer, _ := strings.Cut(invalid.URL, "#")
			cause := firstCause(failure)
			path := append(pointerPath(pointer), cause.InstanceLocation...)
			return Problem{Span: f.locate(path), Message: prefix + strings.Join(path, ".") + ": " + reason(cause)}
		}
	}
	message := strings.ReplaceAll(err.Error(), schemaURL, "")
	line := 1
	if missing, ok := errors.AsType[*jsonschema.JSONPointerNotFoundError](err); ok {
		line = f.source.Position(strings.Index(f.source.Text, strings.TrimPrefix(missing.URL, schemaURL)+`"`)).Line
	}
	return Problem{Span: lineAt(f.source, line), Message: prefix + message}
}

// locate returns the key at a path in the schema, or the nearest above it.
func (f *schemaFile) locate(path []string) source.Span {
	if f.places == nil {
		// JSON is YAML, but for some escapes and for tabs.
		text := strings.NewReplacer("\t", " ", `\\`, `\\`, `\/`, "_/", `\u`, "_u").Replace(f.source.Text)
		d := &decoder{cursor: cursor{text: text}, file: f.source}
		f.places = &entry{}
		if doc, err := d.decode([]byte(text)); err == nil {
			f.places = doc.root
		}
	}
	return cmp.Or(f.places.nearest(path).Key, lineAt(f.source, 1))
}

// nearest follows keys and list indexes as far as they go.
func (e *entry) nearest(path []string) *entry {
	for _, step := range path {
		next := e.part(step)
		if i, err := strconv.Atoi(step); err == nil && KindOf(e.Value) == List && 0 <= i && i < len(e.parts) {
			next = e.parts[i]
		}
		if next == nil {
			break
		}
		e = next
	}
	return e
}

package values

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

const schemaName = "values.schema.json"

// schemaFile is a decoded values.schema.json.
type schemaFile struct {
	source *source.File
	root   any
	// problem is set when the file is not JSON.
	problem *Problem
	// incomplete is set when references to other documents were taken out of root.
	incomplete bool
	// compiled compiles root when it is first called.
	compiled func() (*jsonschema.Schema, error)
	// places is read only when a violation needs a line.
	places *entry
}

// schemaOf returns nil for a chart with no schema.
func (t *Tree) schemaOf(c *chart.Chart) *schemaFile {
	if c.Schema == nil || t.schemas[c.Schema] != nil {
		return t.schemas[c.Schema]
	}
	f := &schemaFile{source: c.Schema}
	f.compiled = sync.OnceValues(func() (*jsonschema.Schema, error) { return CompileSchema(f.root) })
	t.schemas[c.Schema] = f
	if err := json.Unmarshal([]byte(c.Schema.Text), &f.root); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line = c.Schema.Position(int(syntax.Offset) - 1).Line
		}
		f.root, f.problem = nil, &Problem{Span: lineAt(c.Schema, line), Message: "the schema is not valid JSON: " + err.Error()}
	}
	if outside := f.cutOutsideReferences(); len(outside) > 0 {
		f.incomplete = true
		t.noteUnread(c, outside...)
	}
	// The validator has the standard drafts built in.
	if f.fansOut() {
		f.root, f.incomplete = true, true
		t.Notices = append(t.Notices, fmt.Sprintf("the schema of %s applies more than %d of its parts to one value: values are not checked against it", c.Name, maxFanOut))
	}
	if draft, ok := lookUp(f.root, []string{"$schema"}).(string); ok && !strings.Contains(draft, "://json-schema.org/") {
		t.noteUnread(c, draft)
	}
	return f
}

func (t *Tree) noteUnread(c *chart.Chart, documents ...string) {
	t.Notices = append(t.Notices, fmt.Sprintf(
		"the schema of %s refers to %s, which chartlint does not read: values are not checked against it",
		c.Name, strings.Join(documents, ", ")))
}

// top returns the schemas of the chart's .Values.
func (f *schemaFile) top() schemas {
	var g gathering
	g.add(schema{file: f}, f.root)
	return g.found
}

// cutOutsideReferences removes each $ref to another document, and returns those documents.
func (f *schemaFile) cutOutsideReferences() []string {
	if !strings.Contains(f.source.Text, `ref"`) && !strings.Contains(f.source.Text, `Ref"`) {
		return nil
	}
	var ids []string
	eachObject(f.root, func(object map[string]any) {
		if id, ok := object["$id"].(string); ok {
			ids = append(ids, strings.TrimSuffix(id, "#"))
		}
	})
	outside := map[string]bool{}
	eachObject(f.root, func(object map[string]any) {
		for _, keyword := range [...]string{"$ref", "$dynamicRef", "$recursiveRef"} {
			target, _ := object[keyword].(string)
			if document, _, _ := strings.Cut(target, "#"); isOutside(document, ids) {
				outside[document] = true
				delete(object, keyword)
			}
		}
	})
	return slices.Sorted(maps.Keys(outside))
}

// isOutside reports whether a document is neither the schema nor one of the ids that it embeds.
func isOutside(document string, ids []string) bool {
	return document != "" && path.Clean(document) != schemaName && !slices.ContainsFunc(ids, func(id string) bool {
		return id == document || strings.HasSuffix(id, path.Join("/", document))
	})
}

// eachObject visits the objects in a JSON value, in no fixed order.
func eachObject(value any, visit func(map[string]any)) {
	switch value := value.(type) {
	case map[string]any:
		visit(value)
		for _, part := range value {
			eachObject(part, visit)
		}
	case []any:
		for _, item := range value {
			eachObject(item, visit)
		}
	}
}

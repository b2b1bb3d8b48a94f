package values

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestSchemaEvidence(t *testing.T) {
	tree := analyze(t, `
-- values.yaml --
port: 80
-- values.schema.json --
{
  "required": ["token"],
  "properties": {
    "port": {"oneOf": [{"type": "integer"}, {"enum": ["http"]}]},
    "mode": {"allOf": [{"$ref": "#/$defs/a~1b"}]},
    "labels": {"type": "object", "additionalProperties": {"type": "string"}},
    "flags": {"patternProperties": {"^is": {"type": "boolean"}}},
    "route": {"$ref": "#/$defs/route"}
  },
  "$defs": {
    "a/b": {"enum": ["on", "off"]},
    "route": {"type": ["object", "null"], "required": ["next"], "properties": {"next": {"$ref": "#/$defs/route"}, "all": {"items": {"$ref": "#/$defs/route"}}}}
  }
}
`, Flags{})
	expect(t, tree, map[string]string{
		"token":           "anything, documented, required",
		"port":            "a number or a string, declared, documented, default=80",
		"mode":            "a string, documented, enum[on off]",
		"labels":          "a map, documented",
		"labels.any":      "a string",
		"labels[]":        "a string",
		"flags.isOn":      "a boolean",
		"flags.other":     "anything",
		"route.next.next": "a map, documented, required",
		"route.all[]":     "a map",
	})
}

func violations(tree *Tree) string {
	var lines []string
	for _, v := range tree.Validate() {
		lines = append(lines, fmt.Sprintf("%s:%d %s", filepath.Base(v.Span.File.Path), v.Span.From().Line, v.Message))
	}
	return strings.Join(lines, "\n")
}

func TestValidate(t *testing.T) {
	const number = `{"properties": {"a": {"type": "integer"}}}`
	for _, test := range []struct {
		name, values, schema string
		flags                Flags
		want                 string
	}{
		{name: "type", values: "b: 1\na: x", schema: number, want: "values.yaml:2 the schema refuses a: got string, want integer"},
		{name: "null", values: "a:", schema: number, want: "values.yaml:1 the schema refuses a: got null, want integer"},
		{name: "mended by the user", values: "a: x", schema: number, flags: Flags{Set: []string{"a=1"}}},
		{name: "removed by the user", values: "a: x", schema: number, flags: Flags{Set: []string{"a=null"}}},
		{
			name: "from a file", values: "a: 1", schema: number, flags: Flags{Files: []string{"prod.yaml"}},
			want: "prod.yaml:1 the schema refuses a: got boolean, want integer",
		},
		{
			name: "from a flag", values: "a: 1", schema: "{\n\t\"title\": \"\\/\\ud83d\\ude00\",\n" + number[1:], flags: Flags{Set: []string{"a=x"}},
			want: "values.schema.json:3 the schema refuses a, as set on the command line: got string, want integer",
		},
		{
			name: "unknown keys", values: "b: 1\na: 1", schema: `{"additionalProperties": false}`,
			want: "values.yaml:1 the schema refuses b: it has no such key\nvalues.yaml:2 the schema refuses a: it has no such key",
		},
		{name: "left to the user", values: "a: ''\nb:", schema: `{"required": ["b", "c"], "properties": {"a": {"minLength": 1}, "b": {"type": "string"}}}`},
		{name: "either left to the user", schema: `{"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}`},
		{
			name: "incomplete item", values: "a:\n- b: 1\n- c: 1", schema: `{"properties": {"a": {"items": {"required": ["b"]}}}}`,
			want: "values.yaml:3 the schema refuses a[1]: missing property 'b'",
		},
		{
			name: "the alternative that was meant", values: "a:\n  b: 1",
			schema: `{"properties": {"a": {"anyOf": [{"type": "string"}, {"properties": {"b": {"type": "string"}}}]}}}`,
			want:   "values.yaml:2 the schema refuses a.b: got number, want string",
		},
		{
			name: "no alternative", values: "a: 1", schema: `{"properties": {"a": {"oneOf": [{"type": "string"}, {"type": "array"}]}}}`,
			want: "values.yaml:1 the schema refuses a: it fits no alternative (got number, want string; got number, want array)",
		},
		{name: "values that are not YAML", values: "a: [", schema: `{"minProperties": 1}`},
		{name: "not JSON", schema: "{\n\"a\": 1\n\"b\": 2}", want: "values.schema.json:3 the schema is not valid JSON: "},
		{name: "not a schema", schema: "{\"properties\": {\n\"a\": {\"type\": \"text\"}}}", want: "values.schema.json:2 Helm cannot use the schema: properties.a.type: "},
		{name: "dangling reference", schema: "{\n\"$ref\": \"#/$defs/a\"}", want: "values.schema.json:2 Helm cannot use the schema: "},
	} {
		t.Run(test.name, func(t *testing.T) {
			archive := fmt.Sprintf("-- values.yaml --\n%s\n-- values.schema.json --\n%s\n-- prod.yaml --\na: true\n", test.values, test.schema)
			got := violations(analyze(t, archive, test.flags))
			// A want that ends in a colon leaves the rest to the library's wording.
			if got != test.want && (!strings.HasSuffix(test.want, ": ") || !strings.HasPrefix(got, test.want)) {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestValidateSubchart(t *testing.T) {
	const archive = `
-- Chart.yaml --
apiVersion: v2
name: app
version: 1.0.0
dependencies: [{name: db, version: 1.0.0, condition: db.enabled}]
-- values.yaml --
db:
  port: http
-- charts/db/Chart.yaml --
{apiVersion: v2, name: db, version: 1.0.0}
-- charts/db/values.yaml --
port: 1
-- charts/db/values.schema.json --
{"properties": {"port": {"type": "integer"}}}
`
	if got, want := violations(analyze(t, archive, Flags{})), "values.yaml:2 the schema refuses db.port: got string, want integer"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := violations(analyze(t, archive, Flags{Set: []string{"db.enabled=false"}})); got != "" {
		t.Errorf("a disabled dependency gave %s", got)
	}
}

func TestOutsideReferencesAreNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the server got a request for %s", r.URL)
	}))
	defer server.Close()
	for _, test := range []struct{ schema, want string }{
		{
			`{"properties": {"a": {"oneOf": [{"$ref": "URL/a.json#/x"}, {"$ref": "other.json"}]}, "b": {"type": "string"}}}`,
			"values.yaml:2 the schema refuses b: got number, want string",
		},
		{`{"$schema": "URL/meta.json"}`, ""},
		{`{"$dynamicRef": "URL/a.json#x"}`, ""},
	} {
		schema := strings.ReplaceAll(test.schema, "URL", server.URL)
		tree := analyze(t, "-- values.yaml --\na: 1\nb: 1\n-- other.json --\nfalse\n-- values.schema.json --\n"+schema, Flags{})
		if got := violations(tree); got != test.want {
			t.Errorf("%s: got %q, want %q", schema, got, test.want)
		}
		if len(tree.Notices) != 1 || !strings.Contains(tree.Notices[0], server.URL) {
			t.Errorf("%s: notices %q", schema, tree.Notices)
		}
	}
}

package kubetypes

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\n"
	for _, test := range []struct{ doc, faults, message string }{
		{"# nothing\n", "", ""},
		{pod + "spec: {priority: 1.00068e+09, nodeName: null, overhead: {cpu: 0.5}}", "", ""},
		{pod + "metadata:\n  labels:\n    a: yes\n    b: 1", "5:metadata.labels.a 6:metadata.labels.b", "cannot unmarshal bool"},
		{pod + "spec:\n  containers:\n  - name: a\n  - Name: b", "6:spec.containers.[].Name", `unknown field "spec.containers[1].Name"`},
		{pod + "metadata:\n  name: a\n  name: b", "5:metadata.name", `duplicate field "metadata.name"`},
		{pod + "spec: {overhead: {cpu: lots}}", "3:spec.overhead.cpu", "quantities must match"},
		{pod + "spec: {priority: 99999999999}", "1:", "int32"},
		{"apiVersion: v1\nkind: Secret\ndata: {a: not encoded}", "3:data.a", "base64"},
		{"kind: Pod", "1:apiVersion", "Required"},
		{"apiVersion: apps/v1\nkind: Deployment\nspec: {}", "3:spec.selector", "Required"},
		{"apiVersion: v1\nkind: List\nmetadata: {name: a}\nitems:\n- {apiVersion: v1, kind: Pod, x: 1}", "5:items.[].x", "unknown field"},
		{"apiVersion: example.com/v1\nkind: Widget\nspec:\n  size: a\n  x: 1", "4:spec.size 5:spec.x", "must be an integer"},
		{"apiVersion: example.com/v1\nkind: Other\nspec: {x: 1}\nmetadata: {x: 1}", "4:metadata.x", "unknown field"},
	} {
		err := withCRD(widgetCRD).Decode([]byte(test.doc))
		faults, _ := errors.AsType[Faults](err)
		var got []string
		for _, f := range faults {
			got = append(got, fmt.Sprintf("%d:%s", f.Line, strings.Join(f.Path, ".")))
		}
		if strings.Join(got, " ") != test.faults || (err == nil) != (test.faults == "") || !strings.Contains(faults.Error(), test.message) {
			t.Errorf("%q: got %v (%v), want %s (%s)", test.doc, got, err, test.faults, test.message)
		}
	}
}

func TestDecodeTellsSyntaxFromFaults(t *testing.T) {
	for _, doc := range []string{"a: b: c", "just text", "- a"} {
		err := (*Schemas)(nil).Decode([]byte(doc))
		if _, refused := errors.AsType[Faults](err); err == nil || refused {
			t.Errorf("%q: got %v, want the parser's error", doc, err)
		}
	}
}

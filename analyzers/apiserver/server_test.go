package apiserver

import (
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/chart/charttest"
)

// answer is a file of testdata/answers.txtar: one document to create, or two to upgrade between.
type answer struct {
	server    Server
	documents []string
	want      string
}

func readAnswer(file txtar.File) answer {
	a := answer{server: Server{Schemas: kubetypes.SchemasOf(func() []string { return nil })}, documents: strings.Split(string(file.Data), "---\n")}
	for line := range strings.Lines(string(file.Data)) {
		if want, ok := strings.CutPrefix(line, "# want "); ok {
			a.want += want
		} else if minor, ok := strings.CutPrefix(line, "# kube 1."); ok {
			a.server.Minor, _ = strconv.Atoi(strings.TrimSpace(minor))
		}
		a.server.ServerSide = a.server.ServerSide || line == "# helm 4\n"
	}
	return a
}

func parse(t *testing.T, doc string) map[string]any {
	t.Helper()
	object, err := Parse([]byte(doc))
	charttest.Must(t, err)
	return object
}

func TestAnswers(t *testing.T) {
	data, err := os.ReadFile("testdata/answers.txtar")
	charttest.Must(t, err)
	for _, file := range txtar.Parse(data).Files {
		t.Run(file.Name, func(t *testing.T) {
			a := readAnswer(file)
			last := a.documents[len(a.documents)-1]
			object := parse(t, last)
			refusals := a.server.Create(object)
			if len(a.documents) == 2 {
				refusals = a.server.Update(parse(t, a.documents[0]), object)
			}
			got := ""
			for _, r := range refusals {
				got += r.String() + "\n"
			}
			if got != a.want {
				t.Errorf("got\n%swant\n%s", got, a.want)
			}
			if !reflect.DeepEqual(object, parse(t, last)) {
				t.Errorf("the object was changed to %v", object)
			}
		})
	}
}

func TestRead(t *testing.T) {
	const account = "apiVersion: v1\nkind: ServiceAccount\n"
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: a, image: a}]\n"
	for _, test := range []struct {
		doc, places string
		cause       Cause
		message     string
	}{
		{"# nothing\n", "", 0, ""},
		{pod + "  priority: 1.00068e+09\n  nodeName: null\n  overhead: {cpu: 0.5}", "", 0, ""},
		{account + "metadata:\n  labels:\n    a: yes\n    b: 1\n  name: a", "5:metadata.labels.a 6:metadata.labels.b", WrongType, "cannot unmarshal bool"},
		{account + "metadata: {name: a}\nsecrets:\n- name: a\n- Name: b", "6:secrets[1].Name", UnknownField, `unknown field "secrets[1].Name"`},
		{account + "metadata:\n  name: a\n  name: b", "5:metadata.name", DuplicateKey, `duplicate field "metadata.name"`},
		{pod + "  overhead: {cpu: lots}", "6:spec.overhead.cpu", WrongType, "quantities must match"},
		{pod + "  priority: 99999999999", "6:spec.priority", WrongType, "int32"},
		{"apiVersion: v1\nkind: Secret\ndata: {a: not encoded}\nmetadata: {name: a}", "3:data.a", WrongType, "base64"},
		{"kind: Pod", "1:apiVersion", Missing, "Required"},
		{"apiVersion: v1\nkind: Deployment", "2:kind", Unserved, "no matches for kind"},
		{"apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Secret, metadata: {name: a}, x: 1}", "4:items[0].x", UnknownField, "unknown field"},
		{"apiVersion: example.com/v1\nkind: Other\nspec: {x: 1}\nmetadata: {x: 1, name: a}", "4:metadata.x", UnknownField, "unknown field"},
	} {
		refusals, err := Server{}.Read([]byte(test.doc))
		charttest.Must(t, err)
		var places []string
		for _, r := range refusals {
			places = append(places, fmt.Sprintf("%d:%s", r.Line, r.Path))
		}
		if strings.Join(places, " ") != test.places || refusals != nil && (refusals[0].Cause != test.cause || !strings.Contains(refusals[0].Message, test.message)) {
			t.Errorf("%q: got %#v, want %s (%s)", test.doc, refusals, test.places, test.message)
		}
	}
}

func TestReadTellsSyntaxFromRefusals(t *testing.T) {
	for _, doc := range []string{"a: b: c", "just text", "- a"} {
		if refusals, err := (Server{}).Read([]byte(doc)); err == nil || refusals != nil {
			t.Errorf("%q: got %v and %v, want the parser's error", doc, refusals, err)
		}
	}
}

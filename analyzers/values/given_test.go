package values

import (
	"reflect"
	"strings"
	"testing"
)

func TestGivenPrecedence(t *testing.T) {
	tree := analyze(t, `
-- one.yaml --
a: &shared {file: 1, later: 1, json: 1}
b: *shared
-- two.yaml --
a: {later: 2}
-- text --
hello
`, Flags{
		Files:     []string{"one.yaml", "two.yaml"},
		SetJSON:   []string{"a.json=3", "a.set=3"},
		Set:       []string{"a.set=4,a.string=4", "list[1]=x"},
		SetString: []string{"a.string=5", "a.read=5"},
		SetFile:   []string{"a.read=text"},
	})
	want := map[string]any{
		"a":    map[string]any{"file": 1.0, "later": 2.0, "json": 3.0, "set": int64(4), "string": "5", "read": "hello\n"},
		"b":    map[string]any{"file": 1.0, "later": 1.0, "json": 1.0},
		"list": []any{nil, "x"},
	}
	clear(tree.given.Values()["a"].(map[string]any))
	if got := tree.given.Values(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for path, file := range map[string]string{"a.file": "one.yaml", "a.later": "two.yaml"} {
		if place := at(tree, path).Place(); place.File == nil || !strings.HasSuffix(place.File.Path, file) {
			t.Errorf("%s is not placed in %s", path, file)
		}
	}
	if at(tree, "a.json").Place().File != nil {
		t.Error("a value from a flag has a place")
	}
}

func TestGivenErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	for want, flags := range map[string]Flags{
		"absent.yaml":    {Files: []string{"absent.yaml"}},
		"absent.txt":     {SetFile: []string{"a=absent.txt"}},
		"--set a":        {Set: []string{"a"}},
		"--set-json a={": {SetJSON: []string{"a={"}},
	} {
		if _, err := ReadGiven(flags); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error naming %s", flags, err, want)
		}
	}
}

func TestLinesThatEndInCR(t *testing.T) {
	tree := analyze(t, "-- prod.yaml --\na: 1\rb: 2\n-- ci/one-values.yaml --\na: 1\rc: 2\n", Flags{Files: []string{"prod.yaml"}})
	for _, key := range []string{"b", "c"} {
		if place := at(tree, key).Place(); place.Text() != key || place.From().Line != 2 {
			t.Errorf("%s is placed on %q at %v", key, place.Text(), place.From())
		}
	}
}

func TestGivenFileThatIsNotYAML(t *testing.T) {
	tree := analyze(t, "-- bad.yaml --\na: 1\nb: c: d\n", Flags{Files: []string{"bad.yaml"}})
	if len(tree.Problems) != 1 || tree.Problems[0].Span.From().Line != 2 {
		t.Errorf("problems: %v", tree.Problems)
	}
}

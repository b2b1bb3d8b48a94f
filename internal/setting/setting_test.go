package setting

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
)

func layer(t testing.TB, name, text string) *Layer {
	l, err := Read(3, source.NewFile(name, []byte(text)))
	charttest.Must(t, err)
	return l
}

func TestEachKeyKeepsThePlaceThatSetIt(t *testing.T) {
	root, err := Merge([]*Layer{
		layer(t, "base", "a:\n  b: 1\n  c: 1\nlist: [{x: 1}, {x: 2}]\ngone: {d: 1}\n"),
		layer(t, "prod", "a: {c: 2}\ngone: null\n"),
		{Assign: values.Flags{Set: []string{"list[1].x=3", "a.e\\.f=4"}}.Apply},
	})
	charttest.Must(t, err)
	var got []string
	for n := range root.All() {
		place := "--set"
		if n.Key.File != nil {
			place = n.Key.File.Path
		}
		got = append(got, n.String()+"@"+place)
	}
	want := `a@prod a.b@base a.c@prod a."e.f"@--set gone@prod list@base list[0]@base list[0].x@base list[1]@base list[1].x@--set`
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}

func TestChanges(t *testing.T) {
	root, err := Merge([]*Layer{layer(t, "f", "a: {b: 1, c: 2}\nlist: [x, z]\n")})
	charttest.Must(t, err)
	a := root.Part("a")
	changes := Changes{}.Filling(a, []string{"d", "e"}, "new").Without(a.Part("b"), root.Part("list").Parts[0])
	want := map[string]any{"a": map[string]any{"c": 2.0, "d": map[string]any{"e": "new"}}, "list": []any{"z"}}
	if got := root.Values(changes); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLimits(t *testing.T) {
	for text, want := range map[string]string{
		"a: " + strings.Repeat("x", maxBytes):          "big is larger than 5 MiB",
		"a: [" + strings.Repeat("1,", maxPieces) + "]": "big is too large",
		"a: [" + strings.Repeat("1,", maxNodes) + "]":  "big: too large: the release has more than 50000 values",
	} {
		l, err := Read(3, source.NewFile("big", []byte(text)))
		if err == nil {
			_, err = Merge([]*Layer{l})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzNeeded merges two files as Helm would, and then has the search find some of their keys again.
func FuzzNeeded(f *testing.F) {
	for seed := range uint64(20) {
		f.Add("a: &a {b: 1, c: [1, {d: 2}, 3]}\ne: *a\nf: {g: {h: 1, i: 2}}\n", "a: {b: null, j: yes}\nf: {g: 1}\nk: [[], {}]\n", seed)
	}
	f.Fuzz(func(t *testing.T, base, over string, seed uint64) {
		var layers []*Layer
		want := map[string]any{}
		for _, text := range []string{base, over} {
			l, err := Read(3, source.NewFile("f", []byte(text)).AsYAML())
			if err != nil || l.Problem != nil {
				return
			}
			decoded, _ := l.Root.Value.(map[string]any)
			layers = append(layers, l)
			values.Merge(want, decoded)
		}
		root, err := Merge(layers)
		if err != nil {
			return
		}
		if got := root.Values(nil); !reflect.DeepEqual(got, want) {
			t.Fatalf("merged %v, want %v", got, want)
		}
		random := rand.New(rand.NewPCG(seed, 0))
		causes := slices.DeleteFunc(slices.Collect(root.All()), func(n *Node) bool { return len(n.Parts) > 0 || random.IntN(4) > 0 })
		if len(causes) > 50 {
			return
		}
		found := root.Needed(nil, func(c Changes) bool { return !slices.ContainsFunc(causes, c.Drops) })
		if !slices.Equal(found, causes) {
			t.Errorf("found %v, want %v", found, causes)
		}
	})
}

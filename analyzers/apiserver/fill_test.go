package apiserver

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// oddValues suit some fields and not others.
var oddValues = []any{nil, "", "a", "A b", "1Gi", "YQ==", "50%", true, int64(0), int64(-1), int64(80), int64(1) << 40, 0.5, map[string]any{}, []any{}, []any{nil}}

// randomValue returns a value that is mostly of the type.
func randomValue(random *rand.Rand, t *kubetypes.Type, depth int) any {
	switch {
	case depth == 0 || random.IntN(40) == 0:
		return oddValues[random.IntN(len(oddValues))]
	case t.Shape == kubetypes.List:
		return []any{randomValue(random, t.Elem(), depth-1), randomValue(random, t.Elem(), depth-1)}[:1+random.IntN(2)]
	case t.Shape == kubetypes.Map:
		return map[string]any{"a": randomValue(random, t.Elem(), depth-1)}
	case t.Shape == kubetypes.Object:
		table, names := map[string]any{}, t.Fields()
		for range min(3, len(names)) {
			name := names[random.IntN(len(names))]
			table[name] = randomValue(random, t.Field(name), depth-1)
		}
		return table
	}
	for {
		if value := oddValues[random.IntN(len(oddValues))]; value != nil && (t.Shape == kubetypes.Any || fits(t.Shape, value)) {
			return value
		}
	}
}

func eachRandomObject(visit func(id kindID, object, other map[string]any)) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, id := range slices.SortedFunc(maps.Keys(linkedKinds()), func(a, b kindID) int { return strings.Compare(a.apiVersion+a.kind, b.apiVersion+b.kind) }) {
		t, _ := (*kubetypes.Schemas)(nil).Lookup(id.apiVersion, id.kind)
		object := func() map[string]any {
			object := map[string]any{}
			for _, name := range t.Fields() {
				object[name] = randomValue(random, t.Field(name), 9)
			}
			object["apiVersion"], object["kind"], object["metadata"] = id.apiVersion, id.kind, map[string]any{"name": "a"}
			delete(object, "status")
			return object
		}
		for range 100 {
			visit(id, object(), object())
		}
	}
}

func TestFillAgreesWithTheDecoder(t *testing.T) {
	decoded := 0
	eachRandomObject(func(id kindID, object, _ map[string]any) {
		want, got := kubetypes.New(id.apiVersion, id.kind), kubetypes.New(id.apiVersion, id.kind)
		err, ok := decodeInto(want, object), fill(reflect.ValueOf(got).Elem(), object)
		if ok != (err == nil) || ok && !equality.Semantic.DeepEqual(got, want) {
			text, _ := json.Marshal(object)
			t.Fatalf("%s\nfill: %t, %+v\nthe decoder: %v, %+v", text, ok, got, err, want)
		}
		if ok {
			decoded++
		}
	})
	if decoded < 1000 {
		t.Errorf("only %d of the objects decode", decoded)
	}
}

// TestAnyObjectGetsAnAnswer gives validation the objects that a real server's recovery from a panic would hide.
func TestAnyObjectGetsAnAnswer(t *testing.T) {
	eachRandomObject(func(_ kindID, object, other map[string]any) {
		for _, r := range (Server{ServerSide: true, Minor: 30}).Update(other, object) {
			if r.Cause == 0 || r.Reason == "" || r.Message == "" {
				t.Fatalf("%v is refused with %#v", object, r)
			}
		}
	})
}

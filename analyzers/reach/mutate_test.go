package reach_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// TestTangledMaps sets and merges maps into each other at random, so that many come to hold themselves.
func TestTangledMaps(t *testing.T) {
	maps := []string{"$x", "$y", "$x.k", "$y.k", ".Values.a", ".Values.b", ".Values.a.k", ".Values.b.k", "(ternary $x $y .Values.flag)"}
	steps := []string{
		`$_ := set %s "k" %s`, `$_ := merge %s %s`, `$_ := mergeOverwrite %s %s`, `$x = merge (deepCopy %s) %s`,
		`$y = mergeOverwrite (toYaml %s | fromYaml) %s`, `$y = dict "k" (default %s %s)`, `$x = merge (omit %s "j") %s`,
	}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(from []string) string { return from[random.IntN(len(from))] }
		var template strings.Builder
		template.WriteString(`{{ $x := dict "k" (dict) }}{{ $y := dict "k" (dict "j" 1) }}`)
		for range 14 {
			fmt.Fprintf(&template, "{{ "+pick(steps)+" }}", pick(maps), pick(maps))
			fmt.Fprintf(&template, `{{ if and %s.k.k (regexMatch "k" (toJson %s)) }}{{ range %s }}x{{ end }}{{ end }}`, pick(maps), pick(maps), pick(maps))
		}
		w := walk(t, "{flag: false, a: {k: {j: 1}}, b: {k: {}}}", template.String()+"HERE")
		if _, ok := w.routeToProbe(); !ok {
			t.Errorf("seed %d: the walk does not get to the end of %s", seed, &template)
		}
	}
}

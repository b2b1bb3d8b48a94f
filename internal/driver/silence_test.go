package driver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/rules/lint"
)

func TestSilenceIsSaidAndReachesNoFurther(t *testing.T) {
	const umbrella = `-- values.yaml --
idle: 1
cache: {size: 1}
-- charts/cache/Chart.yaml --
{apiVersion: v2, name: cache, version: 1.0.0}
`
	var files strings.Builder
	for i := range 70 {
		fmt.Fprintf(&files, "-- conf/%02d.txt --\nplain\n", i)
	}
	for name, c := range map[string]struct {
		archive, notice string
		// rule is one that must still fire.
		rule string
	}{
		"a subchart prints all its values": {
			umbrella + "-- charts/cache/templates/NOTES.txt --\n\n{{ toYaml .Values }}\n",
			"unused-value does not check the values under cache: charts/cache/templates/NOTES.txt:2 uses them all at once", "unused-value",
		},
		"a subchart's template does not parse": {
			umbrella + "-- charts/cache/templates/NOTES.txt --\n{{ if }}\n",
			"unused-value does not check the values under cache: charts/cache/templates/NOTES.txt does not parse", "unused-value",
		},
		"a subchart's values do not parse": {
			umbrella + "-- charts/cache/values.yaml --\n[\n",
			"nil-deref, undefined-value, unknown-override and unused-value do not check the values under cache: Helm cannot read charts/cache/values.yaml", "unused-value",
		},
		"a dependency is absent": {
			"-- Chart.yaml --\n{apiVersion: v2, name: demo, version: 1.0.0, dependencies: [{name: cache, version: 1.0.0}]}\n" +
				"-- values.yaml --\nidle: 1\n-- templates/NOTES.txt --\n{{ include \"cache.host\" dict }}\n",
			`undefined-template does not check the calls of "cache.host": a dependency that is not in charts/`, "unused-value",
		},
		"a manifest does not parse": {
			"-- templates/a.yaml --\n{{ if }}\n-- templates/NOTES.txt --\n{{ include \"demo.absent\" . }}\n",
			"dangling-ref and hook-order do not check which objects the release lacks: templates/a.yaml does not parse", "undefined-template",
		},
		"a library": {
			"-- Chart.yaml --\n{apiVersion: v2, name: demo, version: 1.0.0, type: library}\n-- templates/_a.tpl --\n{{ define \"demo.a\" }}{{ quote }}{{ upper }}{{ end }}\n",
			"do not check a library on its own", "func-args",
		},
		"a loop over many files": {
			files.String() + "-- conf/99.txt --\n{{ .Values.absent.key }}\n" +
				"-- templates/NOTES.txt --\n{{ range $path, $_ := .Files.Glob \"conf/*\" }}{{ tpl ($.Files.Get $path) $ }}{{ end }}\n",
			"", "nil-deref",
		},
		"a loop over many entries": {
			"-- templates/NOTES.txt --\n{{ range splitList \",\" (repeat 70 \"a,\") }}{{ include . $ }}{{ end }}\n",
			"has a range over more than 64 entries", "undefined-template",
		},
	} {
		t.Run(name, func(t *testing.T) {
			found, notices, err := Check(charttest.Load(t, charttest.Write(t, c.archive)), Options{})
			charttest.Must(t, err)
			said := slices.ContainsFunc(notices, func(n lint.Notice) bool { return strings.Contains(n.Message, c.notice) })
			if said != (c.notice != "") {
				t.Errorf("the notices are %v, want %q", notices, c.notice)
			}
			if !slices.ContainsFunc(found, func(f lint.Finding) bool { return f.Rule == c.rule }) {
				t.Errorf("%s is quiet", c.rule)
			}
		})
	}
}

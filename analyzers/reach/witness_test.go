package reach_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/analyzers/reach"
)

func TestPartsAreSolved(t *testing.T) {
	testPaths(t, []pathCase{
		{"text", "type: ClusterIP", `{{ if contains "Node" .Values.type }}HERE{{ end }}`, `type contains "Node"`},
		{"prefix", `url: ""`, `{{ if hasPrefix "https" .Values.url }}HERE{{ end }}`, `url starts with "https"`},
		{"item", "modes: []", `{{ if has "fast" .Values.modes }}HERE{{ end }}`, `modes has "fast"`},
	})
}

func TestWitnessGetsPastAnotherFault(t *testing.T) {
	w := walk(t, "debug: false", `{{ .Values.storage.class }}{{ if .Values.debug }}HERE{{ end }}`)
	route, _ := w.routeToProbe()
	witnesses := w.Witnesses(route, nil, nil)
	if !slices.ContainsFunc(witnesses, func(each reach.Witness) bool { return strings.Contains(w.render(t, each.Values), probeOutput) }) {
		t.Errorf("Helm gets there under none of %v", witnesses)
	}
}

func TestFailingReadIsNoCondition(t *testing.T) {
	w := walk(t, "hosts: []", `{{ range .Values.hosts }}{{ if .Release.IsUpgrade }}HERE{{ end }}{{ end }}`)
	route, _ := w.routeToProbe()
	if when := w.Describe(route); when != "hosts is not empty" {
		t.Errorf("reached when %q", when)
	}
}

func TestWholeNumberComesFromSet(t *testing.T) {
	w := walk(t, "port: 80", `{{ if not (kindIs "float64" .Values.port) }}HERE{{ end }}`)
	route, _ := w.routeToProbe()
	if when := w.Describe(route); when != "port is given with --set" {
		t.Errorf("reached when %q", when)
	}
}

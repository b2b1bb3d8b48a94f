package report

import (
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/strvals"

	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/rules/lint"
)

func TestCommandGivesHelmTheWitness(t *testing.T) {
	shell, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("no bash")
	}
	values := map[string]any{
		"ingress":     map[string]any{"hosts": []any{"it's $HOME `id` \"a,b\"\n"}, "port": 80.0},
		`a.b,c=d[0]\`: "*",
		"tab\there":   true,
		"unset":       nil,
	}
	r := Report{Dir: filepath.FromSlash("/repo")}
	command, err := r.helmCommand(&lint.Proof{
		Chart:   filepath.FromSlash("/repo/-my chart"),
		Witness: reach.Witness{Values: values, Args: []string{"--kube-version", "1.20"}},
	})
	if err != nil || Printable(command) != command {
		t.Fatalf("%q, %v", command, err)
	}
	out, err := exec.Command(shell, "-c", `helm() { printf '%s\0' "$@"; }; `+command).Output()
	if err != nil {
		t.Fatal(err)
	}
	got, others := map[string]any{}, []string{}
	for words := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); len(words) > 0; words = words[1:] {
		if words[0] != "--set-json" {
			others = append(others, words[0])
			continue
		}
		words = words[1:]
		if err := strvals.ParseJSON(words[0], got); err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(got, values) || !reflect.DeepEqual(others, []string{"template", "./-my chart", "--kube-version", "1.20"}) {
		t.Errorf("%s\ngives %#v and %q", command, got, others)
	}
}

package integrations_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Run string
			Env map[string]string
		}
	}
}

func TestActionInterpolatesNothing(t *testing.T) {
	for _, step := range decode[action](t, "../action.yml").Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is pasted into\n%s", step.Run)
		}
	}
}

// runAction runs the action's last step as GitHub would, with the test binary in place of the one it builds.
func runAction(t *testing.T, dir string, with map[string]string) (string, int) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip(err)
	}
	temp := t.TempDir()
	if err := os.Mkdir(filepath.Join(temp, "chartlint"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(must(os.Executable()), filepath.Join(temp, "chartlint", "chartlint")); err != nil {
		t.Skip(err)
	}
	a := decode[action](t, "../action.yml")
	inputs := map[string]string{}
	for name, input := range a.Inputs {
		inputs[name] = input.Default
	}
	maps.Copy(inputs, with)
	step := a.Runs.Steps[len(a.Runs.Steps)-1]
	env := []string{"RUNNER_TEMP=" + temp}
	for variable, expression := range step.Env {
		value, ok := inputs[strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")]
		if !ok {
			t.Fatalf("%s is no input", expression)
		}
		env = append(env, variable+"="+value)
	}
	return run(t, dir, env, bash, "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
}

func TestAction(t *testing.T) {
	tests := []struct {
		name   string
		with   map[string]string
		status int
		starts string
	}{
		{"defaults", nil, 1, "::error file=my chart/templates/NOTES.txt,"},
		{
			"lists", map[string]string{"paths": "my chart\r\n\n", "args": "--only\ndefine-collision\n", "fail-on": "error", "format": "line"},
			0, "my chart/templates/_more.tpl:1:1: warning:",
		},
		{"against itself", map[string]string{"against": "my chart", "semver": "true"}, 0, ""},
		{"against an unknown revision", map[string]string{"against": "--help"}, 2, ""},
		{
			"values", map[string]string{"values": "true", "paths": "my chart", "charts": ".\nmy chart", "format": "line"},
			1, "my chart/templates/NOTES.txt:1:1: error: the template fails",
		},
		{"missing charts", map[string]string{"charts": "absent"}, 2, ""},
		{"missing config", map[string]string{"config": "absent.yaml"}, 2, ""},
		{"missing baseline", map[string]string{"baseline": "absent.json"}, 2, ""},
		{"a path is no code", map[string]string{"paths": "$(echo my chart)"}, 2, ""},
		{"a path is no flag", map[string]string{"paths": "--version"}, 2, ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if out, status := runAction(t, newRepository(t), test.with); status != test.status || !strings.HasPrefix(out, test.starts) {
				t.Errorf("status %d\n%s", status, out)
			}
		})
	}
}

func TestActionWritesAFile(t *testing.T) {
	dir := newRepository(t)
	out, status := runAction(t, dir, map[string]string{"format": "sarif", "output": "my results.sarif"})
	if written := must(os.ReadFile(filepath.Join(dir, "my results.sarif"))); out != "" || status != 1 || !strings.Contains(string(written), `"2.1.0"`) {
		t.Errorf("status %d, output %q, file\n%s", status, out, written)
	}
}

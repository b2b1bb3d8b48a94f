package fix

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/source"
)

func TestPatch(t *testing.T) {
	c := newChart(t, "templates/my file.yaml", "x\na", template, "x\n")
	want := "--- a/templates/my file.yaml\t\n+++ b/templates/my file.yaml\t\n@@ -1,2 +1,2 @@\n x\n" +
		"-a\n\\ No newline at end of file\n+b\n\\ No newline at end of file\n"
	if got := c.fix(false, replacing("a", "b")).Patch(c.dir); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := c.fix(false).Patch(c.dir); got != "" {
		t.Errorf("with no fix, got\n%s", got)
	}
}

func TestGitTakesThePatch(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	files := []string{
		"templates/crlf.yaml", "x\r\na\r\ny\r\n",
		"templates/mixed.yaml", "x\na\r\ny\na\n" + strings.Repeat("z\n", 9) + "a\r\n",
		"templates/bom.yaml", source.BOM + "a\n",
		"templates/unended.yaml", "x\r\na",
		"templates/two wörds.yaml", "a\n",
	}
	if runtime.GOOS != "windows" {
		files = append(files, "templates/\"odd\"\t\\.yaml", "a\n")
	}
	c := newChart(t, files...)
	c.link("templates/link.yaml", "templates/bom.yaml")
	git := func(dir, stdin string, args ...string) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "core.autocrlf=false"}, args...)...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s\n%s", args[0], err, out, stdin)
		}
	}
	git(filepath.Dir(c.dir), "", "init")
	git(c.dir, c.fix(false, replacing("a", "b")).Patch(c.dir), "apply")
	for i := 0; i < len(files); i += 2 {
		c.expect(files[i], strings.ReplaceAll(files[i+1], "a", "b"))
	}
}

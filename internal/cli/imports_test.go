package cli

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
)

// TestImportsFollowTheArchitecture checks that no package depends on one further along the line
// in docs/architecture.md, be it through a package that the line leaves out.
func TestImportsFollowTheArchitecture(t *testing.T) {
	const module = "github.com/chartlint/chartlint/"
	t.Chdir("../..")
	page, err := os.ReadFile("docs/architecture.md")
	charttest.Must(t, err)
	rank := map[string]int{}
	for i, group := range strings.Split(regexp.MustCompile(`.*─▶.*`).FindString(string(page)), "─▶") {
		for name := range strings.SplitSeq(group, ",") {
			rank[strings.TrimSpace(name)] = i + 1
		}
	}
	list, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	charttest.Must(t, err)
	found := map[string]bool{}
	for line := range strings.Lines(string(list)) {
		paths := strings.Fields(line)
		name := path.Base(paths[0])
		found[name] = true
		for _, dependency := range paths[1:] {
			if rank[name] > 0 && strings.HasPrefix(dependency, module) && rank[path.Base(dependency)] > rank[name] {
				t.Errorf("%s depends on %s, which comes after it", paths[0], dependency)
			}
		}
	}
	for name := range rank {
		if !found[name] {
			t.Errorf("the line names %q, which is no package", name)
		}
	}
}

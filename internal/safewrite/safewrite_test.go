package safewrite

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/chartlint/chartlint/chart/charttest"
)

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

// loaded returns the names of the files that Helm's loader gives to a render.
func loaded(t *testing.T, dir string) (names []string) {
	t.Helper()
	top, err := loader.Load(dir)
	charttest.Must(t, err)
	for queue := []*helmchart.Chart{top}; len(queue) > 0; queue = append(queue[1:], queue[0].Dependencies()...) {
		for _, file := range slices.Concat(queue[0].Templates, queue[0].Files) {
			names = append(names, queue[0].Name()+"/"+file.Name)
		}
	}
	slices.Sort(names)
	return names
}

func TestHelmLoadsNothingThatIsStaged(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"top", "top/charts/sub", "linked"} {
		charttest.WriteFile(t, filepath.Join(dir, name, "Chart.yaml"), "apiVersion: v2\nversion: 1.0.0\nname: "+filepath.Base(name))
	}
	for _, name := range []string{"top/templates/a.yaml", "top/templates/deep/a.yaml", "top/charts/sub/templates/a.yaml", "linked/templates/a.yaml", "shared/a.yaml"} {
		charttest.WriteFile(t, filepath.Join(dir, name), "old")
	}
	for link, target := range map[string]string{"top/charts/linked": "linked", "top/templates/shared": "shared"} {
		if err := os.Symlink(filepath.Join(dir, target), filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	all := func() []string {
		return slices.Concat(loaded(t, filepath.Join(dir, "top")), loaded(t, filepath.Join(dir, "top/charts/sub")), loaded(t, filepath.Join(dir, "linked")))
	}
	before := all()
	var b Batch
	for _, name := range []string{"top/templates/a.yaml", "top/templates/deep/a.yaml", "top/charts/sub/templates/a.yaml", "linked/templates/a.yaml", "top/templates/shared/a.yaml"} {
		_, err := b.Stage(filepath.Join(dir, name), "new")
		charttest.Must(t, err)
		expectContent(t, filepath.Join(dir, name), "old")
	}
	if after := all(); !slices.Equal(before, after) {
		t.Errorf("Helm loads %q, and before %q", after, before)
	}
	b.Close()
	for folder, want := range map[string]int{"top/charts": 2, "linked": 2, "shared": 1} {
		if left, _ := os.ReadDir(filepath.Join(dir, folder)); len(left) != want {
			t.Errorf("%s holds %v", folder, left)
		}
	}
}

func TestFileOfAnotherOwnerIsWrittenInPlace(t *testing.T) {
	for _, content := range []string{"a", "a longer text"} {
		path := filepath.Join(t.TempDir(), "file")
		charttest.WriteFile(t, path, "before")
		before, err := os.Stat(path)
		charttest.Must(t, err)
		var b Batch
		staged, err := b.Stage(path, content)
		charttest.Must(t, err)
		staged.foreign = true
		charttest.Must(t, staged.Commit())
		b.Close()
		expectContent(t, path, content)
		after, err := os.Stat(path)
		if left, _ := os.ReadDir(filepath.Dir(path)); err != nil || !os.SameFile(before, after) || len(left) != 1 {
			t.Errorf("the file was replaced, or is not alone: %v, %v", left, err)
		}
	}
}

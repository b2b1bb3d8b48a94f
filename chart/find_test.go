package chart_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
)

func TestFind(t *testing.T) {
	dir := charttest.Write(t, `-- README.md --
-- docs/index.md --
-- dist/app-1.0.0.tgz --
-- charts/app/Chart.yaml --
-- charts/app/charts/lib.tgz --
-- charts/app/charts/sub/Chart.yaml --
-- charts/app/charts/sub/templates/a.yaml --
-- charts/app/examples/use/Chart.yaml --
-- charts/more/db/Chart.yaml --
`)
	charttest.Must(t, os.Remove(filepath.Join(dir, "Chart.yaml")))
	charttest.Must(t, os.Symlink("charts/app", filepath.Join(dir, "linked")))
	charttest.Must(t, os.Symlink(".", filepath.Join(dir, "loop")))
	t.Chdir(dir)
	for _, c := range []struct{ paths, charts, failure string }{
		{paths: ".", charts: "charts/app charts/more/db"},
		{paths: "linked", charts: "linked"},
		{paths: "charts/app/charts/sub", charts: "charts/app/charts/sub"},
		{paths: "charts/app/charts/sub/templates/a.yaml charts/app/Chart.yaml charts/app/charts/lib.tgz", charts: "charts/app"},
		{paths: "charts/app/examples/use/Chart.yaml", charts: "charts/app/examples/use"},
		{paths: "dist/app-1.0.0.tgz README.md", charts: "dist/app-1.0.0.tgz"},
		{paths: "docs charts/more", charts: "charts/more/db", failure: "docs: no chart"},
		{paths: "missing charts/app", charts: "charts/app", failure: "missing: "},
	} {
		charts, errs := chart.Find(strings.Fields(c.paths))
		for i, path := range charts {
			charts[i] = filepath.ToSlash(strings.TrimPrefix(path, dir+string(filepath.Separator)))
		}
		equal(t, c.paths, charts, strings.Fields(c.charts)...)
		if c.failure == "" && len(errs) > 0 || c.failure != "" && (len(errs) != 1 || !strings.HasPrefix(errs[0].Error(), c.failure)) {
			t.Errorf("%s: errors %v, want %q", c.paths, errs, c.failure)
		}
	}
}

package editor

import (
	"path/filepath"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
)

func TestValuesFor(t *testing.T) {
	dir := t.TempDir()
	for _, folder := range []string{"one/web", "two/web", "two/api", "two/api/charts/db"} {
		charttest.WriteFile(t, filepath.Join(dir, folder, "Chart.yaml"), "")
		charttest.WriteFile(t, filepath.Join(dir, folder, "values.yaml"), "image: a\nreplicas: 1\n")
	}
	const ours, others = "image: b\nreplcas: 2\nreplicas: 2\n", "services: {}\nimage: b\n"
	for _, test := range []struct{ path, text, want string }{
		{"one/web/values-prod.yaml", others, "one/web"},
		{"one/web/ci/a.yaml", others, "one/web"},
		{"one/web/values/prod.yml", "", "one/web"},
		{"one/web/env/prod.yaml", ours, "one/web"},
		{"one/values.yaml", "", "one/web"},
		{"one/env/prod.yaml", ours, "one/web"},
		{"two/api-values.yaml", "", "two/api"},
		{"two/api/charts/db/values-small.yaml", "", "two/api/charts/db"},

		{"one/web/values.yaml", ours, ""},
		{"one/web/templates/values.yaml", ours, ""},
		{"one/web/files/config.yaml", ours, ""},
		{"one/web/values-map.yaml", "apiVersion: v1\nkind: ConfigMap\n", ""},
		{"one/compose.yaml", others, ""},
		{"one/env/deep/values.yaml", ours, ""},
		{"two/values.yaml", ours, ""},
	} {
		folder, ok := ValuesFor(source.NewFile(filepath.Join(dir, test.path), []byte(test.text)))
		if ok != (test.want != "") || ok && folder != filepath.Join(dir, test.want) {
			t.Errorf("%s: got %s, %v, want %q", test.path, folder, ok, test.want)
		}
	}
}

package charttest

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Fuzz runs check on charts made of a values file, helpers and one manifest. The seeds are the
// manifests of the txtar archives that match a pattern.
//
// The files in the chart's folder are empty: their content is in the loader's overlay.
func Fuzz(f *testing.F, pattern string, check func(t *testing.T, loader *chart.Loader, dir string)) {
	archives, err := filepath.Glob(pattern)
	if err != nil || len(archives) == 0 {
		f.Fatalf("no seeds at %s: %v", pattern, err)
	}
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		addSeeds(f, archive.Files)
	}
	dir := Write(f, "-- values.yaml --\n-- templates/_helpers.tpl --\n-- templates/manifest.yaml --\n")
	f.Fuzz(func(t *testing.T, values, helpers, manifest string) {
		check(t, chart.NewLoader().With(map[string][]byte{
			filepath.Join(dir, "values.yaml"):                []byte(values),
			filepath.Join(dir, "templates", "_helpers.tpl"):  []byte(helpers),
			filepath.Join(dir, "templates", "manifest.yaml"): []byte(manifest),
		}, nil), dir)
	})
}

func addSeeds(f *testing.F, files []txtar.File) {
	var values, helpers string
	var manifests []string
	for _, file := range files {
		switch {
		case file.Name == "values.yaml":
			values = string(file.Data)
		case strings.HasPrefix(path.Base(file.Name), "_"):
			helpers += string(file.Data)
		case strings.HasPrefix(file.Name, "templates/"):
			manifests = append(manifests, string(file.Data))
		}
	}
	for _, manifest := range manifests {
		f.Add(values, helpers, manifest)
	}
}

// CheckSpan fails the test unless a span is inside its file, or is no place.
func CheckSpan(t *testing.T, s source.Span) {
	t.Helper()
	if s.File != nil && (s.Start < 0 || s.End < s.Start || s.End > len(s.File.Text)) {
		t.Fatalf("bytes %d to %d of %s, which has %d", s.Start, s.End, s.File.Path, len(s.File.Text))
	}
}

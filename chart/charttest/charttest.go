// Package charttest puts small charts on disk for tests.
package charttest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/chart"
)

const manifest = "apiVersion: v2\nname: demo\nversion: 0.1.0\nappVersion: \"1.4.2\"\n"

// Write is WriteFiles for the text of a txtar archive.
func Write(t testing.TB, archive string) string {
	t.Helper()
	return WriteFiles(t, txtar.Parse([]byte(archive)).Files)
}

// WriteFiles writes a chart to a temporary folder, which it returns. Without a Chart.yaml the
// chart is named demo. Files named like charts/x.tgz/Chart.yaml are packed into that archive.
func WriteFiles(t testing.TB, files []txtar.File) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(files, func(f txtar.File) bool { return f.Name == "Chart.yaml" }) {
		files = append(slices.Clip(files), txtar.File{Name: "Chart.yaml", Data: []byte(manifest)})
	}
	for _, file := range packNested(t, files) {
		WriteFile(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	return dir
}

// WriteFile writes one file, and the folders above it.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(text), 0o644))
}

// Load returns the chart at path.
func Load(t testing.TB, path string) *chart.Chart {
	t.Helper()
	c, err := chart.NewLoader().Load(path)
	Must(t, err)
	return c
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Pack returns the files of a chart as a .tgz.
func Pack(t testing.TB, files []txtar.File) []byte {
	t.Helper()
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	for _, file := range packNested(t, files) {
		headerErr := archive.WriteHeader(&tar.Header{Name: "chart/" + file.Name, Size: int64(len(file.Data)), Mode: 0o644})
		if _, err := archive.Write(file.Data); err != nil || headerErr != nil {
			t.Fatal(headerErr, err)
		}
	}
	if err := errors.Join(archive.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func packNested(t testing.TB, files []txtar.File) []txtar.File {
	t.Helper()
	var plain []txtar.File
	var names []string
	inside := map[string][]txtar.File{}
	for _, file := range files {
		name, rest, ok := strings.Cut(file.Name, ".tgz/")
		if !ok {
			plain = append(plain, file)
			continue
		}
		if inside[name] == nil {
			names = append(names, name)
		}
		inside[name] = append(inside[name], txtar.File{Name: rest, Data: file.Data})
	}
	for _, name := range names {
		plain = append(plain, txtar.File{Name: name + ".tgz", Data: Pack(t, inside[name])})
	}
	return plain
}

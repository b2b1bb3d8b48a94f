package chart_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
)

const lenders = `-- app/Chart.yaml --
apiVersion: v2
name: app
version: 0.1.0
dependencies:
  - {name: db, version: ^1.0.0, alias: main}
  - {name: db, version: ^1.0.0, alias: spare}
  - {name: base, version: 0.1.0, repository: "file://../base"}
  - {name: queue, version: 9.0.0}
-- base/Chart.yaml --
apiVersion: v2
name: base
version: 0.1.0
dependencies:
  - {name: app, version: 0.1.0, repository: "file://../app"}
  - {name: queue, version: 1.0.0}
-- store/db-1.0.0.tgz/Chart.yaml --
{apiVersion: v2, name: db, version: 1.0.0}
-- store/deep/any-name.tgz/Chart.yaml --
{apiVersion: v2, name: db, version: 1.4.0}
-- store/db/Chart.yaml --
{apiVersion: v2, name: db, version: 2.0.0}
-- store/queue/Chart.yaml --
{apiVersion: v2, name: queue, version: 1.0.0}
-- store/backup.tar.gz --
no archive
`

func TestAbsentDependenciesAreBorrowed(t *testing.T) {
	dir := charttest.Write(t, lenders)
	loader := chart.NewLoader()
	loader.Store = chart.NewStore([]string{filepath.Join(dir, "store")})
	charttest.Must(t, loader.Store.Check())
	c, err := loader.Load(filepath.Join(dir, "app"))
	charttest.Must(t, err)
	var got []string
	for _, sub := range c.All()[1:] {
		if got = append(got, sub.FullName+" "+source.Relative(dir, sub.Path)); !sub.Borrowed || !sub.Vendored {
			t.Errorf("%s would be linted", sub.FullName)
		}
	}
	want := []string{
		"app/charts/main store/deep/any-name.tgz", "app/charts/spare store/deep/any-name.tgz",
		"app/charts/base base", "app/charts/base/charts/queue store/queue",
	}
	if !slices.Equal(got, want) || len(c.Absent) != 1 || !slices.Equal(c.Unfetched(), []string{"queue", "db", "base"}) {
		t.Errorf("got %q, with %d absent and %v unfetched", got, len(c.Absent), c.Unfetched())
	}
	forHelm, err := loader.Helm(filepath.Join(dir, "app"))
	charttest.Must(t, err)
	if deps := forHelm.Dependencies(); len(deps) != 2 || len(deps[0].Dependencies())+len(deps[1].Dependencies()) != 1 {
		t.Errorf("Helm gets %v", deps)
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestStoreRefusesAnArchiveThatUnpacksWithoutEnd(t *testing.T) {
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	charttest.Must(t, tar.NewWriter(zipped).WriteHeader(&tar.Header{Name: "bomb/filler", Size: 1 << 32}))
	_, err := io.CopyN(zipped, zeros{}, 101<<20)
	charttest.Must(t, err)
	charttest.Must(t, zipped.Close())
	path := filepath.Join(t.TempDir(), "bomb.tgz")
	charttest.WriteFile(t, path, packed.String())
	if err := chart.NewStore([]string{filepath.Dir(path)}).Check(); err == nil || !strings.Contains(err.Error(), "bomb.tgz: too large") {
		t.Errorf("got %v", err)
	}
}

// FuzzStore puts an archive with an arbitrary Chart.yaml, cut off anywhere, in a store. What the store lists, it must find.
func FuzzStore(f *testing.F) {
	f.Add("{apiVersion: v2, name: db, version: v1.0}", uint16(0))
	f.Add("name: db\nversion: 1.0.0-rc.1+build\n", uint16(20))
	path := filepath.Join(f.TempDir(), "db.tgz")
	f.Fuzz(func(t *testing.T, manifest string, cut uint16) {
		packed := charttest.Pack(t, []txtar.File{{Name: "values.yaml"}, {Name: "Chart.yaml", Data: []byte(manifest)}})
		charttest.WriteFile(t, path, string(packed[:max(len(packed)-int(cut), 0)]))
		store := chart.NewStore([]string{path})
		charttest.Must(t, store.Check())
		if _, found := store.Find("db", ""); found != (store.Versions("db") != nil) {
			t.Errorf("found is %v, with the versions %v", found, store.Versions("db"))
		}
	})
}

func TestAliasesThatWouldFillTheMemoryAreRefused(t *testing.T) {
	dir := charttest.Write(t, "-- Chart.yaml --\nname: db\nversion: 1.0.0\na: &a "+strings.Repeat("x", 1<<20)+"\nb: ["+strings.Repeat("*a, ", 40)+"]")
	if err := chart.NewStore([]string{dir}).Check(); !errors.Is(err, chart.ErrAliases) {
		t.Errorf("the store says %v", err)
	}
	c, err := chart.NewLoader().Load(dir)
	charttest.Must(t, err)
	if len(c.Problems) != 1 || !strings.Contains(c.Problems[0].Message, chart.ErrAliases.Error()) {
		t.Errorf("the chart has %v", c.Problems)
	}
}

package chart

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
)

// Store finds charts by name and version among folders and archives.
// It is safe for concurrent use. A nil Store holds no chart.
type Store struct {
	index func() (map[string][]stored, error)
}

// stored is one chart of a Store.
type stored struct {
	path    string
	version *semver.Version
}

// NewStore returns the charts at or below the paths. It reads nothing until one is asked for.
func NewStore(paths []string) *Store {
	return &Store{index: sync.OnceValues(func() (map[string][]stored, error) {
		index := map[string][]stored{}
		f := finder{archives: true}
		for _, path := range paths {
			f.stock(path)
		}
		for _, path := range f.charts {
			if name, version, err := identify(path); err == nil {
				index[name] = append(index[name], stored{path, version})
			} else if !errors.Is(err, errNotChart) {
				f.errs = append(f.errs, err)
			}
		}
		for _, namesakes := range index {
			slices.SortStableFunc(namesakes, func(a, b stored) int { return b.version.Compare(a.version) })
		}
		return index, errors.Join(f.errs...)
	})}
}

// Check reports the paths of the store that cannot be read, or that are past a limit.
func (s *Store) Check() error {
	_, err := s.index()
	return err
}

// IsEmpty reports whether the store holds no chart.
func (s *Store) IsEmpty() bool {
	index, _ := s.index() // Check tells of the paths that were left out.
	return len(index) == 0
}

// Find returns the path of the newest chart of a name that a range of versions allows. An empty range allows all.
func (s *Store) Find(name, versions string) (path string, ok bool) {
	for _, each := range s.named(name) {
		if versions == "" || chartutil.IsCompatibleRange(versions, each.version.Original()) {
			return each.path, true
		}
	}
	return "", false
}

// Versions lists the versions in which the store has a chart, the newest first.
func (s *Store) Versions(name string) []string {
	var versions []string
	for _, each := range s.named(name) {
		versions = append(versions, each.version.Original())
	}
	return slices.Compact(versions)
}

func (s *Store) named(name string) []stored {
	if s == nil {
		return nil
	}
	index, _ := s.index() // Check tells of the paths that were left out.
	return index[name]
}

// stock adds the charts of one path of a store.
func (f *finder) stock(path string) {
	abs, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(abs)
	}
	switch failure, ok := errors.AsType[*fs.PathError](err); {
	case ok:
		f.errs = append(f.errs, fmt.Errorf("%s: %w", path, failure.Err))
	case IsArchive(abs):
		f.charts = append(f.charts, abs)
	default:
		f.search(abs)
	}
}

// identify reads the name and the version of a chart folder or archive, and nothing else of it.
func identify(path string) (name string, version *semver.Version, err error) {
	var meta struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	text, err := manifestOf(path)
	if err != nil {
		return "", nil, err
	}
	if err = unmarshal(text, &meta); err == nil {
		version, err = semver.NewVersion(meta.Version)
	}
	if errors.Is(err, ErrAliases) {
		return "", nil, fmt.Errorf("%s: %w: in its Chart.yaml, %w", path, errLimit, err)
	} else if err != nil {
		return "", nil, errNotChart
	}
	return meta.Name, version, nil
}

func manifestOf(path string) (string, error) {
	if IsChart(path) {
		path = filepath.Join(path, "Chart.yaml")
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !IsArchive(path) || !info.Mode().IsRegular() {
		return (&reader{Loader: NewLoader()}).file(path, info)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // only read
	return archivedManifest(path, file)
}

// archivedManifest unpacks an archive as far as its Chart.yaml, which helm package puts first.
func archivedManifest(path string, in io.Reader) (string, error) {
	unzipped, err := gzip.NewReader(in)
	if err != nil {
		return "", errNotChart
	}
	limited := &io.LimitedReader{R: unzipped, N: loader.MaxDecompressedChartSize}
	for archive := tar.NewReader(limited); ; {
		header, err := archive.Next()
		switch {
		case limited.N == 0:
			return "", fmt.Errorf("%s: %w: Helm loads no archive that holds more than %d MiB", path, errLimit, loader.MaxDecompressedChartSize>>20)
		case err != nil:
			return "", errNotChart
		}
		if _, name, _ := strings.Cut(header.Name, "/"); name == "Chart.yaml" {
			text, err := io.ReadAll(io.LimitReader(archive, loader.MaxDecompressedFileSize))
			if err != nil {
				return "", errNotChart
			}
			return string(text), nil
		}
	}
}

package kubetypes

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Limits on one path of --crds. A chart among it has those of any chart as well.
const (
	maxGivenFileBytes = 32 << 20
	maxGivenBytes     = 200 << 20
	maxGivenFiles     = 100_000
)

// ReadDefinitions reads the definitions in a file, a folder or a chart. An error names the file that
// cannot be read, is not YAML or is past a limit, or the path if it holds no definition.
func ReadDefinitions(path string) (*Definitions, error) {
	var r givenReader
	if err := r.read(path); err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("%s: %w", failure.Path, failure.Err)
		}
		return nil, err
	}
	read := DefinitionsOf(r.texts)
	if len(read.kinds) == 0 {
		return nil, fmt.Errorf("%s: it holds no %s of apiextensions.k8s.io/v1", path, definitionKind)
	}
	return read, nil
}

type givenReader struct {
	texts        []string
	bytes, files int
}

func (r *givenReader) read(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		// The separator makes the walk follow a path that is itself a link.
		return filepath.WalkDir(filepath.Clean(path)+string(filepath.Separator), r.visit)
	case strings.HasSuffix(path, ".tgz") || strings.HasSuffix(path, ".tar.gz"):
		return r.chart(path)
	}
	return r.file(path)
}

func (r *givenReader) visit(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	if r.files++; r.files > maxGivenFiles {
		return fmt.Errorf("%s: too large: there are more than %d files to look through", path, maxGivenFiles)
	}
	if !entry.IsDir() {
		// A pipe that nobody named could keep the run waiting.
		if !isManifestName(path) || entry.Type()&^fs.ModeSymlink != 0 {
			return nil
		}
		return r.file(path)
	}
	if _, err := os.Stat(filepath.Join(path, "Chart.yaml")); err == nil {
		if err := r.chart(path); err != nil {
			return err
		}
	} else if entry.Name() != ".git" {
		return nil
	}
	return fs.SkipDir
}

func isManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

func (r *givenReader) chart(path string) error {
	c, err := chart.NewLoader().Load(path)
	if err != nil {
		return err
	}
	for _, each := range c.All() {
		for _, file := range each.CRDs() {
			if err := r.add(file); err != nil {
				return err
			}
		}
	}
	for _, text := range append(definingTexts(c, InTemplates, templateFiles), definingTexts(c, InFiles, otherFiles)...) {
		if err := r.spend(path, len(text)); err != nil {
			return err
		}
		r.texts = append(r.texts, text)
	}
	return nil
}

func (r *givenReader) file(path string) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // only read
	data, err := io.ReadAll(io.LimitReader(in, maxGivenFileBytes+1))
	if err != nil {
		return err
	}
	if len(data) > maxGivenFileBytes {
		return fmt.Errorf("%s: too large: a file of definitions may have %d MiB", path, maxGivenFileBytes>>20)
	}
	return r.add(source.NewFile(path, data).AsYAML())
}

func (r *givenReader) spend(path string, size int) error {
	if r.bytes += size; r.bytes > maxGivenBytes {
		return fmt.Errorf("%s: too large: the files of definitions hold more than %d MiB", path, maxGivenBytes>>20)
	}
	return nil
}

// add keeps the documents of a file. One that an outline might misread, as one with aliases, is written out again.
func (r *givenReader) add(file *source.File) error {
	if err := r.spend(file.Path, len(file.Text)); err != nil {
		return err
	}
	documents, err := Documents(file.Text)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	line := 0
	for _, document := range documents {
		text := document
		if !WellFormed(document) || strings.HasPrefix(document, "{") {
			if err := CheckLimits(document); err != nil {
				return fmt.Errorf("%s:%d: %w", file.Path, line+1, err)
			}
			plain, err := yaml.JSONToYAML([]byte(document))
			if err != nil {
				within, cause := chart.Explain(err)
				return fmt.Errorf("%s:%d: not valid YAML: %s", file.Path, line+within, cause)
			}
			text = string(plain)
			if err := r.spend(file.Path, len(text)-len(document)); err != nil {
				return err
			}
		}
		if strings.Contains(text, definitionKind) {
			r.texts = append(r.texts, text)
		}
		line += strings.Count(document, "\n") + 1
	}
	return nil
}

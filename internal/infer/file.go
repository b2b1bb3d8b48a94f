package infer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/safewrite"
)

// File is the values.schema.json of a chart's folder, which need not exist.
type File struct {
	Path string
	text string
}

// FileOf returns the schema file of a chart, if it is one that inference may replace.
func FileOf(c *chart.Chart) (File, error) {
	if info, err := os.Stat(c.Path); err != nil || !info.IsDir() {
		return File{}, fmt.Errorf("%s is a packaged chart: give the folder that it was made from", c.Path)
	}
	f := File{Path: filepath.Join(c.Path, "values.schema.json")}
	// It is read from disk, as .helmignore may hide it.
	data, err := os.ReadFile(f.Path)
	if os.IsNotExist(err) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	if f.text = source.NewFile(f.Path, data).Text; !values.IsInferred(f.text) {
		return f, fmt.Errorf("%s was not written by chartlint schema: remove it to have it replaced", f.Path)
	}
	return f, nil
}

// Holds reports whether the file has a schema, whatever its line ends.
func (f File) Holds(schema string) bool {
	return strings.TrimSpace(f.text) == strings.TrimSpace(schema)
}

// Write puts a schema in the file.
func (f File) Write(schema string) error { return safewrite.File(f.Path, schema) }

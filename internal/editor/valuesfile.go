package editor

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/config"
)

// maxValuesBytes is the size past which a file on disk is not taken for values. Helm loads none larger in a chart.
const maxValuesBytes = 5 << 20

// ValuesFor returns the folder of the chart that a file holds values for, if it is such a file and no chart's own
// values.yaml. It lies in the chart's folder or beside it, and its name, its folder or most of its keys say what it is.
func ValuesFor(file *source.File) (folder string, ok bool) {
	if ext := filepath.Ext(file.Path); ext != ".yaml" && ext != ".yml" {
		return "", false
	}
	dir, name := filepath.Split(file.Path)
	keys := TopLevelKeys(file.Text)
	if folder, ok = chartAround(file.Path); !ok {
		folder, ok = chartBeside(filepath.Clean(dir), name)
	}
	if !ok || name[0] == '.' || slices.Contains(keys, "apiVersion") && slices.Contains(keys, "kind") {
		return "", false
	}
	inside, _ := filepath.Rel(folder, file.Path) // both are absolute
	switch first, _, _ := strings.Cut(filepath.ToSlash(inside), "/"); first {
	case "values.yaml", "Chart.yaml", "requirements.yaml", "templates", "crds", "files":
		return "", false
	case "ci":
		return folder, true
	}
	if strings.Contains(strings.ToLower(name+filepath.Base(dir)), "values") {
		return folder, true
	}
	defaults, _ := os.ReadFile(filepath.Join(folder, "values.yaml")) // a chart need not have one
	declared := TopLevelKeys(string(defaults))
	foreign := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(declared, key) })
	return folder, 2*len(foreign) < len(keys)
}

// TopLevelKeys returns the keys that start a line of YAML, which need not parse.
func TopLevelKeys(text string) []string {
	var keys []string
	for line := range strings.Lines(text) {
		if key, _, found := strings.Cut(line, ":"); found && key != "" && !strings.ContainsAny(key, " #") {
			keys = append(keys, strings.Trim(key, `"'`))
		}
	}
	return keys
}

// chartAround returns the folder of the innermost chart that holds a file.
func chartAround(path string) (string, bool) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if chart.IsChart(dir) {
			return dir, true
		}
	}
	return "", false
}

// chartBeside returns the chart that is in a file's folder, or else beside that folder. Of several, the file's name must name one.
func chartBeside(dir, name string) (string, bool) {
	for _, holder := range []string{dir, filepath.Dir(dir)} {
		children, _ := os.ReadDir(holder) // one that cannot be read has no chart
		var charts []string
		for _, child := range children {
			if path := filepath.Join(holder, child.Name()); child.IsDir() && chart.IsChart(path) {
				charts = append(charts, path)
			}
		}
		if len(charts) == 0 {
			continue
		}
		if len(charts) > 1 {
			charts = slices.DeleteFunc(charts, func(path string) bool { return !strings.Contains(name, filepath.Base(path)) })
		}
		if len(charts) != 1 {
			break
		}
		return charts[0], true
	}
	return "", false
}

// valuesFilesOf returns a chart's values.yaml, the files that ValuesFor gives to the chart, and those that its configuration names.
func valuesFilesOf(c *chart.Chart, buffers Buffers) []*source.File {
	var files []*source.File
	if c.Values != nil {
		files = append(files, c.Values)
	}
	if c.Vendored {
		return files
	}
	top := c.Path
	if c.Parent == nil {
		top = filepath.Dir(c.Path)
	}
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is left out
		switch ext := filepath.Ext(path); {
		case err != nil || path == top || path == c.Path:
		case entry.IsDir():
			isNear := filepath.Dir(path) == top || strings.HasPrefix(path, c.Path+string(filepath.Separator))
			if !isNear || entry.Name() == "templates" || entry.Name()[0] == '.' || chart.IsChart(path) {
				return fs.SkipDir
			}
		case ext == ".yaml" || ext == ".yml":
			if file := buffers.read(path); file != nil {
				if folder, ok := ValuesFor(file); ok && folder == c.Path {
					files = append(files, file)
				}
			}
		}
		return nil
	})
	if c.Parent != nil || config.Find(c.Path) == "" {
		return files
	}
	settings, _ := config.Load(config.Find(c.Path)) // the linting tells what is wrong with it
	for _, path := range settings.ValuesOf(c.Path) {
		if file := buffers.read(path); file != nil && !slices.ContainsFunc(files, func(f *source.File) bool { return f.Path == path }) {
			files = append(files, file)
		}
	}
	return files
}

// read returns a values file from its buffer or from the disk, or nil.
func (b Buffers) read(path string) *source.File {
	if open := b[path]; open != nil {
		return open.AsYAML()
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxValuesBytes {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return source.NewFile(path, data).AsYAML()
}

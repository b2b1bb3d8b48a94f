package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/ignore"
	"sigs.k8s.io/yaml"
)

// Limits on what is read of a revision for one chart, with the charts that it names by file://.
// The limits of loading a chart apply to what is written.
const (
	maxFileBytes = 32 << 20
	// These two files are parsed here, before the loader sees them.
	maxManifestBytes = 1 << 20
	maxIgnoreBytes   = 64 << 10

	maxBytes = 200 << 20
	maxFiles = 20_000
	maxDepth = 64
	maxLinks = 40
)

// Export writes a chart's folder or archive as the revision has it to the same place below another folder, with the
// charts of the repository that it names by file://. It writes no link, but what the link leads to. The chart's path
// is from the top of the repository, with slashes. It reports false if the revision has no chart there.
func (r *Revision) Export(ctx context.Context, chart, into string) (bool, error) {
	objects, err := openObjects(ctx, r.Top)
	if err != nil {
		return false, err
	}
	defer objects.close()
	e := &export{tree: tree{Revision: r, objects: objects, folders: map[string][]entry{}}, into: into}
	return e.chart(path.Clean(chart))
}

type export struct {
	tree
	into string
	// charts are the paths of those that are written, and entries counts their files and folders.
	charts  []string
	entries int
}

func (e *export) chart(at string) (bool, error) {
	if slices.ContainsFunc(e.charts, func(done string) bool { return at == done || done == "." || strings.HasPrefix(at, done+"/") }) {
		return true, nil
	}
	found, err := e.find(at)
	if err == nil && found.mode == folderMode {
		_, err = e.find(path.Join(at, "Chart.yaml"))
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && found.mode == submoduleMode {
		return false, nil
	} else if err != nil {
		return false, err
	}
	e.charts = append(e.charts, at)
	w := &walk{export: e, top: at, rules: ignore.Empty()}
	if found.mode == folderMode {
		if w.rules, err = e.ignoreRules(at); err != nil {
			return false, err
		}
	}
	// All files are listed first, so that too many are refused before any is written.
	if err := w.visit(found, ".", 0); err != nil {
		return false, err
	}
	var sources []string
	for _, f := range w.files {
		named, err := e.write(f)
		if err != nil {
			return false, err
		}
		sources = append(sources, named...)
	}
	for _, source := range sources {
		if _, err := e.chart(source); err != nil {
			return false, err
		}
	}
	return true, nil
}

// ignoreRules returns those of a chart's .helmignore.
func (e *export) ignoreRules(chart string) (*ignore.Rules, error) {
	found, err := e.find(path.Join(chart, ignore.HelmIgnore))
	if errors.Is(err, fs.ErrNotExist) || err == nil && (found.mode == folderMode || found.mode == submoduleMode) {
		return ignore.Empty(), nil
	} else if err != nil {
		return nil, err
	}
	text, err := e.read(found, maxIgnoreBytes)
	if err != nil {
		return nil, err
	}
	if rules, err := ignore.Parse(bytes.NewReader(text)); err == nil {
		return rules, nil
	}
	return ignore.Empty(), nil // The loader tells of the line that Helm refuses.
}

// file is an entry to write, and its path from the top of the copy.
type file struct {
	from located
	name string
}

// write copies a file, and returns the paths of the charts that it names by file://.
func (e *export) write(f file) (sources []string, err error) {
	limit, base := maxFileBytes, path.Base(f.name)
	isManifest := base == "Chart.yaml" || base == "requirements.yaml"
	if isManifest {
		limit = maxManifestBytes
	}
	data, err := e.read(f.from, limit)
	if err != nil {
		return nil, err
	}
	if isManifest {
		for _, source := range localSources(data) {
			sources = append(sources, path.Join(path.Dir(f.name), source))
		}
	}
	target := filepath.Join(e.into, filepath.FromSlash(f.name))
	if err = os.MkdirAll(filepath.Dir(target), 0o700); err == nil {
		err = os.WriteFile(target, data, 0o600)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("it cannot be copied to a temporary folder: %w", failure.Err)
	}
	return sources, e.failure(f.name, err)
}

// walk lists the files of one chart.
type walk struct {
	*export
	top   string
	rules *ignore.Rules
	files []file
}

// visit adds an entry that has a name within the chart.
func (w *walk) visit(at located, name string, depth int) (err error) {
	whole := path.Join(w.top, name)
	if w.entries++; w.entries > maxFiles {
		return w.failure(whole, fmt.Errorf("%w: the chart holds more than %d files", errTooLarge, maxFiles))
	}
	if at.mode == linkMode {
		if at, err = w.find(at.path); errors.Is(err, fs.ErrNotExist) && w.rules.Ignore(name, kind{}) {
			return nil
		} else if errors.Is(err, fs.ErrNotExist) {
			return w.failure(whole, errors.New("this symbolic link leads to nothing that the revision has"))
		} else if err != nil {
			return err
		}
	}
	switch {
	case at.mode == submoduleMode || name != ignore.HelmIgnore && w.rules.Ignore(name, kind{isDir: at.mode == folderMode}):
		return nil
	case at.mode != folderMode:
		w.files = append(w.files, file{at, whole})
		return nil
	case depth > maxDepth:
		return w.failure(at.path, fmt.Errorf("%w: folders or links are nested more than %d deep", errTooLarge, maxDepth))
	}
	entries, err := w.list(at)
	for _, each := range entries {
		if err == nil {
			err = w.visit(located{each, path.Join(at.path, each.name)}, path.Join(name, each.name), depth+1)
		}
	}
	return err
}

// localSources returns the relative paths of the dependencies that a Chart.yaml names by file://.
func localSources(manifest []byte) (sources []string) {
	var meta struct {
		Dependencies []struct {
			Repository string `json:"repository"`
		} `json:"dependencies"`
	}
	if !strings.Contains(string(manifest), "file://") || yaml.Unmarshal(manifest, &meta) != nil {
		return nil
	}
	for _, dep := range meta.Dependencies {
		if source, isLocal := strings.CutPrefix(dep.Repository, "file://"); isLocal && !path.IsAbs(source) {
			sources = append(sources, source)
		}
	}
	return sources
}

// kind is all that Helm's ignore rules ask about a file.
type kind struct {
	fs.FileInfo
	isDir bool
}

func (k kind) IsDir() bool { return k.isDir }

package revision

import (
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
	maxBytes     = 200 << 20
	maxFiles     = 20_000
	maxDepth     = 64
	maxLinks     = 40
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
	e := &export{Revision: r, objects: objects, into: into, trees: map[string][]entry{}}
	return e.chart(path.Clean(chart))
}

type export struct {
	*Revision
	objects      *objects
	into         string
	trees        map[string][]entry
	charts       []string
	bytes, files int
}

// located is an entry with its path in the repository, which has no link in it.
type located struct {
	entry
	path string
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
		w.rules = e.ignoreRules(at)
	}
	if err := w.write(found, ".", 0); err != nil {
		return false, err
	}
	for _, source := range w.sources {
		if _, err := e.chart(source); err != nil {
			return false, err
		}
	}
	return true, nil
}

// ignoreRules returns those of a chart's .helmignore. The loader tells of one that cannot be read.
func (e *export) ignoreRules(chart string) *ignore.Rules {
	if found, err := e.find(path.Join(chart, ignore.HelmIgnore)); err == nil && found.mode != folderMode && found.mode != submoduleMode {
		if text, err := e.read(found); err == nil {
			if rules, err := ignore.Parse(strings.NewReader(string(text))); err == nil {
				return rules
			}
		}
	}
	return ignore.Empty()
}

// find returns the entry at a path, following links. One that leads out of the repository leads nowhere.
func (e *export) find(name string) (located, error) {
	root := located{entry{mode: folderMode, hash: e.Commit + "^{tree}"}, "."}
	at, rest := root, name
	for links := 0; rest != "." && rest != ""; {
		var first string
		if first, rest, _ = strings.Cut(rest, "/"); at.mode != folderMode {
			return at, fs.ErrNotExist
		}
		entries, err := e.list(at)
		if err != nil {
			return at, err
		}
		i := slices.IndexFunc(entries, func(each entry) bool { return each.name == first })
		if i < 0 {
			return at, fs.ErrNotExist
		}
		if at = (located{entries[i], path.Join(at.path, first)}); at.mode != linkMode {
			continue
		}
		target, err := e.read(at)
		if links++; err == nil && links > maxLinks {
			err = e.failure(name, errors.New("symbolic link loop"))
		} else if err == nil && path.IsAbs(string(target)) {
			err = fs.ErrNotExist
		}
		if err != nil {
			return at, err
		}
		at, rest = root, path.Join(path.Dir(at.path), string(target), rest)
	}
	return at, nil
}

func (e *export) list(folder located) ([]entry, error) {
	if entries, done := e.trees[folder.hash]; done {
		return entries, nil
	}
	data, err := e.read(folder)
	if err != nil {
		return nil, err
	}
	entries, err := parseTree(data, len(e.Commit)/2)
	if err != nil {
		return nil, e.failure(folder.path, err)
	}
	e.trees[folder.hash] = entries
	return entries, nil
}

func (e *export) read(at located) ([]byte, error) {
	data, err := e.objects.read(at.hash, maxFileBytes)
	switch e.bytes += len(data); {
	case errors.Is(err, errTooLarge):
		err = fmt.Errorf("%w: it has more than %d MiB", err, maxFileBytes>>20)
	case errors.Is(err, errAbsent):
		err = fmt.Errorf("%w, and chartlint fetches nothing: in a partial clone, first run git archive %s >%s", err, e.Commit, os.DevNull)
	case e.bytes > maxBytes:
		err = fmt.Errorf("%w: the chart holds more than %d MiB", errTooLarge, maxBytes>>20)
	}
	return data, e.failure(at.path, err)
}

// failure names the file of an error, as git does.
func (e *export) failure(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s:%s: %w", e.Name, name, err)
}

// walk writes one chart.
type walk struct {
	*export
	top   string
	rules *ignore.Rules
	// sources are the paths that it and its subcharts name by file://.
	sources []string
}

// write copies an entry to a name within the chart.
func (w *walk) write(at located, name string, depth int) (err error) {
	whole := path.Join(w.top, name)
	if w.files++; w.files > maxFiles {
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
	target := filepath.Join(w.into, filepath.FromSlash(whole))
	switch {
	case at.mode == submoduleMode || name != ignore.HelmIgnore && w.rules.Ignore(name, kind{isDir: at.mode == folderMode}):
		return nil
	case at.mode != folderMode:
		return w.writeFile(at, whole, target)
	case depth > maxDepth:
		return w.failure(at.path, fmt.Errorf("%w: folders or links are nested more than %d deep", errTooLarge, maxDepth))
	}
	entries, err := w.list(at)
	for _, each := range entries {
		if err == nil {
			err = w.write(located{each, path.Join(at.path, each.name)}, path.Join(name, each.name), depth+1)
		}
	}
	return err
}

func (w *walk) writeFile(at located, whole, target string) error {
	data, err := w.read(at)
	if err != nil {
		return err
	}
	if base := path.Base(whole); base == "Chart.yaml" || base == "requirements.yaml" {
		for _, source := range localSources(data) {
			w.sources = append(w.sources, path.Join(path.Dir(whole), source))
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return os.WriteFile(target, data, 0o600)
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

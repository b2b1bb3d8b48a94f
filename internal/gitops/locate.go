package gitops

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/release"
)

// roots returns the folders that may be the root of the repository that holds a manifest: the one with
// .git, if there is one, and then those between it and the manifest, since a tree may be kept inside another.
func roots(m manifest) (dirs []string) {
	for dir := m.dir(); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return append([]string{dir}, dirs...)
		}
		if dirs = append(dirs, dir); dir == filepath.Dir(dir) {
			return dirs
		}
	}
}

// inRepository returns the root of the manifest's repository under which a path passes a test, and the path there.
func inRepository(m manifest, path string, exists func(string) bool) (root, found string, ok bool) {
	path = filepath.Clean(filepath.FromSlash(strings.TrimLeft(path, "/")))
	for _, root := range roots(m) {
		if found := filepath.Join(root, path); filepath.IsLocal(path) && exists(found) {
			return root, found, true
		}
	}
	return "", "", false
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isLocalChart reports whether a path is a chart's folder or archive.
func isLocalChart(path string) bool {
	return chart.IsChart(path) || chart.IsArchive(path) && isFile(path)
}

// findInRepository sets the release's chart to that at a path of the manifest's repository, if there is one, and returns the root.
func (d *draft) findInRepository(path string) (root string, ok bool) {
	if root, d.release.Chart, ok = inRepository(d.from, path, isLocalChart); ok {
		d.release.Defaults = release.OfWrapper
	}
	return root, ok
}

// published is a chart that a manifest takes from a repository of charts.
type published struct {
	name, versions string
	// url is the repository's, or "" if that is not known.
	url string
	at  source.Span
}

// stored returns the path of a published chart in the store, or records how to fetch it.
func (r *repository) stored(p published) (path string, ok bool) {
	if strings.Contains(p.versions, "${") {
		p.versions = ""
	}
	if path, ok = r.Loader.Store.Find(p.name, p.versions); ok {
		return path, true
	}
	lack := "is not in --charts"
	if others := r.Loader.Store.Versions(p.name); others != nil {
		lack += ", which has " + strings.Join(others, ", ")
	}
	command := "helm pull " + word(p.name) + " --repo " + cmp.Or(word(p.url), "URL")
	if strings.HasPrefix(p.url, "oci://") {
		command = "helm pull " + word(strings.TrimSuffix(p.url, "/")+"/"+p.name)
	}
	if p.versions != "" {
		command += " --version " + word(p.versions)
	}
	if len(r.Charts) > 0 {
		command += " --destination " + word(r.Charts[0])
	} else {
		command += " --destination DIR, and give --charts DIR"
	}
	r.fail(p.at, "the chart %s %s: run %s", strings.TrimSpace(p.name+" "+p.versions), lack, command)
	return "", false
}

// unpublished returns the path in the store of a chart that is kept in another git repository, or records that it is needed.
func (r *repository) unpublished(path string, at source.Span) (string, bool) {
	found, ok := r.Loader.Store.Find(filepath.Base(path), "")
	if !ok {
		r.fail(at, "the chart at %s is neither in this repository nor in --charts: check its repository out, and give --charts that folder", strconv.Quote(path))
	}
	return found, ok
}

// word quotes text for a shell, if it needs that.
func word(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789-_./:+@") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

package chart

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// borrow reads the dependencies that charts/ lacks from where helm dependency build would find them,
// or from the store. It does so for the unpacked subcharts too: a packaged one is complete as it is.
func (r *reader) borrow(b *bundle, depth int) error {
	r.borrowers = append(r.borrowers, b.Path)
	defer func() { r.borrowers = r.borrowers[:len(r.borrowers)-1] }()
	for _, sub := range b.subs {
		if !sub.Manifest.Archived {
			if err := r.borrow(sub, depth+1); err != nil {
				return err
			}
		}
	}
	for _, dep := range b.Meta.Dependencies {
		if dep == nil || provider(dep, b.subs) != nil {
			continue
		}
		path, ok := r.lender(b, dep)
		if !ok || slices.Contains(r.borrowers, path) || r.only != nil && !slices.ContainsFunc(r.only, func(c *Chart) bool { return c.Path == path }) {
			continue
		}
		// What its .helmignore says is no business of the borrower's.
		problems, hidden := r.problems, r.hidden
		sub, err := r.readFrom(origin{path: path, vendored: true, depth: depth + 1})
		r.problems, r.hidden = problems, hidden
		switch {
		case errors.Is(err, errNotChart):
		case err != nil:
			return err
		case len(sub.Problems) == 0:
			sub.Borrowed = true
			b.subs = append(b.subs, sub)
		}
	}
	return nil
}

// lender returns the folder or archive that holds a dependency in a version that its entry allows.
func (r *reader) lender(b *bundle, dep *helmchart.Dependency) (path string, ok bool) {
	if dir, ok := b.SourceOf(dep); ok {
		name, version, err := identify(dir)
		if err == nil && name == dep.Name && (dep.Version == "" || chartutil.IsCompatibleRange(dep.Version, version.Original())) {
			return dir, true
		}
	}
	return r.Store.Find(dep.Name, dep.Version)
}

// borrowedEntries returns the files of all that the chart and its subcharts borrow, as if they were in charts/.
func (b *bundle) borrowedEntries() []entry {
	var entries []entry
	for i, sub := range b.subs {
		folder, inside := filepath.Base(sub.Path), sub.borrowedEntries()
		if sub.Borrowed {
			folder, inside = fmt.Sprintf("borrowed-%d", i), slices.Concat(sub.entries, inside)
		}
		for _, e := range inside {
			entries = append(entries, entry{"charts/" + folder + "/" + e.name, e.data})
		}
	}
	return entries
}

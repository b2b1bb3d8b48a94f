package compare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/revision"
)

// Against is where the old versions of some charts are: a chart, a folder of charts or a git revision.
// It is safe for concurrent use.
type Against struct {
	// sole is the one old chart that the one new chart is compared with, whatever their names. store holds several.
	sole  string
	store *chart.Store
	// revisions has the revision for each new chart, and scratch is the folder that they are written to.
	revisions map[string]*revision.Revision
	scratch   string
}

// Open finds what a user's argument means for the charts at some absolute paths. The caller must Close it.
func Open(ctx context.Context, argument string, charts []string) (*Against, error) {
	info, err := os.Stat(argument)
	if err != nil {
		return openRevision(ctx, argument, charts)
	}
	path, err := filepath.Abs(argument)
	if err != nil {
		return nil, err
	}
	if len(charts) == 1 && (chart.IsChart(path) || info.Mode().IsRegular()) {
		return &Against{sole: path}, nil
	}
	store := chart.NewStore([]string{path})
	if err := store.Check(); err != nil || !store.IsEmpty() {
		return &Against{store: store}, err
	}
	// A branch may have the name of a folder.
	if a, err := openRevision(ctx, argument, charts); err == nil {
		return a, nil
	}
	return nil, fmt.Errorf("%s: no chart here: it is no chart's folder or archive, and holds none", argument)
}

func openRevision(ctx context.Context, name string, charts []string) (a *Against, err error) {
	a = &Against{revisions: map[string]*revision.Revision{}}
	var last *revision.Revision
	for _, path := range charts {
		dir := folderOf(path)
		if last == nil || !isInWorkTree(last.Top, dir) {
			last, err = revision.Find(ctx, dir, name)
		}
		switch {
		case errors.Is(err, revision.ErrNoRepository):
			return nil, fmt.Errorf("%s is no folder or archive, and no revision either, as %s is %w", name, dir, err)
		case err != nil && (strings.HasSuffix(name, ".tgz") || strings.HasPrefix(name, ".") || filepath.IsAbs(name)):
			return nil, fmt.Errorf("%s: no such file or directory", name)
		case err != nil:
			return nil, err
		}
		a.revisions[path] = last
	}
	a.scratch, err = os.MkdirTemp("", "chartlint-")
	return a, err
}

// folderOf returns the real folder of a chart, or the one that holds its archive.
func folderOf(path string) string {
	if !chart.IsChart(path) {
		path = filepath.Dir(path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// isInWorkTree reports whether a folder is below the top of a repository, and not in another one within that.
func isInWorkTree(top, dir string) bool {
	for ; dir != top && source.Within(top, dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return false
		}
	}
	return dir == top
}

// Close removes what was written of a revision.
func (a *Against) Close() error {
	if a.scratch == "" {
		return nil
	}
	return os.RemoveAll(a.scratch)
}

// Old is the old version of one chart.
type Old struct {
	// Path is the absolute path of a folder or archive.
	Path string
	// copy is the folder that stands for the top of the repository, and label what the user is shown for it.
	copy, label string
}

// Find returns the old version of a chart, or nil if there is none. In a revision it has the
// same path, and in a folder the same name. Of several there, the newest that is not newer counts.
func (a *Against) Find(ctx context.Context, next *chart.Chart) (*Old, error) {
	if r := a.revisions[next.Path]; r != nil {
		return a.export(ctx, r, next.Path)
	}
	if a.sole != "" {
		return &Old{Path: a.sole}, nil
	}
	for _, versions := range []string{"<=" + next.Meta.Version, ""} {
		if path, ok := a.store.Find(next.Meta.Name, versions); ok {
			return &Old{Path: path}, nil
		}
	}
	return nil, nil
}

func (a *Against) export(ctx context.Context, r *revision.Revision, path string) (*Old, error) {
	inside := source.Relative(r.Top, folderOf(path))
	if !chart.IsChart(path) {
		inside += "/" + filepath.Base(path)
	}
	dir, err := os.MkdirTemp(a.scratch, "")
	if err != nil {
		return nil, err
	}
	if found, err := r.Export(ctx, inside, dir); !found || err != nil {
		return nil, err
	}
	return &Old{Path: filepath.Join(dir, filepath.FromSlash(inside)), copy: dir, label: filepath.Join(r.Top, r.Commit[:shortHash]+":")}, nil
}

// shortHash is the length to which a commit's hash is cut in the name of a file.
const shortHash = 10

// Discard removes the copy of a revision's chart.
func (o *Old) Discard() error {
	if o.copy == "" {
		return nil
	}
	return os.RemoveAll(o.copy)
}

// Relabel names the files of a revision in a text as git show takes them: COMMIT:path.
func (o *Old) Relabel(text string) string {
	if o.copy == "" {
		return text
	}
	return strings.NewReplacer(o.copy+string(filepath.Separator), o.label, o.copy, o.label).Replace(text)
}

package prove

import (
	"crypto/sha256"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
)

// text is the content of a template file. A chart with two aliases has each of its texts twice in a release.
type text struct {
	// name is the path inside its chart.
	name    string
	content string
	digest  [sha256.Size]byte
	tree    *syntax.Tree
	// edits, in order, have made content of what the file holds.
	edits []edit
}

// holds reports whether the location is in this text, or in a copy of it.
func (t *text) holds(l location) bool {
	return t.digest == l.Digest && strings.HasSuffix(l.Path, "/"+t.name)
}

func (t *text) syntax() *syntax.Tree {
	if t.tree == nil {
		t.tree = syntax.Parse(t.content)
	}
	return t.tree
}

// file is a template of a release.
type file struct {
	*text
	// fullName is Helm's name for it.
	fullName string
	chart    *helmchart.Chart
	// defines is set when the file has defines that no copy of it overrides.
	defines bool
	// mutates is set when the file itself changes .Values for those that run after it.
	mutates bool
}

func (f *file) isPartial() bool { return strings.HasPrefix(path.Base(f.name), "_") }

func (f *file) isManifest() bool { return !f.isPartial() && !strings.HasSuffix(f.name, "NOTES.txt") }

// selection is a chart with its enabled dependencies and their imported values.
type selection struct {
	chart *helmchart.Chart
	// files are in the order of their defines' precedence. Helm runs them in the opposite one.
	files  []*file
	byName map[string]*file
	// customAPIs is what its crds/ add to the cluster. It is nil until a render asks.
	customAPIs []string
}

var (
	defineAction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{-?\s*(?:define|block)\s`) })
	// mutation matches what follows the name of a function whose first argument is .Values or the root.
	mutation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s+\(?(?:\$?\.Values|[$.]\s)`) })
)

func newSelection(c *helmchart.Chart, texts map[*helmchart.File]*text) *selection {
	s := &selection{chart: c, byName: map[string]*file{}}
	s.add(c, c.Name(), texts)
	slices.SortFunc(s.files, func(a, b *file) int { return chart.HelmOrder(b.fullName, a.fullName) })
	seen := map[[sha256.Size]byte]bool{}
	for _, f := range s.files {
		f.defines = !seen[f.digest] && defineAction().MatchString(f.content)
		f.mutates = !f.isPartial() && mutates(f.content)
		seen[f.digest] = true
	}
	return s
}

func (s *selection) add(c *helmchart.Chart, fullName string, texts map[*helmchart.File]*text) {
	for _, template := range c.Templates {
		f := &file{text: texts[template], fullName: path.Join(fullName, template.Name), chart: c}
		if f.isPartial() || !strings.EqualFold(c.Metadata.Type, "library") {
			s.files = append(s.files, f)
			s.byName[f.fullName] = f
		}
	}
	for _, sub := range c.Dependencies() {
		s.add(sub, fullName+"/charts/"+sub.Name(), texts)
	}
}

func mutates(content string) bool {
	for _, function := range []string{"set", "merge", "Merge", "Overwrite"} {
		for _, rest := range strings.Split(content, function)[1:] {
			if mutation().MatchString(rest[:min(len(rest), 64)]) {
				return true
			}
		}
	}
	return false
}

// find returns the first file that holds the location, or nil.
func (s *selection) find(l location) *file {
	if i := slices.IndexFunc(s.files, func(f *file) bool { return f.holds(l) }); i >= 0 {
		return s.files[i]
	}
	return nil
}

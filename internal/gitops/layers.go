package gitops

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/release"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// draft is a release that is being read from a manifest.
type draft struct {
	*repository
	release release.Release
	from    manifest
	// broken is set once it is known that the release cannot be rendered.
	broken bool
	// assignments counts those made so far, and indexes adds up the places in lists that they name.
	assignments, indexes int
}

func (r *repository) newDraft(m manifest, name, namespace string) *draft {
	// A variable stands for some valid name.
	known := func(text, fallback string) string {
		if text == "" || strings.Contains(text, "${") {
			return fallback
		}
		return text
	}
	return &draft{repository: r, from: m, release: release.Release{
		Name: known(name, r.Name), Namespace: known(namespace, r.Namespace),
		At: m.at, Incomplete: m.patched, Substituted: true,
	}}
}

func (d *draft) finish() {
	if d.broken {
		return
	}
	for _, patch := range d.unapplied {
		if patch.mayChange(d.from) {
			d.release.Incomplete = true
			d.notify(patch.Key, "%s is checked without this patch, and no value is reported as missing", d.from.name())
		}
	}
	d.Releases = append(d.Releases, d.release)
}

func (d *draft) add(l *setting.Layer) { d.release.Layers = append(d.release.Layers, l) }

// refuse records a fault of a manifest for which its controller gives up.
func (d *draft) refuse(at source.Span, rule, format string, args ...any) {
	d.broken = true
	d.Findings = append(d.Findings, lint.Finding{Rule: rule, Severity: lint.Error, Span: at, Message: fmt.Sprintf(format, args...)})
}

// lacks records that some values of the release are not to be had.
func (d *draft) lacks(at source.Span, what string) {
	d.release.Incomplete = true
	d.notify(at, "%s takes values from %s, which chartlint cannot read: no value is reported as missing", d.from.name(), what)
}

// addInline adds the values that a manifest holds as a map. A fault of no key stands at their own.
func (d *draft) addInline(n node) {
	if !n.exists() {
		return
	}
	l := &setting.Layer{At: n.Key, Document: values.Document{Root: n.Written}}
	if kind := values.KindOf(n.Value); kind != values.Map {
		l.Problem = &values.Problem{Span: n.Place(), Message: n.Name + " holds " + kind.String() + ", where Helm needs a map of values"}
	}
	for _, repeat := range d.from.repeats {
		if n.Span.Contains(repeat.Second) || repeat.Second == n.Key {
			l.Repeats = append(l.Repeats, repeat)
		}
	}
	d.add(l)
}

// embedded returns the layer of the YAML in a string, which stands at a node. Only a literal block keeps its lines.
func embedded(n node, text string) *setting.Layer {
	l := &setting.Layer{At: n.Key}
	header, _, isBlock := strings.Cut(n.Span.Text(), "\n")
	if file := n.Span.File; isBlock && strings.HasPrefix(header, "|") && text == n.Value {
		l.Document, l.Problem = values.ReadPart(file.Span(n.Span.Start+len(header)+1, file.Line(n.Span.To().Line).End+1))
		return l
	}
	file := source.NewFile(n.Key.File.Path, []byte(text))
	if l.Document, l.Problem = values.ReadPart(file.Span(0, len(file.Text))); l.Problem != nil {
		l.Problem.Span = n.Key
	}
	l.Root, l.Repeats = placedAt(l.Root, n.Known), nil
	return l
}

func placedAt(w values.Written, at values.Known) values.Written {
	w.Key, w.Span, w.Parts = at.Key, at.Span, slices.Clone(w.Parts)
	for i, part := range w.Parts {
		w.Parts[i] = placedAt(part, at)
	}
	return w
}

// addFile adds a values file, and returns its layer. It returns nil if the file cannot be read.
func (d *draft) addFile(path string) *setting.Layer {
	file, err := values.Flags{}.ReadFile(path)
	if err != nil {
		d.Errors, d.broken = append(d.Errors, err), true
		return nil
	}
	return d.addText(file)
}

func (d *draft) addText(file *source.File) *setting.Layer {
	l, err := setting.Read(cmp.Or(d.Helm, 3), file)
	if err != nil {
		d.Errors, d.broken = append(d.Errors, err), true
		return nil
	}
	d.add(l)
	return l
}

// addFromChart adds a values file by its path from the release's chart, and reports whether there is one.
// The path may lead out of a chart's folder, but not out of a root.
func (d *draft) addFromChart(name, root string) bool {
	if chart.IsChart(d.release.Chart) {
		path := filepath.Join(d.release.Chart, filepath.FromSlash(name))
		found := source.Within(cmp.Or(root, d.release.Chart), path) && isFile(path)
		if found {
			d.addFile(path)
		}
		return found
	}
	c, err := d.Loader.Load(d.release.Chart)
	if err != nil {
		return true // The check of the release tells of it.
	}
	name = filepath.ToSlash(filepath.Clean(name))
	file := c.Files[name]
	if name == "values.yaml" {
		file = c.Values
	}
	if file != nil {
		d.addText(file)
	}
	return file != nil
}

// missFile records that a values file which the manifest names is not there.
func (d *draft) missFile(item node) {
	d.refuse(item.Key, "missing-file", "there is no values file %s, so the release cannot be rendered", item.text())
}

package editor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// uses are the places that name a value or a define, each less its dot or its quotes.
type uses struct {
	declarations, others []source.Span
	// unsure are the places that may or may not name it.
	unsure []source.Span
}

// References returns the places that name the value or the define under a cursor, in the whole release.
func (d *Document) References(offset int, withDeclarations bool) []source.Span {
	var found uses
	if w, _ := d.wordAt(offset); w.namesDefine() {
		found = d.usesOfDefine(w.text)
	} else {
		_, nodes := d.valuesAt(offset)
		for _, n := range nodes {
			more := d.usesOfValue(d.snapshot.twinsOf(n))
			found.declarations, found.others = append(found.declarations, more.declarations...), append(found.others, more.others...)
		}
	}
	if withDeclarations {
		found.others = append(found.others, found.declarations...)
	}
	return sortedSpans(d.current(found.others))
}

func sortedSpans(spans []source.Span) []source.Span {
	compare := func(a, b source.Span) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Start, b.Start))
	}
	slices.SortFunc(spans, compare)
	return slices.CompactFunc(spans, func(a, b source.Span) bool { return compare(a, b) == 0 })
}

// chartFile is a file that may hold actions, with the chart whose context they get.
type chartFile struct {
	chart *chart.Chart
	*source.File
	isValues bool
}

// files returns the templates of the release, its values files, and the other files that tpl may run.
func (d *Document) files() []chartFile {
	var files []chartFile
	valuesFiles := map[string][]*source.File{}
	for _, c := range d.snapshot.root.All() {
		if _, done := valuesFiles[c.Path]; !done {
			valuesFiles[c.Path] = valuesFilesOf(c, d.buffers)
		}
		for _, t := range c.Templates {
			files = append(files, chartFile{c, t.File, false})
		}
		for _, file := range valuesFiles[c.Path] {
			files = append(files, chartFile{c, file, true})
		}
		for _, name := range slices.Sorted(maps.Keys(c.Files)) {
			file := c.Files[name]
			if !strings.HasSuffix(name, ".md") && !slices.ContainsFunc(valuesFiles[c.Path], func(f *source.File) bool { return f.Path == file.Path }) {
				files = append(files, chartFile{c, file, false})
			}
		}
	}
	return files
}

func (d *Document) usesOfDefine(name string) (found uses) {
	for _, file := range d.files() {
		for _, w := range wordsNamed(file.Text, name) {
			if span := file.Span(w.Start, w.End); w.declaresDefine() {
				found.declarations = append(found.declarations, span)
			} else if w.namesDefine() {
				found.others = append(found.others, span)
			}
		}
	}
	return found
}

func (d *Document) usesOfValue(twins []*values.Node) (found uses) {
	s, key := d.snapshot, twins[0].Key
	isTwin := s.isTwin(twins)
	for _, file := range d.files() {
		if !strings.Contains(file.Text, key) {
			continue
		}
		if file.isValues {
			found.addWritten(file, s.values.Of(file.chart), isTwin)
		}
		for _, w := range wordsNamed(file.Text, key) {
			span := file.Span(w.Start, w.End)
			r := s.reads.at[span]
			if r != nil && r.nodes != nil {
				if slices.ContainsFunc(r.nodes, isTwin) {
					found.others = append(found.others, span)
				}
			} else if n := s.spelt(file.chart, w); n != nil {
				if isTwin(n) {
					found.others = append(found.others, span)
				}
			} else if _, isKey := w.keyedMap(); r == nil && (isKey || w.kind == keyWord) && s.mayRun(file, w) {
				found.unsure = append(found.unsure, span)
			}
		}
	}
	return found
}

// addWritten adds the keys of a values file. Those of a values.yaml declare the value.
func (u *uses) addWritten(file chartFile, top *values.Node, isTwin func(*values.Node) bool) {
	_, keys := repairValues(file.File)
	var twins, strangers []int
	eachWritten(keys, top, func(key values.Written, n *values.Node) bool {
		if key.IsItem || !isTwin(n) {
			strangers = append(strangers, key.Key.End)
			return true
		}
		span := file.Span(key.Key.Start, key.Key.End)
		if strings.ContainsAny(span.Text()[:1], `"'`) {
			span = file.Span(span.Start+1, span.End-1)
		}
		if twins = append(twins, key.Key.End); file.File == file.chart.Values {
			u.declarations = append(u.declarations, span)
		} else {
			u.others = append(u.others, span)
		}
		return false
	})
	// Through an alias, one key in the text is several values.
	for _, end := range twins {
		if slices.Contains(strangers, end) {
			u.unsure = append(u.unsure, file.Span(end, end))
		}
	}
}

// spelt returns the value that a key names if its chain spells the whole path out from .Values, or nil.
// That serves for code that the analysis did not enter, such as the strings of a values file.
func (s *Snapshot) spelt(c *chart.Chart, w word) *values.Node {
	code, ok := w.base, w.kind == keyWord
	if !ok {
		code, ok = w.keyedMap()
	}
	_, path, fromValues := strings.Cut(code+".", ".Values.")
	if !ok || !fromValues || strings.Contains(code, ".Subcharts.") {
		return nil
	}
	n := s.values.Of(c)
	for _, key := range strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`.() "\`, r) }) {
		n = n.Child(key)
	}
	return n.Child(w.text)
}

// mayRun reports whether a word that the analysis did not reach is in a template that can run all the same.
func (s *Snapshot) mayRun(file chartFile, w word) bool {
	if !isTemplate(file.chart.Path, file.Path) || strings.ContainsAny(w.base, "()") && strings.Contains(w.base, "lookup") {
		return false
	}
	if slices.ContainsFunc(strings.Split(w.base, "."), isBuiltinObject) {
		return false
	}
	define := defineOpenedBy(file.Text, blocksAt(file.Text[:w.action.Start])[0].opener)
	return define == nil || s.isCalled(define.text)
}

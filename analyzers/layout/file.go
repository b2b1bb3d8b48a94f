package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// FileName returns the name of the YAML or JSON file that is the value of a key in the data of a ConfigMap
// or a Secret, or "" for any other node. Of a name that is partly printed it returns the constant end.
func (n *Node) FileName() string {
	if n == nil || n.Kind != Key || n.Parent.Key != "data" && n.Parent.Key != "stringData" {
		return ""
	}
	if object := n.Parent.Parent; object.Kind != Document && (object.Kind != Item || object.Parent.Key != "items") {
		return ""
	}
	name := n.Key
	if n.Text != nil {
		name = n.Text.literal
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json":
		return name
	}
	return ""
}

// checkFiles finds the faults inside the files of a manifest. To the manifest a file is one string,
// so it is followed again with each file read as YAML, and only the faults of that walk are kept.
func (w *walker) checkFiles(m *Manifest) {
	if len(w.files) == 0 {
		return
	}
	w.manifest, w.inFiles = &Manifest{Frame: m.Frame}, true
	inBlocks := false
	for _, key := range w.files {
		for value := range key.Children() {
			if value.Style == Block {
				inBlocks = true
			} else if value.Kind == Scalar {
				w.walkEncodedFile(value)
			}
		}
	}
	if w.reached = m.Frame.Enabled; inBlocks {
		w.walk([]state{{when: m.Frame.Enabled}}, m.Frame.Output, true)
	}
	// A line that breaks the manifest itself has its fault already.
	m.InFiles = slices.DeleteFunc(w.manifest.Faults, func(f Fault) bool {
		return slices.ContainsFunc(m.Faults, func(outer Fault) bool { return !outer.Soft && outer.At.Span() == f.At.Span() && outer.When == f.When })
	})
	w.manifest, w.inFiles = m, false
}

// walkEncodedFile follows the text of a file that is printed through quote, toYaml or b64enc.
func (w *walker) walkEncodedFile(value *Node) {
	text, encoded := value.Text.Hole(), value.Style != Plain
	for text != nil && (text.Bare().Form == sym.YAML || text.Bare().IsEncoded()) {
		text, encoded = text.Bare().Args[0], true
	}
	if text == nil || !encoded || !text.Has(sym.Literal) || !text.Kinds.Is(values.String) {
		return
	}
	at := value.Text.at
	key := &Node{Kind: Key, Key: value.Parent.FileName(), Parent: value.Parent.Parent, At: at, When: value.When}
	top := &frame{column: -1, form: document, file: true, entry: entries{node: key}, at: at}
	w.trail, w.reached = at.Trail, value.When
	w.closeLines(w.walk([]state{{when: value.When, top: top, previous: w.trail, lineTrail: w.trail}}, text, true))
	w.trail = nil
}

// opensFile makes the lines after the header of a block scalar the value of its key, if they are a file.
func (w *walker) opensFile(s *state) bool {
	if !w.inFiles || s.top.entry.any().FileName() == "" || !strings.HasPrefix(s.from.restOfLine(), "|") {
		return false
	}
	w.setStatus(s, pending, s.from)
	s.top.file = true
	return true
}

// fileFrame returns the frame of the key whose file is being read, or nil.
func (f *frame) fileFrame() *frame {
	for f != nil && !f.file {
		f = f.parent
	}
	return f
}

// endsFileDocument handles a --- in a file, after which another of its documents may start.
func (s *state) endsFileDocument() bool {
	file := s.top.fileFrame()
	if file == nil || s.start <= file.column {
		return false
	}
	*s = state{when: s.when, top: file, shape: shape{mode: skipping}}
	return true
}

// skipsForeignFile gives up on a file at a line of another template language, which a program expands before it reads the YAML.
func (w *walker) skipsForeignFile(s *state, text string) bool {
	file := s.top.fileFrame()
	if file == nil || !slices.ContainsFunc([]string{"{{", "{%", "{#", "<%", "$"}, func(start string) bool { return strings.HasPrefix(text, start) }) ||
		text[0] == '$' && strings.Contains(text+" ", ": ") {
		return false
	}
	s.top = file
	w.lose(s, file.column)
	return true
}

// fileOf returns the key of the file whose lines a fault puts out of place, or nil.
func (s *state) fileOf(f *Fault) *Node {
	file := s.top.fileFrame()
	switch {
	case file == nil, f.Cause == Malformed, f.Cause == RunTogether, f.Cause == StrayScalar && f.Culprit() == nil:
		return nil // programs differ in what else they take
	case f.Joins() && s.mode == inHead && s.start <= file.column, !f.Joins() && f.Cause != SameLine && f.Column <= file.column:
		return nil // the line is past the end of the file
	}
	return file.entry.any()
}

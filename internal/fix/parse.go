package fix

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// parsesAs reports whether the file would parse at least as well with the new
// content. Whatever is not plain YAML is judged as a template: outside
// templates/, a fix only reaches such a file because it is given to tpl.
func (f *file) parsesAs(content string) bool {
	before, after := source.Normalize(f.content), source.Normalize(content)
	if !f.template && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(f.path)) && isYAML(before) {
		return isYAML(after)
	}
	was, is := syntax.Parse(before), syntax.Parse(after)
	return len(is.Problems) <= len(was.Problems) && (is.Root != nil || was.Root == nil)
}

func isYAML(text string) bool {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

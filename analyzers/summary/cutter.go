package summary

import (
	"bytes"
	"strings"

	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/refs"
)

// cutter follows the lines of a manifest by their indentation, and tells which are in a mutable field.
type cutter struct {
	// sealed keeps the data of a ConfigMap or a Secret, and whole keeps everything.
	sealed, whole bool
	// read is the length of the text whose lines have been followed.
	read int
	// kind is that of the document, once its line is past. section is the last key in column 0.
	kind, section string
	// hook is set past the annotation of a hook, which is never updated.
	hook bool
	// column is that of the section's keys, and cutAt that of the key whose lines are being cut. Both are -1 for none.
	column, cutAt int
}

func newCutter(sealed bool) *cutter { return &cutter{sealed: sealed, column: -1, cutAt: -1} }

// skips reports whether what is printed next, after a text that only grows, is in a line that is cut.
func (c *cutter) skips(text []byte) bool {
	c.read = min(c.read, len(text))
	for {
		end := bytes.IndexByte(text[c.read:], '\n')
		if end < 0 {
			break
		}
		c.keeps(text[c.read : c.read+end])
		c.read += end + 1
	}
	return c.cutAt >= 0 && indentation(text[c.read:]) > c.cutAt
}

// keeps follows one line.
func (c *cutter) keeps(line []byte) bool {
	column := indentation(line)
	content := bytes.TrimSpace(line)
	switch {
	case isSeparator(line):
		*c = cutter{sealed: c.sealed, whole: c.whole, read: c.read, column: -1, cutAt: -1}
		return false
	case len(content) == 0 || string(content) == concrete.Placeholder:
		return false
	case content[0] == '#':
		return c.cutAt < 0
	case c.cutAt >= 0 && (column > c.cutAt || column == c.cutAt && content[0] == '-'):
		return false
	}
	c.cutAt = -1
	key, value, _ := bytes.Cut(content, []byte(":"))
	name := string(key)
	switch {
	case column == 0:
		if c.section, c.column = name, -1; name == "kind" {
			c.kind = strings.Trim(string(value), ` "'`)
		}
	case c.column < 0 || column == c.column:
		c.column, name = column, c.section+"."+name
	default:
		if c.section == "metadata" && strings.Trim(name, `"'`) == refs.HookAnnotation && len(bytes.Trim(value, " \"'")) > 0 {
			c.hook = true
		}
		return true
	}
	if !c.whole && (c.hook && name == "spec" || c.kind != "" && isMutable(c.kind, name, c.sealed)) {
		c.cutAt = column
	}
	return c.cutAt < 0
}

func indentation(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }

func isSeparator(line []byte) bool { return bytes.HasPrefix(line, []byte("---")) }

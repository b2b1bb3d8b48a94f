package values

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// cursor finds the bytes of YAML nodes, of which the parser gives only the
// first line and column. It is quick when asked in the order of the text.
type cursor struct {
	text string
	// line and column count from 0.
	line, column, offset int
}

// seek returns the offset at which a node starts.
func (c *cursor) seek(n *yaml.Node) int {
	line, column := n.Line-1, n.Column-1
	if line < c.line {
		*c = cursor{text: c.text}
	} else if line == c.line && column < c.column {
		c.column, c.offset = 0, strings.LastIndexByte(c.text[:c.offset], '\n')+1
	}
	for c.line < line {
		c.line, c.column, c.offset = c.line+1, 0, min(c.lineEnd(c.offset)+1, len(c.text))
	}
	for c.column < column && c.offset < len(c.text) && c.text[c.offset] != '\n' {
		_, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.column, c.offset = c.column+1, c.offset+size
	}
	return c.offset
}

func (c *cursor) lineEnd(at int) int {
	if i := strings.IndexByte(c.text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(c.text)
}

// skip passes over comments and the given characters.
func (c *cursor) skip(at int, chars string) int {
	for at < len(c.text) {
		switch {
		case c.text[at] == '#':
			at = c.lineEnd(at)
		case strings.IndexByte(chars, c.text[at]) >= 0:
			at++
		default:
			return at
		}
	}
	return at
}

// content returns the offset of a node's own text, after its anchor and its tag.
func (c *cursor) content(n *yaml.Node) int {
	at := c.seek(n)
	// The parser drops the bare tag, which makes a scalar a string.
	if n.Kind == yaml.ScalarNode && n.Style == 0 && strings.HasPrefix(c.text[at:], "!") {
		n.Style, n.Tag = yaml.TaggedStyle, "!!str"
	}
	if n.Kind == yaml.ScalarNode && n.Value == "" && n.Style&^yaml.TaggedStyle == 0 {
		return at
	}
	if n.Anchor == "" && n.Style&yaml.TaggedStyle == 0 {
		return at
	}
	for at < len(c.text) && (c.text[at] == '&' || c.text[at] == '!') {
		length := strings.IndexAny(c.text[at:], " \t\n")
		if length < 0 {
			break
		}
		at = c.skip(at+length, " \t\n")
	}
	return at
}

// scalarEnd returns the end of the scalar that starts at start.
func (c *cursor) scalarEnd(n *yaml.Node, start int) int {
	switch {
	case n.Style&yaml.DoubleQuotedStyle != 0:
		return c.quotedEnd(start, '"', '\\')
	case n.Style&yaml.SingleQuotedStyle != 0:
		return c.quotedEnd(start, '\'', '\'')
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return c.blockEnd(start, n.Value)
	case strings.HasPrefix(c.text[start:], n.Value):
		return start + len(n.Value)
	}
	end := start
	for word := range strings.FieldsSeq(n.Value) {
		end = min(c.skip(end, " \t\n")+len(word), len(c.text))
	}
	return end
}

func (c *cursor) quotedEnd(start int, quote, escape byte) int {
	for at := start + 1; at < len(c.text); at++ {
		switch {
		case c.text[at] == escape && at+1 < len(c.text) && (escape != quote || c.text[at+1] == quote):
			at++
		case c.text[at] == quote:
			return at + 1
		}
	}
	return len(c.text)
}

// blockEnd returns the end of the last line of text in a block scalar.
func (c *cursor) blockEnd(start int, value string) int {
	end := c.lineEnd(start)
	if strings.TrimSpace(value) == "" {
		return end
	}
	margin := -1
	for at := end + 1; at < len(c.text); at = c.lineEnd(at) + 1 {
		line := c.text[at:c.lineEnd(at)]
		indent := indentOf(line)
		if indent == len(line) {
			continue
		}
		if margin < 0 {
			margin = indent - indentOf(strings.TrimLeft(value, "\n"))
		}
		if indent < margin {
			break
		}
		end = at + len(line)
	}
	return end
}

// flowEnd returns the end of a flow collection whose last part ends at last.
func (c *cursor) flowEnd(last int) int {
	at := c.skip(last, " \t\n,:")
	if at < len(c.text) && (c.text[at] == ']' || c.text[at] == '}') {
		return at + 1
	}
	return last
}

func indentOf(line string) int {
	for i := range len(line) {
		if line[i] != ' ' {
			return i
		}
	}
	return len(line)
}

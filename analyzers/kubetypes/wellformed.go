package kubetypes

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sigs.k8s.io/yaml"
)

// WellFormed reports whether a document is surely YAML. It knows JSON and the block style that generators
// write, at a small part of the decoder's cost. For anything else it says false, and only the decoder can tell.
func WellFormed(document string) bool {
	if !isPrintable(document) {
		return false
	}
	if strings.HasPrefix(document, "{") {
		return json.Valid([]byte(document))
	}
	s := skimmer{rest: strings.TrimPrefix(document, "---\n"), pending: true}
	for s.rest != "" {
		if column, text := s.next(); text != "" && text[0] != '#' && !s.entry(column, text) {
			return false
		}
	}
	return true
}

func isPrintable(text string) bool {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c-' ' <= '~'-' ' || c == '\n' || c == '\t' {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError || !unicode.IsGraphic(r) && !unicode.Is(unicode.Cf, r) {
			return false
		}
		i += size - 1
	}
	return true
}

// skimmer reads block YAML a line at a time, and builds nothing.
type skimmer struct {
	rest string
	open []collection
	// pending is set while the last entry has no value.
	pending bool
}

type collection struct {
	column int
	isList bool
}

// next takes a line, and returns its indentation and what follows that.
func (s *skimmer) next() (column int, text string) {
	text, s.rest, _ = strings.Cut(s.rest, "\n")
	for column < len(text) && text[column] == ' ' {
		column++
	}
	return column, text[column:]
}

// entry reads a key or a list item, with its value.
func (s *skimmer) entry(column int, text string) bool {
	for text == "-" || strings.HasPrefix(text, "- ") {
		if !s.enter(collection{column, true}) {
			return false
		}
		inner := strings.TrimLeft(text[1:], " ")
		if column, text = column+len(text)-len(inner), inner; keyLength(text) == 0 && !strings.HasPrefix(text, "- ") {
			return s.value(text)
		}
	}
	length := keyLength(text)
	return length > 0 && s.enter(collection{column, false}) && s.value(strings.TrimLeft(text[length:], " "))
}

// enter starts an entry of a collection that is open, or that is the pending value.
func (s *skimmer) enter(c collection) bool {
	pending, top := s.pending, len(s.open)-1
	s.pending = true
	if top < 0 || pending && (c.column > s.open[top].column || c.column == s.open[top].column && c.isList && !s.open[top].isList) {
		s.open = append(s.open, c)
		return len(s.open) < maxLevels
	}
	for top >= 0 && s.open[top] != c {
		top--
	}
	s.open = s.open[:top+1]
	return top >= 0
}

// keyLength returns the length of a key of one word, which may be quoted, with its colon. It is 0 if there is none.
func keyLength(text string) int {
	key, rest, found := strings.Cut(text, ":")
	length := len(key) + 1
	if !found || rest != "" && rest[0] != ' ' || key == "" || key[0] == '-' || strings.EqualFold(key, "null") {
		return 0
	}
	if len(key) > 2 && (key[0] == '"' || key[0] == '\'') && key[len(key)-1] == key[0] {
		key = key[1 : len(key)-1]
	}
	for i := range len(key) {
		if c := key[i]; (c|0x20 < 'a' || c|0x20 > 'z') && (c < '-' || c > '9') && c != '_' && c != '$' {
			return 0
		}
	}
	return length
}

// value reads what follows a key or a dash, with the lines that it goes on in.
func (s *skimmer) value(text string) bool {
	if text == "" || text[0] == '#' {
		return true
	}
	s.pending = false
	parent := s.open[len(s.open)-1].column
	switch text[0] {
	case '|', '>':
		return s.block(text[1:], parent)
	case '"', '\'':
		return s.quoted(text[1:], text[0])
	case '[', '{', '-', '.', '+', '?', ':', ',', ']', '}', '&', '*', '!', '%', '@', '`', '\t':
		// It is rare enough to ask the decoder, and is taken only if it ends with its line.
		if text == "{}" || text == "[]" {
			return true
		}
		if CheckLimits("k: "+text) != nil {
			return false
		}
		_, err := yaml.YAMLToJSON([]byte("k: " + text))
		return err == nil && text[0] != '\t'
	}
	return s.plain(text, parent)
}

func (s *skimmer) plain(text string, parent int) bool {
	for {
		words, _, commented := strings.Cut(text, " #")
		if strings.Contains(words, ": ") || strings.HasSuffix(words, ":") || strings.Contains(words, "\t") {
			return false
		}
		if commented || s.rest == "" {
			return true
		}
		before, column := s.rest, 0
		if column, text = s.next(); text != "" && (column <= parent || text[0] == '#') {
			s.rest = before
			return true
		}
	}
}

func (s *skimmer) quoted(text string, quote byte) bool {
	for {
		for i := 0; i < len(text); i++ {
			switch c := text[i]; {
			case quote == '\'' && strings.HasPrefix(text[i:], "''"):
				i++
			case c == quote:
				rest := strings.TrimLeft(text[i+1:], " ")
				return rest == "" || rest[0] == '#'
			case c == '\\' && quote == '"':
				if i++; i < len(text) && strings.IndexByte(`0abtnvfre "\N_LP`, text[i]) < 0 {
					if _, _, _, err := strconv.UnquoteChar(text[i-1:], quote); err != nil || text[i] <= '9' {
						return false
					}
				}
			}
		}
		if s.rest == "" || s.rest[0] != ' ' && s.rest[0] != '\n' {
			return false
		}
		_, text = s.next()
	}
}

func (s *skimmer) block(header string, parent int) bool {
	margin := 0
	if header != "" && '1' <= header[0] && header[0] <= '9' {
		margin, header = parent+int(header[0]-'0'), header[1:]
	}
	if header != "" && header != "-" && header != "+" {
		return false
	}
	for s.rest != "" {
		before := s.rest
		column, text := s.next()
		if margin == 0 && column > parent {
			if margin = column; text == "" || text[0] == '\t' {
				return false
			}
		}
		if text != "" && (margin == 0 || column < margin) {
			s.rest = before
			break
		}
	}
	return true
}

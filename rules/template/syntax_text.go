package template

import (
	"fmt"
	"strings"
	"text/template/parse"
	"unicode/utf8"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

// checkCharacters reports the first character that a manifest prints and YAML refuses, even in a
// comment. The text of a define is left alone, as its caller may encode it.
func checkCharacters(p *lint.Pass, t *chart.Template) {
	if t.IsPartial() || t.IsNotes() || forbiddenCharacter(t.File.Text) < 0 {
		return
	}
	found := false
	syntax.Walk(t.Tree().Root, func(n parse.Node) bool {
		switch n := n.(type) {
		case *parse.PipeNode:
			return false
		case *parse.TextNode:
			found = found || reportCharacter(p, t.Span(t.Tree().RangeOf(n)))
		}
		return !found
	})
}

func reportCharacter(p *lint.Pass, span source.Span) bool {
	text := span.Text()
	at := forbiddenCharacter(text)
	if at < 0 {
		return false
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	f := lint.Finding{Span: span.File.Span(span.Start+at, span.Start+at+size)}
	f.Message, f.Help = fmt.Sprintf("YAML does not allow the character %U", r), "remove it, or write it as an escape in double quotes"
	if r == utf8.RuneError {
		f.Message, f.Help = fmt.Sprintf("the byte 0x%X is not UTF-8, so the output is not YAML", text[at]), "save the file as UTF-8"
	}
	p.Report(f)
	return true
}

// forbiddenCharacter returns the offset of the first character that YAML does not allow, or -1.
func forbiddenCharacter(text string) int {
	for at := 0; at < len(text); at++ {
		if ' ' <= text[at] && text[at] <= '~' {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !isYAMLCharacter(r) || r == utf8.RuneError && size == 1 {
			return at
		}
		at += size - 1
	}
	return -1
}

func isYAMLCharacter(r rune) bool {
	return ' ' <= r && r <= '~' || r == '\n' || r == '\t' || r == '\r' || r == 0x85 || r >= 0xA0 && r != 0xFFFE && r != 0xFFFF
}

// checkReleaseTime reports a mention that is not code, for which builtin-field speaks.
func checkReleaseTime(p *lint.Pass, t *chart.Template) {
	const mention = ".Release.Time"
	at := strings.Index(t.File.Text, mention)
	if at < 0 || p.Helm == 4 {
		return
	}
	if a, inAction := t.Tree().ActionAt(at); !inAction || strings.HasPrefix(t.File.Text[a.Inner.Start:], "/*") {
		p.Report(lint.Finding{
			Span:     t.File.Span(at, at+len(mention)),
			Severity: lint.Warning,
			Message:  "Helm 3's lint fails a template that mentions " + mention + ", even outside the code",
			Help:     "reword it",
		})
	}
}

package syntax

import "strings"

// Actions returns every {{ }} of a text that need not parse. One that is never closed ends with its first line.
func Actions(text string) []Action {
	var actions []Action
	for at := 0; ; {
		i := strings.Index(text[at:], "{{")
		if i < 0 {
			return actions
		}
		s := scanner{text: text}
		a, _ := s.action(at + i)
		if actions, at = append(actions, a), a.End; s.failure != nil {
			return actions
		}
	}
}

// IsClosed reports whether the action ends in its delimiter.
func (a Action) IsClosed(text string) bool { return strings.HasSuffix(text[a.Inner.End:a.End], "}}") }

// Keyword returns the word that the action starts with, such as if or end.
func (a Action) Keyword(text string) string { return keyword(text, a) }

// OpensBlock reports whether the action needs an end.
func (a Action) OpensBlock(text string) bool { return opensBlock(keyword(text, a)) }

package release

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

const (
	// hidden stands for a secret in a message.
	hidden = "***"
	// secretLead is as much of a secret as a message that shortens it still has.
	secretLead = 16
)

// shown returns a way of writing a key's value for a message.
func (c *check) shown(n *setting.Node, text string) string {
	if c.isSecret(n) {
		return hidden
	}
	return text
}

// redacted returns words that may quote any value, without the secret ones.
func (c *check) redacted(words string) string {
	var forms []string
	for _, n := range c.secretKeys() {
		forms = append(forms, formsOf(n)...)
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return redact(words, forms)
}

// maskFiles moves the findings to copies of their files in which the secrets are overwritten, since a report shows their lines.
func (c *check) maskFiles() {
	if len(c.findings) == 0 {
		return
	}
	secrets := map[*source.File][]source.Span{}
	for _, n := range c.secretKeys() {
		secrets[n.Span.File] = append(secrets[n.Span.File], n.Span)
	}
	copies := map[*source.File]*source.File{}
	for i, f := range c.findings {
		if file := f.Span.File; secrets[file] != nil {
			if copies[file] == nil {
				copies[file] = masked(file, secrets[file]...)
			}
			c.findings[i].Span.File = copies[file]
		}
	}
}

// Unreadable returns the finding for a file that Helm or a cluster cannot read. A password is often the reason.
func Unreadable(problem values.Problem) lint.Finding {
	f := lint.Finding{Rule: "yaml-syntax", Severity: lint.Error, Span: problem.Span, Message: problem.Message}
	line := f.Span.File.Line(f.Span.From().Line)
	if key, value, _ := strings.Cut(line.Text(), ": "); value != "" && naming.Says(key, naming.Confidential) {
		f.Span.File = masked(line.File, line.File.Span(line.End-len(value), line.End))
		f.Message, f.Help = "the file is not valid YAML", "if the value has a special character, put it in quotes"
	}
	return f
}

// formsOf returns the ways in which a message may spell a value.
func formsOf(n *setting.Node) (forms []string) {
	written, _, _ := n.Lossy()
	text := textOf(n.Value)
	for _, form := range append(strings.Split(text, "\n"), text, fmt.Sprint(n.Value), written, base64.StdEncoding.EncodeToString([]byte(text))) {
		quoted := strconv.Quote(form)
		if len(form) >= minSecret {
			forms = append(forms, form, quoted[1:len(quoted)-1], strings.Join(strings.Fields(form), " "))
		} else if form != "" {
			forms = append(forms, quoted, "'"+form+"'")
		}
	}
	return slices.DeleteFunc(forms, func(form string) bool { return len(form) < minSecret-1 })
}

// redact replaces each of some texts in a message, also where the message has cut it short.
func redact(message string, forms []string) string {
	for _, form := range forms {
		var out strings.Builder
		for lead := form[:min(len(form), secretLead)]; ; {
			start := strings.Index(message, lead)
			if start < 0 {
				break
			}
			end := start
			for end < len(message) && end-start < len(form) && message[end] == form[end-start] {
				end++
			}
			out.WriteString(message[:start] + hidden)
			message = message[end:]
		}
		message = out.String() + message
	}
	return message
}

// masked returns a copy of a file in which some spans are overwritten. All places stay as they are.
func masked(file *source.File, spans ...source.Span) *source.File {
	text := []byte(file.Text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if text[i] != '\n' {
				text[i] = hidden[0]
			}
		}
	}
	return &source.File{Path: file.Path, Text: string(text), Archived: file.Archived}
}

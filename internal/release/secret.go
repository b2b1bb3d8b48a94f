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
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

const (
	// hidden stands for a secret in a message.
	hidden = "***"
	// minSecret is the length from which a text is recognised within another.
	minSecret = 4
	// secretLead is as much of a secret as a message that shortens it still has.
	secretLead = 16
)

// secretFields are those of a Secret that hold its values.
var secretFields = [...]string{"data", "stringData"}

func printsSecret(t *chart.Template) bool { return strings.Contains(t.File.Text, "kind: Secret") }

// secretTexts returns the values of the Secrets among the objects, decoded.
func secretTexts(objects []object) (texts []string) {
	for _, o := range objects {
		for _, name := range secretFields {
			if table, ok := o.content[name].(map[string]any); ok && o.text("kind") == "Secret" {
				for _, value := range table {
					texts = append(texts, textOf(value), decoded(textOf(value)))
				}
			}
		}
	}
	return texts
}

// decoded returns the text that base64 stands for, as far as it is base64.
func decoded(text string) string {
	data, _ := base64.StdEncoding.DecodeString(text)
	return string(data)
}

// isSecret reports whether a scalar of the user's comes from a Secret, goes into one, or is named as a password is.
func (c *check) isSecret(n *setting.Node) bool {
	if !n.Kind().Is(values.String | values.Number) {
		return false
	}
	if n.Layer.Secret || naming.Says(n.Name, naming.Confidential) || isInSecret(n) ||
		slices.ContainsFunc(c.verdicts, func(v verdict) bool { return v.inSecret && v.node != nil && v.node.Holds(n) }) {
		return true
	}
	forms := []string{textOf(n.Value), fmt.Sprint(n.Value)}
	return slices.ContainsFunc(c.secrets(), func(text string) bool {
		return slices.ContainsFunc(forms, func(form string) bool {
			return form != "" && (text == form || len(form) >= minSecret && strings.Contains(text, form))
		})
	})
}

// isInSecret reports whether a value lies in the data of a Secret that the user has written out whole.
func isInSecret(n *setting.Node) bool {
	holder := n.Parent
	return holder.Parent != nil && slices.Contains(secretFields[:], holder.Name) &&
		(holder.Name == "stringData" || holder.Parent.Part("kind") != nil && holder.Parent.Part("kind").Value == "Secret")
}

// withoutSecrets takes the user's secrets out of the findings: out of their words, and out of the lines that are shown with them.
func (c *check) withoutSecrets(findings []lint.Finding) []lint.Finding {
	if len(findings) == 0 || c.base == nil {
		return findings
	}
	var forms []string
	masked := map[*source.File][]byte{}
	for n := range c.root.All() {
		if !c.isSecret(n) {
			continue
		}
		forms = append(forms, formsOf(n)...)
		if file := n.Span.File; file != nil {
			if masked[file] == nil {
				masked[file] = []byte(file.Text)
			}
			mask(masked[file][n.Span.Start:n.Span.End])
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	files := map[*source.File]*source.File{}
	for file, text := range masked {
		files[file] = &source.File{Path: file.Path, Text: string(text), Archived: file.Archived}
	}
	for i := range findings {
		f := &findings[i]
		f.Message, f.Help, f.Span.File = redact(f.Message, forms), redact(f.Help, forms), cmp.Or(files[f.Span.File], f.Span.File)
		for j, related := range f.Related {
			f.Related[j].Span.File = cmp.Or(files[related.Span.File], related.Span.File)
		}
	}
	return findings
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

// mask overwrites text, and keeps its lines and its length.
func mask(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = hidden[0]
		}
	}
}

package release

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/setting"
)

// minSecret is the length from which a text is recognised within another.
const minSecret = 4

// secretFields are those of a Secret that hold its values.
var secretFields = [...]string{"data", "stringData"}

func printsSecret(t *chart.Template) bool { return strings.Contains(t.File.Text, "kind: Secret") }

// secretTexts returns the values of the release's Secrets, decoded. One whose template fails shows only under changed values.
func (c *check) secretTexts() []string {
	texts := map[string]bool{}
	for _, rendered := range append(slices.Collect(maps.Values(c.outcomes)), c.base) {
		for _, o := range rendered.objects {
			for _, name := range secretFields {
				if table, ok := o.content[name].(map[string]any); ok && o.text("kind") == "Secret" {
					for _, value := range table {
						texts[textOf(value)], texts[decoded(textOf(value))] = true, true
					}
				}
			}
		}
	}
	return slices.Collect(maps.Keys(texts))
}

// decoded returns the text that base64 stands for, as far as it is base64.
func decoded(text string) string {
	data, _ := base64.StdEncoding.DecodeString(text)
	return string(data)
}

// holdsSecret reports whether a scalar of the user's comes from a Secret, is named as a password is, or is in the texts of the release's Secrets.
func (c *check) holdsSecret(n *setting.Node, texts []string) bool {
	if !n.Kind().Is(values.String | values.Number) {
		return false
	}
	if n.Layer.Secret || naming.Says(n.Name, naming.Confidential) || isInSecret(n) ||
		slices.ContainsFunc(c.verdicts, func(v verdict) bool { return v.inSecret && v.node != nil && v.node.Holds(n) }) {
		return true
	}
	forms := []string{textOf(n.Value), fmt.Sprint(n.Value)}
	return slices.ContainsFunc(texts, func(text string) bool {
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

// secretKeys returns the keys whose values are not to be shown. It is for when all faults have been blamed.
func (c *check) secretKeys() []*setting.Node {
	if c.secret == nil {
		texts := c.secretTexts()
		c.secret = []*setting.Node{}
		for n := range c.root.All() {
			if c.holdsSecret(n, texts) {
				c.secret = append(c.secret, n)
			}
		}
	}
	return c.secret
}

func (c *check) isSecret(n *setting.Node) bool { return slices.Contains(c.secretKeys(), n) }

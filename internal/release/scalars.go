package release

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// minExponent is the least number that Go prints with an exponent.
const minExponent = 1e6

// checkScalars reports the scalars that do not come out as they are written.
func (c *check) checkScalars() {
	for _, n := range c.keysFor("lossy-scalar", isLossy) {
		c.checkLossy(n)
	}
	for _, n := range c.keysFor("large-number", isLarge) {
		if site, _, found := c.misprinted(n, textOf(n.Value)); found {
			c.warn(n, "large-number", lint.Finding{
				Message: fmt.Sprintf("%s: the chart prints this number as %s, which few programs take for an integer", c.name(n), c.shown(n, fmt.Sprint(n.Value))),
				Help:    "write " + strconv.Quote(c.shown(n, textOf(n.Value))),
			}, site)
		}
	}
	for _, n := range c.keysFor("string-bool", c.saysOff) {
		as := func(value any) setting.Changes { return setting.Changes{n: value} }
		if c.isIdle(as("true")) && !c.isIdle(as(false)) && !c.stopped {
			c.warn(n, "string-bool", lint.Finding{
				Message: fmt.Sprintf("%s is the string %q, which the chart does not take for false", c.name(n), n.Value),
				Help:    "write false, without quotes",
			})
		}
	}
}

func isLossy(n *setting.Node) bool {
	written, becomes, lossy := n.Lossy()
	return lossy && !strings.EqualFold(written, becomes)
}

func isLarge(n *setting.Node) bool {
	number, _ := n.Value.(float64)
	return math.Abs(number) >= minExponent && number == math.Trunc(number) && !isLossy(n)
}

// saysOff reports whether a value is a word for false in quotes, which a template may test.
func (c *check) saysOff(n *setting.Node) bool {
	text, isText := n.Value.(string)
	if !isText || values.Resolve(text) != false {
		return false
	}
	if values.KindOf(c.chart.facts.defaultOf(n, c.own)) == values.Bool || naming.Says(n.Name, naming.Switch) {
		return true
	}
	defer c.chart.facts.hold()()
	return strings.EqualFold(text, "false") && c.chart.facts.usage.IsNamed(c.chart.facts.nodeOf(n))
}

// checkLossy reports a scalar that YAML changes, if it is meant as text.
func (c *check) checkLossy(n *setting.Node) {
	written, becomes, _ := n.Lossy()
	isBool := n.Kind() == values.Bool
	if isBool && values.KindOf(c.chart.facts.defaultOf(n, c.own)) == values.Bool {
		return
	}
	// A switch such as checkVersion: no is meant as a boolean.
	isVersion := naming.Says(n.Name, naming.Version) || !isBool && naming.Says(n.Name, naming.OfVersion)
	site, keys, found := c.misprinted(n, written)
	// 0.50 in the text of a setting is the same number, but 0123 and 1e3 are other words.
	isOtherWord := !strings.Contains(written, ".") && !naming.Says(n.Name, naming.Switch)
	isName := slices.ContainsFunc(keys, func(key string) bool { return key == "image" || key == "labels" || key == "matchLabels" })
	if isVersion || found && (isOtherWord || isName || c.isSecret(n)) {
		c.warn(n, "lossy-scalar", lint.Finding{
			Message: fmt.Sprintf("YAML reads %s as %s, so %s is not what is written here", c.shown(n, written), c.shown(n, becomes), n),
			Help:    "write " + strconv.Quote(c.shown(n, written)),
		}, site)
	}
}

// misprinted looks for a string of the release that has a scalar as Go prints it, and would have the meant text were that in quotes.
func (c *check) misprinted(n *setting.Node, meant string) (site source.Span, keys []string, found bool) {
	printed := fmt.Sprint(n.Value)
	for _, o := range c.base.objects {
		for _, path := range o.stringsWith(nil, o.content, printed) {
			quoted := c.outcomeOf(setting.Changes{n: meant}, o.template.Name)
			if quoted != nil && slices.ContainsFunc(quoted.objects, func(other object) bool {
				return other.ordinal == o.ordinal && strings.Count(other.stringAt(path), meant) > strings.Count(o.stringAt(path), meant)
			}) {
				return printedAt(o.template, o.text("kind"), path.Keys(), n), path.Keys(), true
			}
		}
	}
	return source.Span{}, nil, false
}

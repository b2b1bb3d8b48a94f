package values

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/analyzers/naming"
)

// IsOverride reports whether the value comes from -f, --set or ci/.
func (k Known) IsOverride() bool { return k.Origin == FromUser || k.Origin == FromCI }

// IsOffered reports whether the chart declares or documents the key.
func (n *Node) IsOffered() bool {
	return n.Declared || n.Documented || slices.ContainsFunc(n.Known, func(k Known) bool { return k.Origin == FromDefaults })
}

// AnyBelow reports whether the path, or one below it, matches.
func (n *Node) AnyBelow(match func(*Node) bool) bool {
	return match(n) || slices.ContainsFunc(n.Children(), func(child *Node) bool { return child.AnyBelow(match) })
}

// HoldsWords reports whether a value holds a kind of text that never looks like a number or a boolean: a
// path, an address, the name of an existing object, or one of a few words such as a protocol.
func (n *Node) HoldsWords() bool {
	switch {
	case n.Parent == nil:
		return false
	case n.IsItem && naming.Says(n.Parent.Key, naming.Locator), naming.Says(n.Parent.Key, naming.Files):
		return true // each entry of hosts or of passwordFiles is one such
	case naming.Says(n.Key, naming.Credential):
		return false
	}
	return naming.Says(n.Key, naming.Keyword, naming.Locator, naming.Existing) || n.holdsOnlyLocators()
}

// InvitesDigits reports whether text that reads as a number is ordinary for a value: its
// key says so, or it is in a map or list that the user fills with whatever they need.
func (n *Node) InvitesDigits() bool {
	switch {
	case n.Parent == nil:
		return false
	case naming.Says(n.Key, naming.Numeric), (n.IsItem || n.Key == "value") && naming.Says(n.Parent.Key, naming.Numeric):
		return true
	}
	return n.InItem && !n.HoldsWords() && !naming.Says(n.Key, naming.Name)
}

// locator matches a file path, a URL, an e-mail address, and a host or file name with a dot.
var locator = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\.{0,2}/|^[a-z][a-z0-9+.-]*://|^[\w.@-]+\.[A-Za-z]+(:\d+)?$`)
})

// holdsOnlyLocators reports whether the value has a known text, and each one is a path or an address.
func (n *Node) holdsOnlyLocators() bool {
	some := false
	for _, known := range n.Known {
		if text, _ := known.Value.(string); text != "" {
			if some = true; !locator().MatchString(text) {
				return false
			}
		}
	}
	return some
}

// AsksForBase64 reports whether the name of a value or its section, or the comment at either, mentions the encoding.
func (n *Node) AsksForBase64() bool {
	text := n.String() + " " + n.Description()
	for _, each := range []*Node{n, n.Parent} {
		if each == nil || each.Place().File == nil {
			continue
		}
		file, number := each.Place().File, each.Place().From().Line
		text += file.Line(number).Text()
		for number--; number > 0 && strings.HasPrefix(strings.TrimSpace(file.Line(number).Text()), "#"); number-- {
			text += file.Line(number).Text()
		}
	}
	return naming.Says(text, naming.Base64)
}

// Filler is the text that a proof gives a string which only has to be set.
const Filler = "example"

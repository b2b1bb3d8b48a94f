package values

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// locator matches a file path, a URL, an e-mail address, and a host or file name with a dot.
	locator = regexp.MustCompile(`^\.{0,2}/|^[a-z][a-z0-9+.-]*://|^[\w.@-]+\.[A-Za-z]+(:\d+)?$`)
	// lastWord matches the end of a key in camelCase, snake_case or kebab-case.
	lastWord = regexp.MustCompile(`([A-Z]+s?|[A-Z]?[a-z]+)$`)
)

// IsVerbal reports whether a value holds a kind of text that never looks like a number or a boolean: a
// path, an address, the name of an existing object, or one of a few words such as a protocol. Other names
// and passwords are not verbal, and neither is a level or a mode, which may be "off" or a digit.
func (n *Node) IsVerbal() bool {
	if n.Parent == nil {
		return false
	}
	// Each entry of hosts or of passwordFiles is one such.
	if n.IsItem && isLocatorWord(n.Parent.subject()) || strings.HasSuffix(n.Parent.Key, "Files") {
		return true
	}
	switch subject := n.subject(); subject {
	case "password", "token", "key", "user", "username", "version", "tag":
		return false // whatever the default looks like
	case "policy", "format", "protocol", "scheme", "class", "strategy", "severity", "mechanism", "runtime", "scope", "region", "hook":
		return true
	default:
		return isLocatorWord(subject) || strings.HasPrefix(n.Key, "existing") || n.holdsOnlyLocators()
	}
}

// holdsOnlyLocators reports whether the value has a known text, and each one is a path or an address.
func (n *Node) holdsOnlyLocators() bool {
	some := false
	for _, known := range n.Known {
		if text, _ := known.Value.(string); text != "" {
			if some = true; !locator.MatchString(text) {
				return false
			}
		}
	}
	return some
}

// subject returns the last word of the key, in lower case and the singular.
func (n *Node) subject() string {
	word := strings.ToLower(lastWord.FindString(n.Key))
	if strings.HasSuffix(word, "ss") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}

func isLocatorWord(word string) bool {
	return slices.Contains([]string{
		"path", "dir", "directory", "folder", "file", "filename",
		"url", "uri", "host", "hostname", "server", "address", "endpoint", "domain", "ip", "email", "dn", "arn",
	}, word)
}

package refs

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/spell"
)

// IsSlipFor reports whether a name differs from another by a slip of the pen. The words that
// both start with do not count towards the length, or web-ca would be a slip for web-db.
func IsSlipFor(name, other string) bool {
	shared := 0
	for i := 0; i < min(len(name), len(other)) && name[i] == other[i]; i++ {
		if name[i] == '-' {
			shared = i + 1
		}
	}
	name, other = name[shared:], other[shared:]
	// Numbered objects are meant to differ by one character.
	if strings.TrimRight(name, "0123456789") == strings.TrimRight(other, "0123456789") {
		return false
	}
	_, near := spell.Nearest(name, []string{other})
	return near
}

// Resembles reports whether two names are one with something added or left out: at the end, as in
// web-conf and web-config, or as whole words, as in shop-db and shop-web-db.
func Resembles(name, other string) bool {
	if len(name) > len(other) {
		name, other = other, name
	}
	if name == "" || name == other {
		return false
	}
	missing := strings.Split(name, "-")
	for word := range strings.SplitSeq(other, "-") {
		if len(missing) > 0 && (word == missing[0] || len(missing) == 1 && strings.HasPrefix(word, missing[0])) {
			missing = missing[1:]
		}
	}
	return len(missing) == 0
}

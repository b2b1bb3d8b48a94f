package usage

import (
	"slices"
	"strings"
	"unicode"

	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/analyzers/values"
)

const (
	// maxLevels is how many levels a key may be away from where it was meant to be.
	maxLevels = 2
	// maxSiblings is the most keys among which a near miss is looked for. A larger section is a table of data.
	maxSiblings = 1000
)

// Misspelt returns the key beside n, of those that are eligible, that n is a slip for.
func Misspelt(n *values.Node, eligible func(*values.Node) bool) *values.Node {
	if len(n.Parent.Children()) > maxSiblings {
		return nil
	}
	var keys []string
	for _, sibling := range n.Parent.Children() {
		if gap := len(sibling.Key) - len(n.Key); gap >= -2 && gap <= 2 && !isOtherWord(n.Key, sibling.Key) && eligible(sibling) {
			keys = append(keys, sibling.Key)
		}
	}
	if key, ok := spell.Nearest(n.Key, keys); ok {
		return n.Parent.Find(key)
	}
	return nil
}

// isOtherWord reports whether two keys differ by a word or a number of their own,
// as extraEnvVars and extraEnvVarsCM do, or ipv4 and ipv6, or minSize and maxSize.
func isOtherWord(a, b string) bool {
	if strings.EqualFold(a, b) {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if !spell.MayBeNear(a, b) {
		return true
	}
	switch differing := a + b; {
	case strings.ContainsAny(differing, "0123456789"):
		return true
	case a == "" || b == "":
		return differing != strings.ToLower(differing)
	}
	return spell.Distance(strings.ToLower(a), strings.ToLower(b)) > 1
}

// isShortRhyme reports whether two keys differ in one letter of a short word, as mode and node do, or apiKey and appKey.
func isShortRhyme(a, b string) bool {
	if len(a) != len(b) || strings.EqualFold(a, b) {
		return false
	}
	at := 0
	for a[at] == b[at] {
		at++
	}
	start := max(strings.LastIndexFunc(a[:at+1], unicode.IsUpper), 0)
	length := strings.IndexFunc(a[start+1:]+"A", unicode.IsUpper) + 1
	return a[at+1:] == b[at+1:] && length <= 5
}

// isSecureTwin reports whether two keys differ as https and http do, anywhere in the name.
func isSecureTwin(secure, plain string) bool {
	return strings.Replace(strings.ToLower(secure), "https", "http", 1) == strings.ToLower(plain) && len(secure) > len(plain)
}

// Namesakes returns the eligible keys of n's name that are nearest above or below it.
func Namesakes(n *values.Node, eligible func(*values.Node) bool) []*values.Node {
	var found []*values.Node
	look := func(section *values.Node) {
		if section == nil {
			return
		}
		if m := section.Find(n.Key); m != nil && m != n && m.InItem == n.InItem && eligible(m) && !slices.Contains(found, m) {
			found = append(found, m)
		}
	}
	below, above := []*values.Node{n.Parent}, n.Parent.Parent
	for level := 0; level < maxLevels && found == nil; level++ {
		var next []*values.Node
		for _, section := range below {
			if len(section.Children()) > maxSiblings {
				continue
			}
			for _, child := range section.Children() {
				if len(child.Children()) > 0 {
					look(child)
					next = append(next, child)
				}
			}
		}
		if below = next; above != nil {
			look(above)
			above = above.Parent
		}
	}
	return found
}

// Misplaced returns the namesake of n, if there is only one.
func Misplaced(n *values.Node, eligible func(*values.Node) bool) *values.Node {
	if found := Namesakes(n, eligible); len(found) == 1 {
		return found[0]
	}
	return nil
}

// Skipping returns the declared path that a chain names once its undeclared key n is left out, or nil. rest holds the keys after n.
func Skipping(n *values.Node, rest []string) *values.Node {
	meant := n.Parent
	for _, key := range rest {
		if meant = meant.Find(key); meant == nil || !meant.Declared {
			return nil
		}
	}
	if n.IsOffered() || len(rest) < 2 {
		return nil
	}
	return meant
}

// MeantBy returns the declared key that a template which reads an undeclared one most likely meant.
// Sections share many key names, so one on another level counts only if nothing reads it.
func (u *Facts) MeantBy(n *values.Node) *values.Node {
	if n.IsOffered() {
		return nil
	}
	isSlipFor := func(m *values.Node) bool {
		// hosts may be a key of its own beside a host that is in use, and https beside http.
		isPlural := n.Key == m.Key+"s" && m.Kinds.Is(values.Scalar) || isSecureTwin(n.Key, m.Key) || isSecureTwin(m.Key, n.Key)
		return m.IsOffered() && (!isPlural && !isShortRhyme(n.Key, m.Key) && !u.isWordOfItsOwn(n, m) || !u.IsRead(m))
	}
	if meant := Misspelt(n, isSlipFor); meant != nil {
		return meant
	}
	isIdle := func(m *values.Node) bool {
		return m.Declared && !m.Foreign && !m.Anchored && u.IsOwnSetting(m) && !u.IsRead(m)
	}
	// A global is for a parent chart to declare.
	// Every chart takes nameOverride at its top, declared or not.
	isOverride := u.ChartAt(n.Parent) != nil && naming.Says(n.Key, naming.ReleaseOverride)
	if meant := mistypedShort(n, isIdle); meant != nil || n.IsGlobal() || isOverride {
		return meant
	}
	return Misplaced(n, isIdle)
}

// isWordOfItsOwn reports whether a key that differs from another in its first letter is declared in some other section, as host is beside vhost.
func (u *Facts) isWordOfItsOwn(n, near *values.Node) bool {
	return n.Key != "" && near.Key != "" && !strings.EqualFold(n.Key[:1], near.Key[:1]) &&
		u.flow.Values.Root.AnyBelow(func(m *values.Node) bool { return m.Key == n.Key && m.Declared })
}

// mistypedShort returns the eligible key beside a key of three letters that has one letter
// more, or two of them swapped. With a letter changed it is another word, as uid is beside gid.
func mistypedShort(n *values.Node, eligible func(*values.Node) bool) *values.Node {
	if len(n.Key) != 3 {
		return nil
	}
	swaps := []string{n.Key[1:2] + n.Key[:1] + n.Key[2:], n.Key[:1] + n.Key[2:] + n.Key[1:2]}
	for _, m := range n.Parent.Children() {
		if (slices.Contains(swaps, m.Key) || len(m.Key) == 4 && spell.Distance(n.Key, m.Key) == 1 && !isOtherWord(n.Key, m.Key)) && eligible(m) {
			return m
		}
	}
	return nil
}

// SubchartFor returns the section of the one subchart that reads a key which stands beside that section, or nil.
func (u *Facts) SubchartFor(n *values.Node) (section *values.Node) {
	owner := u.ChartAt(n.Parent)
	if owner == nil {
		return nil
	}
	for _, sub := range owner.Subcharts {
		if twin := u.flow.Values.Of(sub).Find(n.Key); twin != nil && u.IsRead(twin) {
			if section != nil {
				return nil
			}
			section = twin.Parent
		}
	}
	return section
}

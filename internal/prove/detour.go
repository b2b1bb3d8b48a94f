package prove

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxDetours bounds the failing actions that one trial steps over.
const maxDetours = 12

// detour takes an action out of a text, so that a render gets past a failure that is not the claim's.
type detour struct {
	digest [sha256.Size]byte
	// action is the text to take out, of which skip equal ones come before it. idle has the same length and lines.
	action, idle string
	skip         int
	// prints is set unless the action only tests.
	prints bool
}

func (d detour) apply(content string) string {
	parts := strings.SplitN(content, d.action, d.skip+2)
	if len(parts) < d.skip+2 {
		return content
	}
	return strings.Join(parts[:d.skip+1], d.action) + d.idle + parts[d.skip+1]
}

func withDetours(detours []detour, t *text, content string) string {
	for _, d := range detours {
		if d.digest == t.digest {
			content = d.apply(content)
		}
	}
	return content
}

var (
	// testKeyword matches the start of an action that only tests.
	testKeyword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:else\s+)?(?:if|with)\s`) })
	// Whatever took the place of a variable's value could itself cause the predicted fault.
	bindsVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\w*\s*:?=`) })
)

// stepOver plans a detour around the action that an error of the engine names, and reports whether there is one.
// A chart that refuses its values is not stepped over, nor is the claim's own place.
func (t *trial) stepOver(message string) bool {
	f, offset := t.release.innermost(message)
	if f == nil || len(t.detours) == maxDetours || !strings.HasPrefix(message, "template: ") {
		return false
	}
	action, ok := f.syntax().ActionAt(offset)
	if !ok || t.place != nil && t.place.digest == f.digest && t.place.whole.Start < action.End && action.Start < t.place.whole.End {
		return false
	}
	code := f.content[action.Inner.Start:action.Inner.End]
	idle := `""`
	if keyword := testKeyword().FindString(code); keyword != "" {
		idle = keyword + "0"
	} else if silentAction().MatchString(code) {
		return false
	}
	if bindsVariable().MatchString(code) || len(code) < len(idle) || strings.Contains(code, "\n") {
		return false
	}
	whole := f.content[action.Start:action.End]
	t.detours = append(t.detours, detour{
		digest: f.digest, action: whole, prints: !testKeyword().MatchString(code),
		idle: strings.Replace(whole, code, idle+strings.Repeat(" ", len(code)-len(idle)), 1),
		skip: strings.Count(withDetours(t.detours, f.text, f.content)[:action.Start], whole),
	})
	return true
}

// hidesOutput reports whether the trial has taken out an action that prints.
func (t *trial) hidesOutput() bool {
	return slices.ContainsFunc(t.detours, func(d detour) bool { return d.prints })
}

// innermost returns the last place in a template that an error of the engine names.
func (s *selection) innermost(message string) (found *file, offset int) {
	for _, match := range framePosition().FindAllStringSubmatch(message, -1) {
		if f := s.byName[match[1]]; f != nil {
			line, _ := strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			found, offset = f, f.offsetOf(line, column)
		}
	}
	return found, offset
}

var framePosition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`template: ([^:]+):(\d+):(\d+): executing`) })

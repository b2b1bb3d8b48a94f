package baseline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/chartlint/chartlint/rules/lint"
)

// Baseline is the findings that a file records.
type Baseline struct {
	// dir is the folder of that file, to which its paths are relative.
	dir     string
	entries map[entry]int
	places  map[place]int
}

// New returns the findings that the baseline does not hold. Each entry
// accounts for one fault, so a second fault equal to an old one is new.
func (b *Baseline) New(findings []lint.Finding) []lint.Finding {
	held := b.match(findings).held
	var fresh []lint.Finding
	for i, f := range findings {
		if !held[i] {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// Stale counts the entries that none of the findings matches. An entry counts if its file
// is gone, or if checked says that the run applied its rule to the file at that absolute path.
func (b *Baseline) Stale(findings []lint.Finding, checked func(path, rule string) bool) int {
	taken, stale := b.match(findings).places, 0
	for p, n := range b.places {
		if path := filepath.Join(b.dir, filepath.FromSlash(p.File)); n > taken[p] && (checked(path, p.Rule) || isGone(path)) {
			stale += n - taken[p]
		}
	}
	return stale
}

// isGone reports whether there is nothing at a path, and no archive that may hold it.
func isGone(path string) bool {
	for below := false; ; path, below = filepath.Dir(path), true {
		if info, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			return below && err == nil && info.IsDir()
		}
	}
}

// matching is the entries that some findings have taken, and which of the findings have one.
type matching struct {
	baseline *Baseline
	entries  map[entry]int
	places   map[place]int
	held     []bool
	// shared holds the aliases that have an entry. A fault that has become several findings hides them all.
	shared map[lint.Alias]bool
}

// bid is an entry that would account for the finding with an index.
type bid struct {
	entry
	finding int
	// alias is zero for the finding's own place.
	alias lint.Alias
}

// match hands out the entries, the surest matches first: a place in its old context before one
// that has moved, and a finding's own place before those of the faults that it also stands for.
func (b *Baseline) match(findings []lint.Finding) *matching {
	m := &matching{b, map[entry]int{}, map[place]int{}, make([]bool, len(findings)), map[lint.Alias]bool{}}
	var own, aliases []bid
	for i, f := range findings {
		own = append(own, bid{entryOf(b.dir, f.Rule, f.Span), i, lint.Alias{}})
		for _, alias := range f.Aliases()[1:] {
			aliases = append(aliases, bid{entryOf(b.dir, alias.Rule, alias.Span), i, lint.Alias{Rule: alias.Rule, Span: alias.Span}})
		}
	}
	own = slices.DeleteFunc(own, m.takeInContext)
	aliases = slices.DeleteFunc(aliases, m.takeInContext)
	// A finding that has an entry waits until the others have had their turn.
	waiting := slices.DeleteFunc(slices.Concat(own, aliases), func(c bid) bool { return !m.held[c.finding] && m.take(c) })
	for _, c := range waiting {
		m.take(c)
	}
	return m
}

func (m *matching) takeInContext(c bid) bool {
	if m.shared[c.alias] {
		return m.take(c)
	}
	if m.entries[c.entry] >= m.baseline.entries[c.entry] {
		return false
	}
	m.entries[c.entry]++
	return m.take(c)
}

func (m *matching) take(c bid) bool {
	if !m.shared[c.alias] {
		if m.places[c.place] >= m.baseline.places[c.place] {
			return false
		}
		m.places[c.place]++
	}
	m.held[c.finding], m.shared[c.alias] = true, c.alias != lint.Alias{}
	return true
}

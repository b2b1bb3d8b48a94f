// Package baseline records a repository's findings, so that later runs report only new ones.
package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// maxText is the number of characters of a place that a fingerprint holds.
const maxText = 200

// place identifies a finding without its line or its message.
type place struct {
	File string `json:"file"`
	Rule string `json:"rule"`
	Text string `json:"text"`
}

// entry is one recorded finding. Equal places have an entry each.
type entry struct {
	place
	// Context is a hash of the finding's line and the one above. It never makes a
	// finding new: it only tells which of several equal places are the old ones.
	Context string `json:"context"`
}

func placeOf(dir string, f lint.Finding) place {
	text, _, _ := strings.Cut(strings.TrimSpace(f.Span.Text()), "\n")
	characters := []rune(squeeze(text))
	return place{
		File: strings.ToValidUTF8(source.Relative(dir, f.Span.File.Path), "\uFFFD"),
		Rule: f.Rule,
		Text: string(characters[:min(len(characters), maxText)]),
	}
}

func entryOf(dir string, f lint.Finding) entry {
	file, line := f.Span.File, f.Span.From().Line
	context := file.Text[file.Line(line-1).Start:file.Line(line).End]
	return entry{placeOf(dir, f), hash(squeeze(context))[:8]}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// Baseline is the findings that a file records.
type Baseline struct {
	// dir is the folder of that file, to which its paths are relative.
	dir     string
	entries map[entry]int
	places  map[place]int
}

// New returns the findings that the baseline does not hold. Each entry
// accounts for one finding, so a second fault equal to an old one is new.
func (b *Baseline) New(findings []lint.Finding) []lint.Finding {
	entries, places := map[entry]int{}, map[place]int{}
	var moved, fresh []lint.Finding
	for _, f := range findings {
		if e := entryOf(b.dir, f); entries[e] < b.entries[e] {
			entries[e]++
			places[e.place]++
		} else {
			moved = append(moved, f)
		}
	}
	for _, f := range moved {
		if p := placeOf(b.dir, f); places[p] < b.places[p] {
			places[p]++
		} else {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// Fingerprints returns a different name for each of the sorted findings, one
// that survives edits elsewhere. Files count as seen from dir.
func Fingerprints(dir string, findings []lint.Finding) []string {
	fingerprints := make([]string, len(findings))
	seen := map[place]int{}
	for i, f := range findings {
		p := placeOf(dir, f)
		seen[p]++
		fingerprints[i] = hash(fmt.Sprintf("%q %q %q %d", p.File, p.Rule, p.Text, seen[p]))
	}
	return fingerprints
}

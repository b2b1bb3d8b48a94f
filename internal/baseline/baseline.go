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

func placeOf(dir, rule string, span source.Span) place {
	text, _, _ := strings.Cut(strings.TrimSpace(span.Text()), "\n")
	characters := []rune(squeeze(text))
	return place{
		File: strings.ToValidUTF8(source.Relative(dir, span.File.Path), "\uFFFD"),
		Rule: rule,
		Text: string(characters[:min(len(characters), maxText)]),
	}
}

func entryOf(dir, rule string, span source.Span) entry {
	file, line := span.File, span.From().Line
	context := file.Text[file.Line(line-1).Start:file.Line(line).End]
	return entry{placeOf(dir, rule, span), hash(squeeze(context))[:8]}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// Fingerprints returns a different name for each of the sorted findings, one
// that survives edits elsewhere. Files count as seen from dir.
func Fingerprints(dir string, findings []lint.Finding) []string {
	fingerprints := make([]string, len(findings))
	seen := map[place]int{}
	for i, f := range findings {
		p := placeOf(dir, f.Rule, f.Span)
		seen[p]++
		fingerprints[i] = hash(fmt.Sprintf("%q %q %q %d", p.File, p.Rule, p.Text, seen[p]))
	}
	return fingerprints
}

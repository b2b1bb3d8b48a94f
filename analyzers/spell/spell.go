// Package spell finds the name that a misspelt one was meant to be.
package spell

import (
	"math/bits"
	"strings"
)

// Nearest returns the candidate that name is most likely a slip for: one that
// differs in case, or by an edit or two for a long name. Ties go to the first.
func Nearest(name string, candidates []string) (string, bool) {
	lower := strings.ToLower(name)
	best, least := "", allowed(len(name))+1
	for _, candidate := range candidates {
		if gap := len(candidate) - len(name); candidate == name || gap >= least || -gap >= least || !MayBeNear(name, candidate) {
			continue
		}
		if d := Distance(lower, strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best, best != ""
}

func allowed(length int) int {
	switch {
	case length < 4:
		return 0
	case length < 9:
		return 1
	}
	return 2
}

// MayBeNear is a quick test that fails for most names more than two edits apart, and for no others.
func MayBeNear(a, b string) bool {
	letters := func(name string) (set uint32) {
		for i := range len(name) {
			set |= 1 << (name[i] % 32) // the same bit in either case
		}
		return set
	}
	inA, inB := letters(a), letters(b)
	return bits.OnesCount32(inA&^inB) <= 2 && bits.OnesCount32(inB&^inA) <= 2
}

// Distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func Distance(a, b string) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, above, row = above, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			change := above[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			row[j] = min(change, above[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

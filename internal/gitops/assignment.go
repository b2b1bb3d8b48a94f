package gitops

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
)

// The limits on the parameters, or targetPaths, of one release. Helm fills a list up to each index.
const (
	maxAssignments = 1000
	maxIndexes     = 50_000
)

var listIndex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\+?(\d+)\]`) })

// assignment returns the layer of one --set or the like, which stands at a place. It is refused there if Helm cannot read it.
func (d *draft) assignment(at, text source.Span, flags values.Flags, isSecret bool) *setting.Layer {
	l := &setting.Layer{At: at, Text: text, Assign: flags.Apply, Secret: isSecret}
	if !d.admits(at, flags) {
		return l
	}
	switch err := flags.Apply(map[string]any{}); {
	case err == nil:
		return l
	case isSecret:
		d.refuse(d.from.at, "refused-values", "Helm cannot read an entry of a Secret as an argument of --set: see %s:%d", filepath.Base(at.File.Path), at.From().Line)
	default:
		d.refuse(at, "refused-values", "Helm cannot read this as an argument of --set: %v", errors.Unwrap(err))
	}
	return l
}

// admits counts an assignment, and reports whether the release is still within its limits.
func (d *draft) admits(at source.Span, flags values.Flags) bool {
	isWithin := func() bool { return d.assignments <= maxAssignments && d.indexes <= maxIndexes }
	if !isWithin() {
		return false
	}
	d.assignments++
	for _, text := range slices.Concat(flags.Set, flags.SetString, flags.SetFile) {
		for _, match := range listIndex().FindAllStringSubmatch(text, -1) {
			index, _ := strconv.ParseInt(match[1], 10, 32) // Out of range, it is the greatest.
			d.indexes += int(index)
		}
	}
	if !isWithin() {
		d.broken = true
		d.fail(at, "too large: the release sets more than %d values one by one, or their list indexes add up to more than %d", maxAssignments, maxIndexes)
	}
	return isWithin()
}

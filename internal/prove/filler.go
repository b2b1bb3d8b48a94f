package prove

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// otherFiller is text that most functions take where they refuse a word: it is a number, a version and JSON.
const otherFiller = "1"

// isFiller reports whether a line is nothing but the text that stands for any string in a witness.
func isFiller(line string) bool { return strings.TrimSpace(line) == values.Filler }

// restsOnFiller reports whether a function fails only on the filler of a witness, and not on other text in its place.
func (s *session) restsOnFiller(r request, w reach.Witness, a answer) bool {
	if a.Stage != lint.StageRender || !strings.Contains(causeOf(a.Observed), "error calling") {
		return false
	}
	other, filled := refill(w.Values)
	if !filled {
		return false
	}
	w.Values = other.(map[string]any)
	return s.try(r, w).Verdict != lint.Confirmed
}

// refill returns a copy of a value with otherFiller for each filler, and whether it has any.
func refill(value any) (other any, filled bool) {
	each := func(entry any) any {
		entry, found := refill(entry)
		filled = filled || found
		return entry
	}
	switch value := value.(type) {
	case map[string]any:
		table := map[string]any{}
		for key, entry := range value {
			table[key] = each(entry)
		}
		return table, filled
	case []any:
		list := []any{}
		for _, entry := range value {
			list = append(list, each(entry))
		}
		return list, filled
	}
	if value == values.Filler {
		return otherFiller, true
	}
	return value, false
}

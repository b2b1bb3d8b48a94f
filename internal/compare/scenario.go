package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/setting"
)

// scenario is a release that both versions get.
type scenario struct {
	values  map[string]any
	release string
}

func (s scenario) key() string { return s.release + encode(s.values) }

// with returns the scenario with other values laid over its own.
func (s scenario) with(over map[string]any) scenario {
	s.values = values.Copy(s.values)
	values.Merge(s.values, over)
	return s
}

// installed returns the scenario of those values that a user of the old version can have set. A key that only
// the new one knows is the user's own change. It reports false if the values do not have the types of both.
func (c *comparison) installed(probe map[string]any, knows func(*values.Node) bool) (scenario, bool) {
	fits := true
	var keep func(value any, old, next *values.Node) any
	keep = func(value any, old, next *values.Node) any {
		if _, isSwitch := old.Default.(bool); isSwitch && value == summary.Sample {
			value = true // The new version only tests it.
		}
		fits = fits && suits(old, value) && suits(next, value)
		if item := old.FindItem(); item != nil && slices.ContainsFunc(item.Children(), c.old.Printed().Within) {
			return values.MapEntries(value, func(entry any) any { return keep(entry, item, next.Item()) })
		}
		given, isMap := value.(map[string]any)
		if !isMap {
			return value
		}
		kept := map[string]any{}
		for key, value := range given {
			if knows(old.Child(key)) {
				if kept[key] = keep(value, old.Child(key), next.Child(key)); isEmptyMap(kept[key]) && !isEmptyMap(value) {
					delete(kept, key)
				}
			}
		}
		return kept
	}
	kept, _ := keep(probe, c.old.Flow.Values.Root, c.next.Flow.Values.Root).(map[string]any)
	return scenario{kept, c.Name}, fits
}

func isEmptyMap(value any) bool { return values.KindOf(value) == values.Map && !values.Truth(value) }

// suits reports whether a value is a section where the defaults have one, and only there.
func suits(n *values.Node, value any) bool {
	return !values.Truth(n.Default) || (values.KindOf(n.Default) == values.Map) == (values.KindOf(value) == values.Map)
}

// least returns the part of a scenario without which an outcome stops holding, and says it in words.
func (c *comparison) least(s scenario, holds func(scenario) bool) (least scenario, when string) {
	var phrases []string
	if usual := (scenario{s.values, c.Name}); s.release == c.Name || holds(usual) {
		s = usual
	} else {
		phrases = append(phrases, "the release is named "+strconv.Quote(s.release))
	}
	least, needed := neededKeys(setting.Of(s.values), s, holds)
	return least, strings.Join(append(c.phrases(needed), phrases...), " and ")
}

// neededKeys returns the keys of a tree of values without which an outcome stops holding, and the scenario of those.
func neededKeys(root *setting.Node, s scenario, holds func(scenario) bool) (scenario, []*setting.Node) {
	needed := root.Needed(nil, func(changes setting.Changes) bool {
		fewer := scenario{root.Values(changes), s.release}
		if !holds(fewer) {
			return false
		}
		s = fewer
		return true
	})
	return s, needed
}

package values

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/chart/source"
)

// Repeat is a key that one mapping of a values file has twice. Helm keeps the later value, whole.
type Repeat struct {
	Key           string
	First, Second source.Span
	// Same is set when the two values are equal, so that nothing is lost.
	Same bool
}

// noteRepeats records the repeated keys of a mapping that has just been read. A key over a merged one is no repeat.
func (d *decoder) noteRepeats(mapping *heading) {
	later := map[string]*heading{}
	for _, h := range slices.Backward(d.outline) {
		if h == mapping {
			break
		}
		if h.parent != mapping || h.name == "<<" {
			continue
		}
		if second := later[h.name]; second != nil {
			d.repeats = append(d.repeats, Repeat{h.name, h.Key, second.Key, reflect.DeepEqual(h.Value, second.Value)})
		}
		later[h.name] = h
	}
}

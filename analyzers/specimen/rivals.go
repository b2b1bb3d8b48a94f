package specimen

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// rivals returns the entries that a refusal weighs its field against.
func (f *finding) rivals() []*entry {
	if f.Cause == apiserver.Repeated {
		return f.twins()
	}
	var rivals []*entry
	if f.isOneTooMany() {
		for _, e := range f.chain[len(f.chain)-2].parts {
			if _, isMapping := e.value.(map[string]any); isMapping && e != f.site() {
				rivals = append(rivals, e)
			}
		}
		return rivals
	}
	words := f.words()
	for depth, owner := range slices.Backward(f.chain) {
		for _, part := range owner.parts {
			text, _ := part.value.(string)
			isNamed := slices.Contains(words, part.key) || part.key == "limits" && slices.Contains(words, "limit") ||
				f.Cause != apiserver.Unsupported && part.key != "" && depth > 0 && slices.Contains(words, text)
			// What rules a field out may lie one level down, as for "only to privileged containers", or in the spec for an annotation.
			if t := apiserver.TypeAt(f.in.resource.Type, f.Path[:depth].Key(part.key)); f.Cause == apiserver.Forbidden && depth == len(f.chain)-2 ||
				depth == 0 && len(f.Path) > 1 && f.Path[1].Key == "annotations" {
				isNamed = isNamed || t.Shape == kubetypes.Object && slices.ContainsFunc(words, func(word string) bool { return t.Field(word) != nil })
			}
			if isNamed && !slices.Contains(f.chain, part) && !slices.ContainsFunc(rivals, func(e *entry) bool { return e.key == part.key }) {
				rivals = append(rivals, part)
			}
		}
	}
	slices.SortFunc(rivals, func(a, b *entry) int { return strings.Compare(a.key, b.key) })
	return rivals
}

// words returns those of the reason that follow the value. They name other fields: "may not be used when type is 'ClusterIP'".
func (f *finding) words() []string {
	words := strings.FieldsFunc(f.Reason[strings.LastIndexByte(f.Reason, '"')+1:], func(r rune) bool { return !unicode.IsLetter(r) })
	if strings.Contains(f.Reason, "may only be set for") {
		words = append(words, "type") // "for externally-accessible services"
	}
	return words
}

// isOneTooMany reports whether the refusal is of a second source of a volume, or handler of a probe, where the server names no other.
func (f *finding) isOneTooMany() bool {
	return f.Cause == apiserver.Forbidden && len(f.chain) > 1 && len(f.rest) == 0 && strings.Contains(f.Message, "more than 1")
}

// twins returns the entry that a repeated one repeats: the same field of an earlier item.
func (f *finding) twins() []*entry {
	for depth := len(f.chain) - 1; depth > 0; depth-- {
		index := f.Path[depth-1].Index
		for _, item := range f.chain[depth-1].parts[:max(index, 0)] {
			way := f.Path[depth:]
			if len(way) == 0 {
				way = way.Key("port") // a Service's ports are refused whole
			}
			value, _ := apiserver.At(item.value, way)
			if own, _ := apiserver.At(f.chain[depth].value, way); reflect.DeepEqual(value, own) {
				for _, step := range f.Path[depth:] {
					if part := item.part(step); part != nil {
						item = part
					}
				}
				return []*entry{item}
			}
		}
		if index >= 0 {
			break
		}
	}
	return nil
}

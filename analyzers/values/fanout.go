package values

import "strings"

// maxFanOut bounds the parts of a schema that apply to one value. References can double them at each step.
const maxFanOut = 10_000

// fansOut reports whether checking some value against the schema would take more than maxFanOut of its parts.
func (f *schemaFile) fansOut() bool {
	if !strings.Contains(f.source.Text, `"$ref"`) {
		return false
	}
	byReference := map[string]int{}
	var count func(part any) int
	count = func(part any) int {
		object, _ := part.(map[string]any)
		total := 1
		if reference, ok := object["$ref"].(string); ok {
			if _, seen := byReference[reference]; !seen {
				byReference[reference] = 0 // a cycle is for the validator to refuse
				_, pointer, _ := strings.Cut(reference, "#")
				byReference[reference] = count(lookUp(f.root, pointerPath(pointer)))
			}
			total += byReference[reference]
		}
		for _, keyword := range [...]string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else"} {
			switch inner := object[keyword].(type) {
			case map[string]any:
				total += count(inner)
			case []any:
				for _, each := range inner {
					total += count(each)
				}
			}
		}
		return min(total, maxFanOut+1)
	}
	found := false
	eachObject(f.root, func(object map[string]any) { found = found || count(object) > maxFanOut })
	return found
}

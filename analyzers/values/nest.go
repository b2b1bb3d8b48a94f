package values

// Nest returns the values that give one value to a path of keys, which must not be empty.
func Nest(path []string, value any) map[string]any {
	if len(path) > 1 {
		value = Nest(path[1:], value)
	}
	return map[string]any{path[0]: value}
}

// Has reports whether some values have a path of keys.
func Has(table map[string]any, path []string) bool {
	for _, key := range path {
		value, ok := table[key]
		if !ok {
			return false
		}
		table, _ = value.(map[string]any)
	}
	return true
}

// Without returns a copy of some values that lacks a path of keys, and the sections that held only that.
func Without(table map[string]any, path []string) map[string]any {
	rest := Copy(table)
	if section, isMap := table[path[0]].(map[string]any); isMap && len(path) > 1 {
		if section = Without(section, path[1:]); len(section) > 0 {
			rest[path[0]] = section
			return rest
		}
	}
	delete(rest, path[0])
	return rest
}

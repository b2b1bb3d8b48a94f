package values

// Merge lays a deep copy of from over into, as Helm lays one values file over another.
func Merge(into, from map[string]any) {
	for key, value := range from {
		over, isMap := value.(map[string]any)
		if under, wasMap := into[key].(map[string]any); isMap && wasMap {
			Merge(under, over)
		} else {
			into[key] = copyValue(value)
		}
	}
}

// Copy copies values deeply, many times faster than Helm's reflection does. The copy is never nil.
func Copy(m map[string]any) map[string]any {
	copied := make(map[string]any, len(m))
	for key, value := range m {
		copied[key] = copyValue(value)
	}
	return copied
}

func copyValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return Copy(value)
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = copyValue(item)
		}
		return copied
	}
	return value
}

package apiserver

import "github.com/chartlint/chartlint/analyzers/kubetypes"

// PathOf returns the path that some keys spell.
func PathOf(keys ...string) (path Path) {
	for _, key := range keys {
		path = path.Key(key)
	}
	return path
}

// TextAt returns the string that an object from Parse has at a path, or "".
func TextAt(object map[string]any, path Path) string {
	value, _ := At(object, path)
	text, _ := value.(string)
	return text
}

// TypeAt returns the type at a path, which is Any where it is not known.
func TypeAt(t *kubetypes.Type, path Path) *kubetypes.Type {
	if t = t.At(path); t == nil {
		return &kubetypes.Type{}
	}
	return t
}

package sym

// GoType is the type of a built-in object that looks like a map or a text and is not the one that functions take.
type GoType string

// The types, each as a message names it.
const (
	// StringMap is the type of .Chart.Annotations. A key that it lacks gives the empty string.
	StringMap GoType = "a map[string]string"
	FileMap   GoType = "a map of files"
	Bytes     GoType = "a list of bytes"
	Struct    GoType = "a struct"
)

// Typed records the type of a built-in object, and returns the object.
func (d *Domain) Typed(v *Value, t GoType) *Value {
	d.goTypes[v] = t
	return v
}

// GoTypeOf returns the type of a value if it is one of the GoTypes, and otherwise "".
func (d *Domain) GoTypeOf(v *Value) GoType {
	switch {
	case v.Form == Builtin && v.Name == FilesName:
		return FileMap
	case v.IsResultOf(contentName):
		return Bytes
	case v.Form == Dict:
		return d.goTypes[v]
	}
	return ""
}

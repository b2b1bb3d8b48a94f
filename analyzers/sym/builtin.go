package sym

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Field is a member of a built-in object.
type Field struct {
	Key   string
	Value *Value
	// Unless is the condition that the object lacks the field.
	Unless cond.Cond
}

// Object returns a built-in object.
func (d *Domain) Object(name string, kinds values.Kind, fields ...Field) *Value {
	entries := make([]Entry, len(fields))
	for i, f := range fields {
		if entries[i] = (Entry{Key: f.Key, Value: f.Value, When: f.Unless.Not()}); f.Value.Form == Const && f.Value.Name == "" {
			f.Value.Name = name + "." + f.Key
		}
		if isVersion(name, f) {
			f.Value.Traits |= Versioned
		}
	}
	v := d.Collect(Dict, entries)
	v.Name, v.Kinds, v.Traits, v.size, v.Cell = name, kinds, Variable|Collection, 1, &Cell{}
	return v
}

// StandFor makes a map that was built from a built-in object count as that object.
func (v *Value) StandFor(object *Value) { v.Name, v.Traits, v.size = object.Name, object.Traits, 1 }

// Part returns a part of a built-in object. sample is what helm template gives it.
func (d *Domain) Part(name string, kinds values.Kind, sample ...any) *Value {
	v := d.node(Builtin, kinds)
	v.Name, v.Traits, v.hash = name, Variable, d.hashOf(name)+1
	if len(sample) > 0 {
		v.Const = sample[0]
	}
	return v
}

// Files returns .Files of a chart, or the part of it that Glob picked. Its Entries hold the paths.
func (d *Domain) Files(chartName string, paths []string) *Value {
	v := d.Part(FilesName, values.Object|values.Map)
	for _, path := range paths {
		content := d.Result(contentName, values.Object, d.Constant(path))
		content.Traits |= FileText
		v.Entries = append(v.Entries, Entry{Key: path, Value: content, When: cond.True})
		v.hash = combine(v.hash, content.hash)
	}
	v.Traits, v.hash = v.Traits|FileText, combine(v.hash, d.hashOf(chartName))
	return v
}

// FilesMethod returns a method of .Files, which has yet to get its argument.
func (d *Domain) FilesMethod(files *Value, name string) *Value {
	method := d.Part(FilesName+"."+name, values.Object)
	method.Args, method.hash = []*Value{files}, combine(method.hash, files.hash)
	return method
}

// IsSubchartOff reports whether the value is the nil that .Subcharts gives for a dependency while that is off.
func (v *Value) IsSubchartOff() bool {
	from, key, ok := v.Missing()
	return ok && from.Name == SubchartsName && slices.Contains(from.Fields(), key)
}

// IsRootKey reports whether the key names a built-in object of the root context.
func IsRootKey(key string) bool {
	switch key {
	case "Values", "Release", "Chart", "Capabilities", "Files", "Template":
		return true
	}
	return false
}

// Fields returns the names of the fields and methods of a built-in object.
func (v *Value) Fields() []string {
	switch v.Name {
	case FilesName:
		return []string{"Get", "GetBytes", "Lines", "Glob", "AsConfig", "AsSecrets"}
	case APIVersionsName:
		return []string{"Has"}
	}
	var names []string
	for _, entry := range v.Entries {
		if !entry.Spread {
			names = append(names, entry.Key)
		}
	}
	return names
}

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

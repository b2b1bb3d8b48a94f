package refs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// Cause says what a reference fails to find.
type Cause uint8

// The causes.
const (
	// NoObject is a name that no object of the render has. The cluster may well have it: see Fault.Near.
	NoObject Cause = iota + 1
	// NoKey and NoPort are a key or a port that an object of the render lacks.
	NoKey
	NoPort
	// NoMatch is a selector that picks no object of the render.
	NoMatch
	// NoVolume is a mount whose pod has no such volume.
	NoVolume
	// NotYet is an object that a pre-install hook needs, and that Helm creates after it.
	NotYet
	// NotDefined is a custom resource whose definition Helm creates only after it has looked the kind up.
	NotDefined
)

// Fault is a reference of a render that finds nothing.
type Fault struct {
	Cause Cause
	// From is the index of the object that refers, and Path the way to the name, key, port or selector in it.
	From int
	Path kubetypes.Path
	// Kind and Name are those of the object sought. Part is the key, port or volume that it lacks.
	Kind, Name, Part string
	// Near is the index of the object that was probably meant, or that lacks the part. It is -1 if there is none.
	Near int
	Need Need
}

// String says what is missing.
func (f Fault) String() string {
	switch f.Cause {
	case NoKey:
		return fmt.Sprintf("%s %q has no key %q", f.Kind, f.Name, f.Part)
	case NoPort:
		return fmt.Sprintf("%s %q has no port %s", f.Kind, f.Name, f.Part)
	case NoMatch:
		if f.Need == Start {
			return "the selector does not match the labels of its own pods"
		}
		return "the selector matches no " + f.Kind + " of the release"
	case NoVolume:
		return fmt.Sprintf("%s %q has no volume %q", f.Kind, f.Name, f.Part)
	case NotYet:
		return fmt.Sprintf("%s %q is created only after the hook that needs it", f.Kind, f.Name)
	case NotDefined:
		return fmt.Sprintf("%s is looked up before its definition %q is created", f.Kind, f.Name)
	}
	return fmt.Sprintf("the release has no %s %q", f.Kind, f.Name)
}

// reference is one name that an object gives.
type reference struct {
	Field
	from   object
	holder place
	to     kindName
}

func (ref reference) fault(cause Cause, at kubetypes.Path, near int) Fault {
	return Fault{Cause: cause, From: ref.from.index, Path: at, Kind: ref.to.kind, Name: ref.to.name, Near: near, Need: ref.Need}
}

// references returns the names that an object must find.
func (o object) references() []reference {
	var found []reference
	collect := func(top place, fields []Field) {
		for _, field := range fields {
			for _, holder := range top.find(field.Path...) {
				to := kindName{field.Kind, holder.text(field.Name)}
				if field.Kinds != nil {
					to.kind = cmp.Or(holder.text("kind"), field.Kind)
				}
				if to.name != "" && !IsAlwaysThere(to.kind, to.name) && holder.text("optional") != "true" && (field.Kinds == nil || slices.Contains(field.Kinds, to.kind)) {
					found = append(found, reference{field, o, holder, to})
				}
			}
		}
	}
	collect(o.place, FieldsOf(o.group, o.kind))
	for _, pod := range o.pods() {
		collect(pod, PodFields())
	}
	return found
}

// Dangling returns the references that find nothing in the render, and that nothing in it may satisfy later.
func (r *Render) Dangling() []Fault {
	var faults []Fault
	for _, o := range r.objects {
		for _, ref := range o.references() {
			faults = append(faults, r.follow(ref)...)
		}
		for _, pod := range o.pods() {
			faults = append(faults, o.withinPod(pod)...)
		}
		faults = append(faults, r.selections(o)...)
	}
	return faults
}

// LeftToMakers returns the references that Dangling passes over since a controller or a Job may make their objects.
func (r *Render) LeftToMakers() []Fault {
	var faults []Fault
	for _, o := range r.objects {
		for _, ref := range o.references() {
			if r.named[ref.to] == nil && r.mayMake(ref.to) {
				faults = append(faults, ref.fault(NoObject, ref.holder.path.Key(ref.Name), -1))
			}
		}
	}
	return faults
}

func (r *Render) follow(ref reference) []Fault {
	targets := r.named[ref.to]
	if targets == nil {
		if r.mayMake(ref.to) {
			return nil
		}
		return []Fault{ref.fault(NoObject, ref.holder.path.Key(ref.Name), r.nearest(ref))}
	}
	namespace := cmp.Or(ref.holder.text("namespace"), ref.from.namespace)
	i := slices.IndexFunc(targets, func(o object) bool { return o.namespace == namespace })
	if i < 0 {
		return nil
	}
	var faults []Fault
	lacks := func(cause Cause, path []string, has []string) {
		for _, part := range ref.holder.find(path...) {
			if !slices.Contains(has, part.text()) {
				f := ref.fault(cause, part.path, targets[i].index)
				f.Part = part.text()
				faults = append(faults, f)
			}
		}
	}
	// An object with no key at all is one that a controller fills.
	if keys := keysOf(targets); ref.Key != nil && keys != nil {
		lacks(NoKey, ref.Key, keys)
		for _, subPath := range ref.subPaths() {
			if MayBeKey(subPath.text()) && !slices.Contains(keys, subPath.text()) {
				f := ref.fault(NoKey, subPath.path, targets[i].index)
				f.Part, f.Need = subPath.text(), Work
				faults = append(faults, f)
			}
		}
	}
	if targets[i].text("spec", "type") == "ExternalName" {
		return faults
	}
	for _, path := range ref.Ports {
		lacks(NoPort, path, append(targets[i].texts("spec", "ports", "[]", "port"), targets[i].texts("spec", "ports", "[]", "name")...))
	}
	return faults
}

// subPaths returns those of the mounts of a volume that has a file for each key.
func (ref reference) subPaths() []place {
	if !ref.IsVolume || ref.holder.find("items", "[]") != nil {
		return nil
	}
	var found []place
	spec := ref.from.pods()[0].find("spec")[0]
	for _, volume := range spec.find("volumes", "[]") {
		if !slices.Equal(volume.path, ref.holder.path[:len(ref.holder.path)-1]) {
			continue
		}
		for _, path := range MountPaths() {
			for _, mount := range spec.find(path...) {
				if mount.text("name") == volume.text("name") {
					found = append(found, mount.find("subPath")...)
				}
			}
		}
	}
	return found
}

// keysOf returns the keys of namesakes, such as a hook and the ordinary object that takes over from it.
func keysOf(objects []object) []string {
	var keys []string
	for _, o := range objects {
		for _, field := range KeyFields() {
			keys = slices.AppendSeq(keys, maps.Keys(o.mapping(field)))
		}
	}
	return keys
}

// nearest returns the object that has a name one slip away, or the same name and another of the reference's kinds.
func (r *Render) nearest(ref reference) int {
	for _, o := range r.objects {
		if !IsCustom(o.group) && (o.kind == ref.to.kind && IsSlipFor(ref.to.name, o.name) || o.name == ref.to.name && slices.Contains(ref.Kinds, o.kind)) {
			return o.index
		}
	}
	return -1
}

package refs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cast"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// Render is the objects of one render, hooks included.
type Render struct {
	objects []object
	named   map[kindName][]object
	// pods and services are what a selector can pick.
	pods, services []candidate
}

type kindName struct{ kind, name string }

type object struct {
	kindName
	place
	index            int
	group, namespace string
}

// NewRender indexes decoded objects. Those that name no namespace are in the release's. A List is not looked into.
func NewRender(objects []map[string]any, namespace string) *Render {
	r := &Render{named: map[kindName][]object{}}
	for i, content := range objects {
		top := place{value: content}
		o := object{
			kindName: kindName{top.text("kind"), top.text("metadata", "name")}, place: top, index: i,
			group: kubetypes.GroupOf(top.text("apiVersion")), namespace: cmp.Or(top.text("metadata", "namespace"), namespace),
		}
		if o.turn().Phase == Skipped {
			continue
		}
		if r.objects = append(r.objects, o); !IsCustom(o.group) {
			r.named[o.kindName] = append(r.named[o.kindName], o)
			r.addCandidates(o)
		}
	}
	return r
}

func (o object) turn() Turn {
	for _, events := range o.find("metadata", "annotations", HookAnnotation) {
		return Turn{PhaseOf(events.text()), WeightOf(o.text("metadata", "annotations", WeightAnnotation)), o.name}
	}
	return Turn{Phase: Ordinary}
}

// pods returns the object's pod template, if it has one.
func (o object) pods() []place {
	if path, ok := PodPath(o.group, o.kind); ok {
		return o.find(path...)
	}
	return nil
}

// place is a value within an object.
type place struct {
	path  kubetypes.Path
	value any
}

// find returns the values at a path below a place that are not null.
func (p place) find(path ...string) []place {
	if p.value == nil {
		return nil
	} else if len(path) == 0 {
		return []place{p}
	}
	var found []place
	switch value := p.value.(type) {
	case map[string]any:
		if part, ok := value[path[0]]; ok {
			found = place{p.path.Key(path[0]), part}.find(path[1:]...)
		}
	case []any:
		for i := 0; i < len(value) && path[0] == "[]"; i++ {
			found = append(found, place{p.path.Item(i), value[i]}.find(path[1:]...)...)
		}
	}
	return found
}

// texts returns the scalars at a path below a place.
func (p place) texts(path ...string) []string {
	var texts []string
	for _, each := range p.find(path...) {
		texts = append(texts, cast.ToString(each.value))
	}
	return texts
}

// text returns the first scalar at a path below a place, or "".
func (p place) text(path ...string) string { return cmp.Or(p.texts(path...)...) }

// mapping returns the mapping at a path below a place, or nil.
func (p place) mapping(path ...string) map[string]any {
	for _, each := range p.find(path...) {
		table, _ := each.value.(map[string]any)
		return table
	}
	return nil
}

// holds reports whether a text is a scalar of a value, at any depth.
func holds(value any, text string) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, part := range value {
			if holds(part, text) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return holds(item, text) })
	}
	return value == text
}

// mayMake reports whether a controller or a Job may make an object that the render lacks.
func (r *Render) mayMake(id kindName) bool {
	hasJob := slices.ContainsFunc(r.objects, func(o object) bool { return o.kind == "Job" })
	return slices.ContainsFunc(r.objects, func(o object) bool {
		if resource := ScriptedResource(id.kind); hasJob && resource != "" && o.mayCreate(resource) {
			return true
		}
		path, ok := MakingPath(o.group, o.kind, id.kind)
		return ok && (MayRunPods(o.group, o.kind) && strings.HasPrefix(id.name, o.name+"-") ||
			slices.ContainsFunc(o.find(path...), func(p place) bool { return holds(p.value, id.name) }))
	})
}

// mayCreate reports whether the object is a role that lets its holder create one of some resources.
func (o object) mayCreate(resources ...string) bool {
	grants := func(rule place, field string, wanted ...string) bool {
		return slices.ContainsFunc(rule.texts(field, "[]"), func(word string) bool { return word == "*" || slices.Contains(wanted, word) })
	}
	return strings.HasSuffix(o.kind, "Role") && slices.ContainsFunc(o.find("rules", "[]"), func(rule place) bool {
		return grants(rule, "verbs", "create") && grants(rule, "resources", resources...)
	})
}

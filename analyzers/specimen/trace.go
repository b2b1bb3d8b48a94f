package specimen

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/spell"
)

// finding is a refusal of one specimen.
type finding struct {
	apiserver.Refusal
	in *specimen
	// chain holds the entries from the top of the object down to the last on the refusal's path.
	chain []*entry
	// rest is what is left of the path there: it is missing, or inside a spliced value.
	rest apiserver.Path
}

// mark is the same for one refusal in all the specimens of a resource.
type mark struct {
	node  *layout.Node
	cause apiserver.Cause
	rest  string
}

func (f *finding) site() *entry { return f.chain[len(f.chain)-1] }

func (f *finding) shape() kubetypes.Shape { return apiserver.TypeAt(f.in.resource.Type, f.Path).Shape }

func (f *finding) mark() mark {
	return mark{f.site().node, f.Cause, f.site().key + " " + f.rest.String()}
}

func (sp *specimen) findings() []*finding {
	object, ok := sp.root.value.(map[string]any)
	if !ok {
		return nil
	}
	var found []*finding
	for _, r := range sp.server.Create(object) {
		f := &finding{Refusal: r, in: sp, chain: []*entry{sp.root}, rest: r.Path}
		for len(f.rest) > 0 {
			part := f.site().part(f.rest[0])
			if part == nil {
				break
			}
			f.chain, f.rest = append(f.chain, part), f.rest[1:]
		}
		found = append(found, f)
	}
	return found
}

// part returns the entry at a step. Of a repeated key the last counts.
func (e *entry) part(step apiserver.Step) *entry {
	if step.Index >= 0 && step.Index < len(e.parts) {
		return e.parts[step.Index]
	}
	for _, part := range slices.Backward(e.parts) {
		if step.Index < 0 && part.key == step.Key {
			return part
		}
	}
	return nil
}

// isCandidate reports whether a refusal may rest on known text, and is none that the types or the references of the chart show.
func (f *finding) isCandidate() bool {
	site := f.site()
	if site.node.Again && f.Cause != apiserver.Repeated {
		return false // the second entry of a loop has a specimen of its own
	}
	switch f.Cause {
	case apiserver.UnknownField, apiserver.NotFound:
		return false
	case apiserver.Unserved:
		// A version that has gone is known without validation, and so is a kind that is misspelt. A chart that asks the cluster first is right.
		kinds := kubetypes.KindsOf(f.in.resource.APIVersion)
		_, isNear := spell.Nearest(f.in.resource.Kind, kinds)
		return !isNear && !slices.Contains(kinds, f.in.resource.Kind) && !f.in.DependsOnCluster(f.in.resource.When)
	case apiserver.Missing:
		if f.subject() == EmptySelector && len(f.rest) == 1 {
			return false
		}
	case apiserver.WrongType:
		// The shape is right, and the text or the size is not.
		_, isText := f.Value.(string)
		_, isWhole := f.Value.(int64)
		return !site.isUnknown() && (isText && f.shape() == kubetypes.Quantity || isWhole && f.shape() == kubetypes.Integer)
	case apiserver.Forbidden:
		return true
	}
	return f.OfKey || !site.sampled && !site.open
}

// again returns the same refusal in another specimen of the resource, or nil.
func (f *finding) again(setting cond.Setting, v variation) *finding {
	v.entry, v.paired = f.in.entry, f.in.paired
	for _, other := range f.in.build(setting, v).findings() {
		if other.mark() == f.mark() && other.isCandidate() {
			return other
		}
	}
	return nil
}

// trace works out what a refusal needs, and reports false if that is something that the analysis does not know.
func (s *study) trace(found *finding) (Refusal, bool) {
	if found.isDangling() {
		return Refusal{}, false
	}
	site := found.site()
	present := s.Conds.And(s.resource.When, site.node.When)
	printed := present
	if site.leaf != nil {
		printed = s.Conds.And(printed, site.leaf.When)
	}
	// Most refusals are plainly the user's, and it takes many specimens to find the least that one needs.
	if doubt := s.WhoseFault(found.firstGrounds(present)); doubt != "" {
		r := found.describe()
		r.When, r.Doubt = printed, doubt
		return r, true
	}
	f := found.reduce(printed)
	when := s.Conds.And(printed, s.Conds.Changes(f.in.setting))
	// The chart may refuse these values, and those that it takes may mend the field.
	passing, ok := s.Passing(s.resource.Manifest.Frame, when)
	if ok && !slices.Equal(s.Conds.Changed(passing), s.Conds.Changed(f.in.setting)) {
		ok = f.again(passing, variation{}) != nil
	}
	if !ok || f.isInBrokenText() || f.restsOnSample(variation{}) {
		return Refusal{}, false
	}
	r := f.describe()
	r.When, r.Doubt = when, s.WhoseFault(f.grounds(present))
	return r, true
}

// isDangling reports whether the refusal is of pods that their workload's selector misses, and the references show that too.
func (f *finding) isDangling() bool {
	r := f.in.resource
	return !f.isAboutText() && f.Path.String() == "spec.template.metadata.labels" &&
		slices.ContainsFunc(f.in.kube.Dangling(), func(d kube.Dangling) bool { return d.From == r && d.To == r && d.Cause == refs.NoMatch })
}

// reduce returns the refusal under a setting that has no change which it can do without.
func (f *finding) reduce(printed cond.Cond) *finding {
	conds := f.in.Conds
	// Nearly always it is enough that the field is printed, with its rivals if it has any.
	needed := printed
	for _, rival := range f.rivals() {
		needed = conds.And(needed, rival.node.When)
	}
	if least := conds.Solve(needed); slices.Equal(conds.Changed(least), conds.Changed(f.in.setting)) {
		return f
	} else if reduced := f.again(least, variation{}); reduced != nil {
		return reduced
	}
	var undo func([]cond.Atom)
	undo = func(atoms []cond.Atom) {
		without := maps.Clone(f.in.setting)
		for _, atom := range atoms {
			delete(without, atom)
		}
		if conds.Holds(needed, without) {
			if reduced := f.again(without, variation{}); reduced != nil {
				f = reduced
				return
			}
		}
		if half := len(atoms) / 2; half > 0 {
			undo(atoms[half:])
			undo(atoms[:half])
		}
	}
	undo(conds.Changed(f.in.setting))
	return f
}

// isInBrokenText reports whether the layout has a fault under the same values, or has lost text that the refusal may rest on.
func (f *finding) isInBrokenText() bool {
	m := f.in.resource.Manifest
	mayHold := func(c cond.Cond) bool {
		holds, known := f.in.Conds.Decide(c, f.in.setting)
		return holds || !known
	}
	return slices.ContainsFunc(m.Faults, func(fault layout.Fault) bool { return f.in.Conds.Holds(fault.When, f.in.setting) }) ||
		!f.isAboutText() && mayHold(m.Unknown)
}

// isAboutText reports whether the refusal is of a scalar or a key that is there, for what it says.
func (f *finding) isAboutText() bool {
	switch f.Value.(type) {
	case nil, map[string]any, []any:
		return f.OfKey
	}
	return f.Cause != apiserver.Forbidden
}

// restsOnSample reports whether other text in the place of the samples may take the refusal away.
func (f *finding) restsOnSample(v variation) bool {
	if !f.in.root.has((*entry).isUnknown) {
		return false
	}
	site, rivals := f.site(), f.rivals()
	switch {
	case f.Cause == apiserver.Forbidden && slices.ContainsFunc(f.chain[:len(f.chain)-1], func(e *entry) bool { return e.open }),
		(f.Cause == apiserver.Mismatched || f.Cause == apiserver.Unsupported && !f.isAboutText()) && site.has((*entry).isUnknown),
		f.Cause == apiserver.Invalid && len(f.rest) == 0 && !f.isAboutText() && site.has(func(e *entry) bool { return e.open }),
		slices.ContainsFunc(rivals, site.differsOnSample),
		slices.ContainsFunc(rivals, func(e *entry) bool { return e.open && (f.Cause != apiserver.Forbidden || !f.isOneTooMany()) }):
		return true
	}
	// A sample that is itself refused, as one for an enumeration is, says nothing of what its field allows.
	if slices.ContainsFunc(rivals, (*entry).isUnknown) && slices.ContainsFunc(f.in.findings(), func(other *finding) bool {
		return other.site().sampled && other.isAboutText() && slices.Contains(rivals, other.site())
	}) {
		return true
	}
	alike, whole := v, v
	alike.alike, whole.whole = true, true
	if f.again(f.in.setting, alike) == nil {
		return true
	}
	// The known part of a text is at fault only if the field takes a sample alone.
	whole.entry, whole.paired = f.in.entry, f.in.paired
	return site.partly && f.isAboutText() && slices.ContainsFunc(f.in.build(f.in.setting, whole).findings(), func(other *finding) bool {
		return other.site().node == site.node
	})
}

package flow

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/finding"
)

// Assignment gives a path a value that no condition can ask for, such as a particular text.
type Assignment struct {
	Node  *values.Node
	Value any
}

// solution is a setting of the atoms, read as values.
type solution struct {
	*Facts
	setting cond.Setting
	// paths are the paths that differ from the defaults, and others the atoms that are about something else.
	paths  []*values.Node
	others []cond.Atom
	forced map[*values.Node]any
	sample Sampler
	// generous also fills the keys that are read under a test, and the sections of absent dependencies.
	generous bool
}

// Sampler may suggest what to fill an empty map or list with.
type Sampler func(*values.Node) (any, bool)

func (f *Facts) solve(c cond.Cond, assignments []Assignment) *solution {
	s := &solution{Facts: f, setting: f.Conds.Solve(c), forced: map[*values.Node]any{}}
	add := func(n *values.Node) {
		if !slices.Contains(s.paths, n) {
			s.paths = append(s.paths, n)
		}
	}
	for _, atom := range f.Conds.Changed(s.setting) {
		if n := f.subject(atom).node; n != nil {
			add(n)
		} else {
			s.others = append(s.others, atom)
		}
	}
	for _, a := range assignments {
		add(a.Node)
		s.forced[a.Node] = a.Value
	}
	return s
}

func (s *solution) holds(c cond.Cond) bool { return s.Conds.Holds(c, s.setting) }

// Describe says in words which changes to the defaults make a route happen. It is empty when none is needed.
func (f *Facts) Describe(route Route, assignments ...Assignment) string {
	s := f.solve(route.When, assignments)
	var phrases []string
	for _, n := range s.paths {
		_, forced := s.forced[n]
		if forced || !s.changesBelow(n) || s.size(n) > 1 {
			phrases = append(phrases, n.String()+" "+s.phrase(n))
		}
	}
	for _, atom := range s.others {
		phrases = append(phrases, s.otherPhrase(atom))
	}
	var distinct []string
	for _, phrase := range phrases {
		if !slices.Contains(distinct, phrase) {
			distinct = append(distinct, phrase)
		}
	}
	return strings.Join(distinct, " and ")
}

func (s *solution) changesBelow(n *values.Node) bool {
	return slices.ContainsFunc(s.paths, func(other *values.Node) bool { return other != n && other.IsWithin(n) })
}

func (s *solution) phrase(n *values.Node) string {
	value, exact := s.scalar(n)
	switch text, isText := value.(string); {
	case exact && isText && text == "":
		return "is empty"
	case exact && isText:
		return "is " + strconv.Quote(text)
	case exact && value == nil:
		return "is not set"
	case exact && values.KindOf(value).May(values.Scalar):
		return fmt.Sprint("is ", value)
	case exact && !values.Truth(value):
		return "is empty"
	case !s.kind(n).May(values.Collection) && values.Truth(n.Default):
		return fmt.Sprintf("is not %#v", n.Default)
	case s.size(n) > 1:
		return fmt.Sprintf("has %d entries or more", s.size(n))
	case n.Kinds.Is(values.Collection):
		return "is not empty"
	}
	return "is set"
}

func (s *solution) otherPhrase(atom cond.Atom) string {
	about, on := s.subject(atom), s.setting[atom]
	switch {
	case about.upgrade:
		return "the release is upgraded"
	case about.version:
		return "Kubernetes is 1." + strconv.Itoa(s.minor())
	case about.api != "" && on:
		return "the cluster serves " + about.api
	case about.api != "":
		return "the cluster lacks " + about.api
	case about.value == nil:
		return "a test that is too large to follow holds"
	case about.value.Has(Lookup):
		return "lookup finds something in the cluster"
	}
	if about.value.Form == Unknown && (about.value.Name == "" || len(pathsIn(about.value)) == 0 && !about.value.Has(KubeVersion)) {
		return "a test that cannot be tied to values goes that way"
	}
	return fmt.Sprintf("%s is %t", about.value, on)
}

func (s *solution) minor() int {
	for _, r := range s.cluster.minors {
		if !s.holds(r.holds) {
			return r.k - 1
		}
	}
	return s.cluster.usual
}

// size returns the least number, or number of entries, that the setting allows a path.
func (s *solution) size(n *values.Node) int {
	size, usual := 1, measure(n.Default)
	for _, r := range s.of(n).size {
		if !s.holds(r.holds) {
			return max(size, min(usual, r.k-1))
		}
		size = r.k
	}
	return max(size, usual)
}

// kind returns the one kind that the setting gives a path.
func (s *solution) kind(n *values.Node) values.Kind {
	for _, o := range s.of(n).kinds {
		if s.holds(o.holds) {
			return o.answer
		}
	}
	switch {
	case n.Default != nil:
		return values.KindOf(n.Default)
	case s.of(n).counted:
		return values.Float
	case slices.ContainsFunc(n.Children(), func(child *values.Node) bool { return s.Reach(child) != Unread }) && n.Kinds.May(values.Map):
		return values.Map
	case n.FindItem() != nil && s.Reach(n.FindItem()) != Unread && n.Kinds.May(values.List):
		return values.List
	}
	for _, kind := range []values.Kind{values.String, values.Map, values.List, values.Bool} {
		if n.Kinds.May(kind) {
			return kind
		}
	}
	return values.Float
}

// scalar returns the value of a path where the setting decides it.
func (s *solution) scalar(n *values.Node) (value any, exact bool) {
	if value, ok := s.forced[n]; ok {
		return value, true
	}
	p, kind := s.of(n), s.kind(n)
	if !s.holds(s.pathTruth(n)) && !s.changesBelow(n) {
		if !s.holds(s.pathPresent(n)) {
			return nil, true
		}
		return map[values.Kind]any{
			values.Bool: false, values.Int: 0, values.Float: 0, values.String: "", values.List: []any{}, values.Map: map[string]any{},
		}[kind], true
	}
	for _, o := range p.equals {
		if s.holds(o.holds) {
			return o.answer, true
		}
	}
	switch {
	case kind == values.Bool:
		return true, true
	case kind.May(values.Number):
		return s.size(n), true
	}
	return nil, false
}

// Witnesses returns values and flags under which Helm should take the route: the least first,
// then ones that also supply what the chart may stumble on before it gets there.
func (f *Facts) Witnesses(route Route, sample Sampler, assignments ...Assignment) []finding.Witness {
	var witnesses []finding.Witness
	alone := route.passing
	for _, on := range f.absentSwitches() {
		if f.affords(alone, on.Not()) {
			alone = f.Conds.And(alone, on.Not())
		}
	}
	for i, c := range []cond.Cond{route.passing, route.passing, alone} {
		s := f.solve(c, assignments)
		s.sample, s.generous = sample, i > 0
		if w := s.witness(c); !slices.ContainsFunc(witnesses, func(other finding.Witness) bool { return reflect.DeepEqual(w, other) }) {
			witnesses = append(witnesses, w)
		}
	}
	return witnesses
}

// absentSwitches returns the conditions that the dependencies which are not in charts/ are switched on.
func (f *Facts) absentSwitches() []cond.Cond {
	var switches []cond.Cond
	for _, section := range f.tree.Root.Children() {
		if on := section.Find("enabled"); section.Foreign && on != nil && on.Declared {
			switches = append(switches, f.pathTruth(on))
		}
	}
	return switches
}

func (s *solution) witness(c cond.Cond) finding.Witness {
	var w finding.Witness
	w.Values, _ = s.build(s.tree.Root, nil).(map[string]any)
	if s.Conds.Mentions(c, func(atom cond.Atom) bool { return s.subject(atom).version }) || s.cluster.newest != s.cluster.latest {
		w.Args = append(w.Args, "--kube-version", fmt.Sprintf("1.%d.0", s.minor()))
	}
	for _, atom := range s.others {
		if about := s.subject(atom); about.upgrade {
			w.Args = append(w.Args, "--is-upgrade")
		} else if about.api != "" && s.setting[atom] {
			w.Args = append(w.Args, "--api-versions", about.api)
		}
	}
	return w
}

// build returns the value to give a path. base is what it starts from: inside a
// list, which Helm replaces whole, that is the default entry.
func (s *solution) build(n *values.Node, base any) any {
	if value, exact := s.scalar(n); exact && n.Parent != nil {
		return value
	}
	item := n.FindItem()
	switch kind := s.kind(n); {
	case n.Parent != nil && !kind.May(values.Collection):
		return s.text(n)
	case item != nil && s.Reach(item) != Unread && (s.changesAt(item) || !values.Truth(n.Default) || s.size(n) > measure(n.Default)):
		return s.entries(n, kind, s.entry(item))
	case kind == values.Map && (n.Parent == nil || s.changesBelow(n)):
		return s.table(n, base)
	}
	return s.filling(n)
}

func (s *solution) changesAt(n *values.Node) bool {
	return slices.Contains(s.paths, n) || s.changesBelow(n)
}

func (s *solution) table(n *values.Node, base any) map[string]any {
	table := map[string]any{}
	if start, ok := base.(map[string]any); ok {
		maps.Copy(table, start)
	}
	supplied := n.Parent != nil && !values.Truth(n.Default)
	for _, child := range n.Children() {
		switch {
		case child.Parent != n:
			// A subchart's globals are set at the root.
		case s.changesAt(child):
			table[child.Key] = s.build(child, table[child.Key])
		case s.Reach(child) == Unread:
		case supplied && s.mayFill(child):
			// Whoever supplies a section supplies the keys that are read from it with no test.
			table[child.Key] = s.filling(child)
		case s.generous && child.Foreign:
			if section := s.skeleton(child); len(section) > 0 || !child.Declared && section != nil {
				table[child.Key] = section
			}
		}
	}
	return table
}

// mayFill reports whether a path can be given a value without turning a test that matters.
func (s *solution) mayFill(n *values.Node) bool {
	if !s.generous {
		return s.atoms.paths[n] == nil
	}
	for atom := range s.setting {
		if about := s.subject(atom).node; about != nil && about.IsWithin(n) {
			return false
		}
	}
	return s.kind(n) != values.Bool
}

// skeleton returns the empty maps that let the templates read below a path of an absent dependency.
func (s *solution) skeleton(n *values.Node) map[string]any {
	var section map[string]any
	for _, child := range n.Children() {
		if s.Reach(child) == Unread || child.Parent != n {
			continue
		}
		if section == nil {
			section = map[string]any{}
		}
		if below := s.skeleton(child); len(below) > 0 || !child.Declared && below != nil {
			section[child.Key] = below
		}
	}
	return section
}

// entry returns one entry for a map or list that a template ranges over.
func (s *solution) entry(item *values.Node) any {
	if s.changesAt(item) {
		return s.build(item, item.Default)
	}
	if item.Default != nil {
		return item.Default
	}
	return s.filling(item)
}

// filling returns a value for a path that must only be set.
func (s *solution) filling(n *values.Node) any {
	kind := s.kind(n)
	if kind == values.Map && (s.Reach(n) != Whole || s.generous) {
		if table := s.table(n, nil); len(table) > 0 {
			return table
		}
	}
	if item := n.FindItem(); item != nil && s.Reach(item) != Unread && kind.May(values.Collection) {
		return s.entries(n, kind, s.entry(item))
	}
	if s.sample != nil {
		if value, ok := s.sample(n); ok {
			return value
		}
	}
	for _, known := range n.Known {
		if values.KindOf(known.Value) == kind && values.Truth(known.Value) && (!s.generous || known.Origin != values.FromExample) && (!kind.May(values.Collection) || measure(known.Value) >= s.size(n)) {
			return known.Value
		}
	}
	switch kind {
	case values.Map, values.List:
		return s.entries(n, kind, "example")
	case values.Bool:
		return true
	case values.Int, values.Float:
		return 1
	}
	return s.text(n)
}

func (s *solution) entries(n *values.Node, kind values.Kind, entry any) any {
	count := min(s.size(n), maxUnroll)
	if kind == values.List {
		return slices.Repeat([]any{entry}, count)
	}
	table := map[string]any{}
	defaults, _ := n.Default.(map[string]any)
	if keys := slices.Sorted(maps.Keys(defaults)); len(keys) > 0 {
		table[keys[0]] = entry
	}
	for i := len(defaults); i < count; i++ {
		table["key"+strconv.Itoa(i+1)] = entry
	}
	return table
}

// text returns a string that is not empty and that equals nothing the path is compared with.
func (s *solution) text(n *values.Node) any {
	candidates := slices.Clone(n.Enum)
	for _, known := range n.Known {
		candidates = append(candidates, known.Value)
	}
	for _, candidate := range candidates {
		text, _ := candidate.(string)
		if text != "" && !strings.Contains(text, "{{") && !slices.ContainsFunc(s.of(n).equals, func(o option[any]) bool { return o.answer == text }) {
			return text
		}
	}
	return "example"
}

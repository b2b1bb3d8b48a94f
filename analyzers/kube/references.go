package kube

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Dangling is a reference to something that the chart does not declare, on the paths where When holds.
type Dangling struct {
	From *Resource
	Name Name
	When cond.Cond
	// Reached is the condition that the reference is printed, and so is the object that it means.
	Reached cond.Cond
	// Declared is the condition that the pod or the container has the name, and Open that it may have names of the user's.
	Declared, Open cond.Cond
	// Cause is NoVolume, NoPort or NoMatch. Key is that of the label which is missed, and Selector the mapping that has it.
	Cause    refs.Cause
	Key      string
	Selector *layout.Node
	// To is the object that lacks it, and Owner says what part: "pod", "container" or "Service".
	To    *Resource
	Owner string
}

// target is an object that a selector can pick: a pod template or a Service.
type target struct {
	Pod
	owner string
}

// linker follows the references between the objects of a release.
type linker struct {
	*Reader
	pods, services []target
	// holders holds the pods by a label's text.
	holders map[label][]target
	ports   map[*layout.Node]Names
	found   []Dangling
}

// Dangling returns the mounts, port names and selectors that find nothing.
func (k *Facts) Dangling() []Dangling {
	if k.dangling == nil {
		k.dangling = k.link()
	}
	return k.dangling.found
}

func (k *Facts) link() *linker {
	l := &linker{Reader: k.Reader(), ports: map[*layout.Node]Names{}, holders: map[label][]target{}}
	for _, pod := range k.Pods() {
		l.pods = append(l.pods, target{pod, "pod"})
		l.linkPod(pod)
		if pod.Resource.IsWorkload() {
			l.linkOwnPods(pod)
		}
	}
	for _, r := range k.Resources {
		if r.Is("Service") {
			l.services = append(l.services, target{Pod{r, r.Node}, "Service"})
		}
	}
	for _, t := range l.pods {
		l.indexLabels(t)
	}
	for _, r := range k.Resources {
		if s, ok := refs.SelectionOf(r.Group(), r.Kind); ok {
			l.linkSelector(r, s)
		}
	}
	return l
}

// own returns the names at a path that the chart itself spells. A port's number is no name.
func (l *linker) own(n *layout.Node, path ...string) []Name {
	var own []Name
	for _, key := range n.Find(path...) {
		own = append(own, l.Names(key).List...)
	}
	return slices.DeleteFunc(own, func(name Name) bool {
		return name.User || !name.Known || name.Text == "" || values.KindOf(values.Resolve(name.Text)) != values.String
	})
}

func (l *linker) add(d Dangling) {
	if l.conds.Possible(d.When) {
		l.found = append(l.found, d)
	}
}

// linkWithin checks references to names that the same resource must declare.
func (l *linker) linkWithin(d Dangling, references []Name, declared Names) {
	for _, d.Name = range references {
		d.Reached = l.conds.And(d.Name.When, d.From.When)
		if d.When = l.Lacks(declared, d.Name.Spelling, d.Reached); l.conds.Possible(d.When) {
			d.Declared, d.Open = l.Has(declared, d.Name.Spelling), declared.Open
			l.add(d)
		}
	}
}

func (l *linker) linkPod(pod Pod) {
	r, volumes := pod.Resource, l.volumesOf(pod)
	for _, c := range pod.Containers() {
		mounts := append(l.own(c, "volumeMounts", "[]", "name"), l.own(c, "volumeDevices", "[]", "name")...)
		l.linkWithin(Dangling{From: r, To: r, Cause: refs.NoVolume, Owner: "pod"}, mounts, volumes)
		var probed []Name
		for probe := range c.Children() {
			if strings.HasSuffix(probe.Key, "Probe") {
				probed = slices.Concat(probed, l.own(probe, "httpGet", "port"), l.own(probe, "tcpSocket", "port"))
			}
		}
		if probed != nil {
			// The kubelet looks for a probe's port in that container alone.
			ports := Names{Open: r.Manifest.Unknown}
			l.Collect(&ports, c, "ports", "[]", "name")
			l.linkWithin(Dangling{From: r, To: r, Cause: refs.NoPort, Owner: "container"}, probed, ports)
		}
	}
}

func (l *linker) printed(t target) cond.Cond {
	return l.conds.And(l.Installed(t.Resource), t.Node.When)
}

func (l *linker) portsOf(t target) Names {
	names, ok := l.ports[t.Node]
	if !ok && t.Resource.Is("Service") {
		names.Open = t.Resource.Manifest.Unknown
		l.Collect(&names, t.Node, "spec", "ports", "[]", "name")
	} else if !ok {
		names = l.Ports(t.Pod)
	}
	l.ports[t.Node] = names
	return names
}

// pick is a target with the condition that a reference surely means it.
type pick struct {
	target
	when cond.Cond
}

// linkPorts checks that one of the picked objects declares each port.
func (l *linker) linkPorts(r *Resource, ports []Name, picks []pick) {
	// The pod of a test often has the chart's labels. If it is all that is picked, the pods that are meant are not known.
	if !r.IsHook() && !slices.ContainsFunc(picks, func(p pick) bool { return !p.Resource.IsHook() }) {
		return
	}
	for _, port := range ports {
		if l.isOptional(r, port, picks) {
			continue
		}
		missing := l.conds.And(port.When, r.When)
		for _, p := range picks {
			missing = l.conds.Or(l.conds.And(missing, l.printed(p.target).Not()), l.Lacks(l.portsOf(p.target), port.Spelling, missing))
		}
		for _, p := range picks {
			l.add(Dangling{
				From: r, Name: port, When: l.conds.And(missing, p.when), Reached: l.conds.And(port.When, p.when),
				Cause: refs.NoPort, To: p.Resource, Owner: p.owner,
			})
		}
	}
}

// isOptional reports whether a port is declared on some paths, and is one that charts leave idle on the
// others: that of a sidecar among a Service's or a policy's several, or of an object with a switch of its own.
func (l *linker) isOptional(r *Resource, port Name, picks []pick) bool {
	declared := cond.False
	for _, p := range picks {
		declared = l.conds.Or(declared, l.Has(l.portsOf(p.target), port.Spelling))
	}
	if declared == cond.False {
		return false
	}
	oneOfSeveral := r.Kind == "NetworkPolicy" || len(r.Node.Find("spec", "ports", "[]")) > 1
	return oneOfSeveral || len(picks) > 1 || l.flow.DependsOnItem(declared)
}

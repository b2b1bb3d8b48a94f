package sym

import (
	"hash/maphash"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// Domain builds abstract values and answers questions about them.
type Domain struct {
	Conds *cond.Table
	// Kube holds the versions of Kubernetes that conditions range over.
	Kube Versions
	// Includes, unless nil, gives the condition that a dependency is on, as far as the place of the walk leaves that open.
	Includes func(...*chart.Chart) cond.Cond
	atoms
	minors Ladder

	seed  maphash.Seed
	slab  []Value
	links []*Value

	refs     []*Value
	defaults map[*Value]outcome
	members  map[*Value][]Member
	goTypes  map[*Value]GoType

	fresh uint64
	// Covered holds the values that a merge has covered with others, which a user may take away.
	Covered []*Value

	// Null is nil, and Empty the empty string.
	Null, Empty *Value
	yes, no     *Value
}

// maxSize is the ceiling of Value.size.
const maxSize = 1 << 28

// NewDomain returns a domain that holds only the constants.
func NewDomain(kube Versions) *Domain {
	d := &Domain{
		Kube:     kube,
		Conds:    cond.NewTable(),
		seed:     maphash.MakeSeed(),
		defaults: map[*Value]outcome{},
		members:  map[*Value][]Member{},
		goTypes:  map[*Value]GoType{},
	}
	d.atoms = newAtoms(d.Conds)
	d.Null, d.Empty, d.yes, d.no = d.Constant(nil), d.Constant(""), d.Constant(true), d.Constant(false)
	return d
}

// node returns a new value over args, with their traits, size and hash.
func (d *Domain) node(form Form, kinds values.Kind, args ...*Value) *Value {
	if len(d.slab) == 0 {
		d.slab = make([]Value, 128)
	}
	v := &d.slab[0]
	d.slab = d.slab[1:]
	v.Form, v.Kinds, v.size, v.hash = form, kinds, 1, uint64(form)+1
	if len(args) > 0 {
		v.Args = d.Reserve(len(args))
		copy(v.Args, args)
		for _, arg := range args {
			v.absorb(arg)
		}
	}
	return v
}

func (v *Value) absorb(part *Value) {
	v.Traits |= part.Traits
	v.size = min(v.size+part.size, maxSize)
	v.hash = combine(v.hash, part.hash)
}

// Reserve returns room for n values, cut from a larger block.
func (d *Domain) Reserve(n int) []*Value {
	if len(d.links) < n {
		d.links = make([]*Value, max(n, 512))
	}
	args := d.links[:n:n]
	d.links = d.links[n:]
	return args
}

// Distinguish makes a value unlike any other, even one that is built alike.
func (d *Domain) Distinguish(v *Value) {
	d.fresh++
	v.hash = combine(v.hash, d.fresh)
}

func (d *Domain) hashOf(s string) uint64 { return maphash.String(d.seed, s) }

func combine(a, b uint64) uint64 {
	a = (a ^ b) * 0x9e3779b97f4a7c15
	return a ^ a>>29 + b<<7
}

package sym

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// The size of a condition that is kept as it is, and that of a table which counts as full.
const (
	maxCondition       = 192
	plentyOfConditions = 60_000
)

// Simple returns c, or a guess in its place if c has grown too large to carry along. A chart that
// computes its configuration in templates gets less room, once its conditions have filled plenty.
func (d *Domain) Simple(c cond.Cond) cond.Cond {
	if d.isLarge(c) {
		return d.widen(c)
	}
	return c
}

// Both returns the condition that a and b hold, kept simple.
func (d *Domain) Both(a, b cond.Cond) cond.Cond { return d.Simple(d.Conds.And(a, b)) }

func (d *Domain) isLarge(c cond.Cond) bool {
	switch made := d.Conds.Len(); {
	case made > 3*plentyOfConditions:
		return d.Conds.Exceeds(c, maxCondition/24)
	case made > plentyOfConditions:
		return d.Conds.Exceeds(c, maxCondition/8)
	}
	return d.Conds.Exceeds(c, maxCondition)
}

// Room returns the size up to which a value is taken apart. It shrinks as the conditions fill their table.
func (d *Domain) Room() int32 {
	switch made := d.Conds.Len(); {
	case made > 3*plentyOfConditions:
		return MaxWalk / 64
	case made > plentyOfConditions:
		return MaxWalk / 8
	}
	return MaxWalk
}

// widen returns the guess that stands for a condition.
func (d *Domain) widen(c cond.Cond) cond.Cond {
	plain := c &^ 1
	if d.widened[plain] == cond.False {
		d.widened[plain] = d.priced(Topic{Value: d.Opaque(values.Bool), Widened: true, Whole: plain}, cond.Guess, cond.Guess)
	}
	return d.widened[plain] ^ c&1
}

// either returns the condition that is a where c holds and b elsewhere, kept simple.
func (d *Domain) either(c, a, b cond.Cond) cond.Cond { return d.Simple(d.Conds.If(c, a, b)) }

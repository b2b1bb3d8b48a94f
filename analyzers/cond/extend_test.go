package cond

import (
	"maps"
	"testing"
)

func TestExtendKeepsWhatIsFixed(t *testing.T) {
	table := NewTable()
	atomA, a := table.NewAtom(Free, Change)
	atomB, b := table.NewAtom(Free, Change)
	_, guess := table.NewAtom(Free, Guess)
	setting := Setting{}
	if !table.Extend(setting, a.Not()) || !table.Extend(setting, table.Or(a, b)) {
		t.Fatalf("no way was found, with %v", setting)
	}
	want := Setting{atomA: false, atomB: true}
	if table.Extend(setting, a) || table.Extend(setting, table.Or(a, guess)) || !maps.Equal(setting, want) {
		t.Errorf("got %v, want %v: a is fixed, and a or guess needs no guess by itself", setting, want)
	}
	if table.Changes(setting) != b {
		t.Error("b is the only change")
	}
	if !table.Extend(setting, guess) {
		t.Error("a condition may make the guess that it needs")
	}
}

func TestDecideKnowsOnlyFreeAndFixedAtoms(t *testing.T) {
	table := NewTable()
	_, usual := table.NewAtom(Change, Free)
	atom, unknown := table.NewAtom(Guess, Guess)
	for _, test := range []struct {
		c            Cond
		setting      Setting
		holds, known bool
	}{
		{usual, nil, true, true},
		{table.And(usual, unknown), nil, false, false},
		{table.Or(usual, unknown), nil, true, true},
		{table.And(usual, unknown), Setting{atom: false}, false, true},
	} {
		if holds, known := table.Decide(test.c, test.setting); holds != test.holds || known != test.known {
			t.Errorf("%+v: got %t and %t", test, holds, known)
		}
	}
}

package syntax

import "strings"

// placed is an action with what its line says about the block that it belongs to.
type placed struct {
	Action
	line, indent int
	// inline is set when text comes before the action on its line.
	inline bool
}

// place returns the actions with their indentation, which counts padding inside the braces too.
func place(text string, actions []Action) []placed {
	all := make([]placed, len(actions))
	line, indent, seen := 0, 0, 0
	for i, a := range actions {
		if n := strings.LastIndexByte(text[seen:a.Start], '\n'); n >= 0 || i == 0 {
			line = seen + n + 1
			indent = len(text[line:]) - len(strings.TrimLeft(text[line:], " \t"))
		}
		seen = a.Start
		padding := strings.Count(text[a.Start:a.Inner.Start], " ")
		all[i] = placed{a, line, indent + max(padding-1, 0), line+indent < a.Start}
	}
	return all
}

// misfit says how unlikely it is that end was written for opener.
func misfit(opener, end placed) int {
	switch {
	case opener.line == end.line:
		return 0
	case opener.indent != end.indent:
		return 2
	case opener.inline != end.inline:
		return 1
	}
	return 0
}

// unclosedOpener guesses which of the blocks opened by the actions lacks its end.
//
// The parser pairs each end with the nearest opener, so it is the outer block
// that stays open. If an inner block is the one without an end, every end from
// there outwards belongs one level further out. The guess is the block for
// which that shift makes the indentation agree best.
func unclosedOpener(text string, actions []Action) (Action, bool) {
	all := place(text, actions)
	parent, end := map[int]int{}, map[int]int{}
	var open []int
	for i, a := range actions {
		switch word := keyword(text, a); {
		case opensBlock(word):
			if len(open) > 0 {
				parent[i] = open[len(open)-1]
			}
			open = append(open, i)
		case word == "end" && len(open) > 0:
			end[open[len(open)-1]] = i
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return Action{}, false
	}
	best := open[len(open)-1]
	gain := map[int]int{}
	for i := best + 1; i < len(all); i++ {
		if e, closed := end[i]; closed {
			gain[i] = gain[parent[i]] + misfit(all[i], all[e]) - misfit(all[parent[i]], all[e])
			if gain[i] > gain[best] {
				best = i
			}
		}
	}
	return actions[best], true
}

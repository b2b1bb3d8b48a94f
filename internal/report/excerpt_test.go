package report

import (
	"strings"
	"testing"
)

func TestExcerpt(t *testing.T) {
	long := strings.Repeat
	for _, test := range []struct {
		name, text, span, line string
		before, marked         int
	}{
		{"plain", "one\na: here\n", "here", "a: here", 3, 4},
		{"tab", "\ta:\there", "here", "    a:    here", 10, 4},
		{"wide", "名前: 値x", "値x", "名前: 値x", 6, 3},
		{"combining", "e\u0301 here", "here", "e\u0301 here", 2, 4},
		{"control", "\x1b\xff here", "here", `\x1b\xff here`, 9, 4},
		{"empty span", "abc", "", "abc", 0, 1},
		{"several lines", "a: {{ x\n y }}", "{{ x\n y }}", "a: {{ x", 3, 4},
		{"long tail", "here" + long("x", 900), "here", "here" + long("x", 196) + "...", 0, 4},
		{"long lead", long("x", 900) + "here", "here", "..." + long("x", 60) + "here", 63, 4},
		{"long span", long("x", 900), long("x", 900), long("x", 200) + "...", 0, 200},
		{"cut in a character", long("é", 500) + " here", "here", "..." + long("é", 30) + " here", 34, 4},
	} {
		line, before, marked := excerpt(spanOf(file("f", test.text), test.span))
		if line != test.line || before != test.before || marked != test.marked {
			t.Errorf("%s: got %q, %d, %d; want %q, %d, %d", test.name, line, before, marked, test.line, test.before, test.marked)
		}
	}
}

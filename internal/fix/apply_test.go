package fix

import (
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/source"
)

func TestApply(t *testing.T) {
	tests := []struct {
		name, raw string
		edits     []edit
		want      string
	}{
		{"out of order", "abc", []edit{{2, 3, "C"}, {0, 1, "A"}}, "AbC"},
		{"insertions keep their order", "x", []edit{{0, 1, "y"}, {0, 0, "1"}, {0, 0, "2"}}, "12y"},
		{"after the BOM", source.BOM + "a", []edit{{0, 0, "$"}}, source.BOM + "$a"},
		{"before a CRLF", "a\r\nb\r\n", []edit{{3, 3, "!"}}, "a\r\nb!\r\n"},
		{"over a CRLF", "a\r\nb\r\n", []edit{{1, 2, " "}}, "a b\r\n"},
		{"new lines end as their line does", "a\r\nb\n", []edit{{0, 0, "1\n"}, {2, 2, "2\n"}}, "1\r\na\r\n2\nb\n"},
		{"new line in an unended line", "a\r\nb", []edit{{3, 3, "\nc"}}, "a\r\nb\r\nc"},
		{"rewritten lines keep their endings", "a\r\nb\nc\r\n", []edit{{0, 6, " a\n b\n c\n"}}, " a\r\n b\n c\r\n"},
		{"empty file", "", []edit{{0, 0, "a\n"}}, "a\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := apply(test.raw, test.edits)
			if err != nil || got != test.want {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}

func TestApplyRefusesOverlap(t *testing.T) {
	if got, err := apply("abc", []edit{{0, 2, ""}, {1, 3, ""}}); err == nil {
		t.Errorf("got %q, want an error", got)
	}
}

// FuzzApply checks that editing the raw bytes means the same as editing the
// normalised text, and that rewriting a range as it is changes no byte.
func FuzzApply(f *testing.F) {
	f.Add("a: 1\r\nb: 2\nc", uint(3), uint(4), "x\ny")
	f.Add(source.BOM+"é\r\n\r\n", uint(0), uint(3), "\n")
	f.Add("", uint(1), uint(1), "")
	f.Fuzz(func(t *testing.T, raw string, start, length uint, text string) {
		file := source.NewFile("/x", []byte(raw))
		from := int(start % uint(len(file.Text)+1))
		span := file.Span(from, from+int(length%64))
		got, err := apply(raw, []edit{{span.Start, span.End, text}})
		if err != nil {
			t.Fatal(err)
		}
		want := file.Text[:span.Start] + text + file.Text[span.End:]
		if strings.Contains(file.Text+text, "\r") || strings.HasPrefix(want, source.BOM) {
			t.Skip("the edit may itself form a CRLF or a BOM")
		}
		if source.Normalize(got) != want {
			t.Errorf("got %q, want %q but for BOM and line endings", got, want)
		}
		if same, _ := apply(raw, []edit{{span.Start, span.End, span.Text()}}); same != raw {
			t.Errorf("rewriting %q gave %q", span.Text(), same)
		}
	})
}

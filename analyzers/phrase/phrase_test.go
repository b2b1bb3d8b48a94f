package phrase

import "testing"

func TestCount(t *testing.T) {
	for n, want := range []string{"0 charts", "1 chart", "2 charts"} {
		if got := Count(n, "chart"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestShortenCountsCharacters(t *testing.T) {
	for text, want := range map[string]string{"": "", "größe": "größe", "größer": "größe…"} {
		if got := Shorten(text, 5); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

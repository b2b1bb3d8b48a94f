package source

import "testing"

func TestPositionsIgnoreBOMAndCRLF(t *testing.T) {
	f := NewFile("x", []byte(BOM+"a: 1\r\né: ü2\r\n"))
	at := len("a: 1\né: ü")
	if got, want := f.Position(at), (Position{2, 5}); got != want {
		t.Errorf("Position = %v, want %v", got, want)
	}
	if got := f.Offset(Position{2, 5}); got != at {
		t.Errorf("Offset = %d, want %d", got, at)
	}
	if got := f.Line(2).Text(); got != "é: ü2" {
		t.Errorf("Line = %q", got)
	}
}

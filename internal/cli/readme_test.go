package cli

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
)

func TestReadmeShowsWhatTheExampleGives(t *testing.T) {
	t.Chdir("../..")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	root := newRoot(nil)
	root.SetArgs([]string{"--quiet", "examples/shop"})
	root.SetOut(&out)
	if err := root.Execute(); !errors.Is(err, errFindings) {
		t.Fatalf("the example chart gives %v", err)
	}
	if shown := "$ go run ./cmd/chartlint examples/shop\n" + out.String() + "```"; !strings.Contains(string(readme), shown) {
		t.Errorf("README.md does not hold:\n%s", shown)
	}
}

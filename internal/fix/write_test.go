package fix

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

func (c *testChart) link(name, target string) {
	if err := os.Symlink(c.path(target), c.path(name)); err != nil {
		c.Skip(err)
	}
	c.names = append(c.names, name)
}

// expectErrors checks Write's errors, and that it left no file of its own behind.
func (c *testChart) expectErrors(errs []error, want ...string) {
	c.Helper()
	if len(errs) != len(want) {
		c.Fatalf("got %v, want %q", errs, want)
	}
	for i, err := range errs {
		if !strings.Contains(err.Error(), want[i]) {
			c.Errorf("got %q, want %q", err, want[i])
		}
	}
	if left, _ := filepath.Glob(c.path("charts")); len(left) > 0 {
		c.Errorf("left behind: %v", left)
	}
}

func TestWriteKeepsTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no mode")
	}
	c := newChart(t, template, "a")
	charttest.Must(c, os.Chmod(c.path(template), 0o750))
	c.expectErrors(c.fix(false, replacing("a", "b")).Write())
	info, err := os.Stat(c.path(template))
	charttest.Must(c, err)
	if info.Mode() != 0o750 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestTwoLinksToOneFile(t *testing.T) {
	c := newChart(t, template, "", "shared.txt", "a")
	c.names = nil
	c.link("templates/one.yaml", "shared.txt")
	c.link("templates/two.yaml", "shared.txt")
	result := c.fix(false, replacing("a", "bb"))
	c.expectErrors(result.Write())
	c.expect("shared.txt", "bb")
	if result.Applied != 1 || len(c.remaining) != 0 {
		t.Errorf("%d applied, %d remain", result.Applied, len(c.remaining))
	}
	for _, name := range c.names {
		if _, err := os.Readlink(c.path(name)); err != nil {
			t.Errorf("%s is no longer a link: %v", name, err)
		}
	}
}

func TestLinkThatIsFirstNamedInALaterRound(t *testing.T) {
	c := newChart(t, template, "a b")
	c.link("templates/link.yaml", template)
	rule := func(files []*source.File) []lint.Finding {
		if found := replacing("a", "xx")(files[:1]); found != nil {
			return found
		}
		return replacing("b", "y")(files[1:])
	}
	c.expectErrors(c.fix(false, rule).Write())
	c.expect(template, "xx y")
}

func TestFileChangedBeforeWrite(t *testing.T) {
	c := newChart(t, template, "a", "templates/b.yaml", "a")
	result := c.fix(false, replacing("a", "b"))
	c.write(template, "saved meanwhile")
	c.expectErrors(result.Write(), "a.yaml was not fixed: it has changed since it was read")
	c.expect(template, "saved meanwhile")
	c.expect("templates/b.yaml", "b")
	if result.Applied != 1 {
		t.Errorf("%d applied", result.Applied)
	}
}

func TestFileChangedWhileLinting(t *testing.T) {
	c := newChart(t, template, "a")
	save := func([]*source.File) []lint.Finding {
		c.write(template, "xyz")
		return nil
	}
	c.expectErrors(c.fix(false, replacing("a", "b"), save).Write(), "has changed since it was read")
	c.expect(template, "xyz")
}

func TestFileRemovedBeforeWrite(t *testing.T) {
	c := newChart(t, template, "a")
	result := c.fix(false, replacing("a", "b"))
	charttest.Must(c, os.Remove(c.path(template)))
	if errs := result.Write(); !errors.Is(errors.Join(errs...), os.ErrNotExist) {
		t.Errorf("got %v", errs)
	}
}

func TestReadOnlyFileHoldsBackTheRestOfItsFix(t *testing.T) {
	c := newChart(t, template, "a", "templates/b.yaml", "a", "templates/c.yaml", "c")
	charttest.Must(c, os.Chmod(c.path("templates/b.yaml"), 0o444))
	result := c.fix(false, together(replacing("a", "b")), replacing("c", "d"))
	c.expectErrors(result.Write(), "a.yaml was not fixed: it shares a fix with", "b.yaml was not fixed: it is read-only")
	c.expect(template, "a")
	c.expect("templates/b.yaml", "a")
	c.expect("templates/c.yaml", "d")
}

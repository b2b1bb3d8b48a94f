package layout_test

import (
	"testing"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
)

// FuzzAnalyze checks that any output gives well-formed trees, whose nodes and faults stand in their files.
func FuzzAnalyze(f *testing.F) {
	charttest.Fuzz(f, "../../testdata/cases/*/*.txtar", func(t *testing.T, loader *chart.Loader, dir string) {
		c, err := loader.Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range analyze(c).Manifests {
			for _, document := range m.Documents {
				checkTree(t, document)
			}
			for _, fault := range m.Faults {
				checkOrigin(t, fault.At)
				checkOrigin(t, fault.Other)
				charttest.CheckSpan(t, fault.Culprit().Span())
			}
		}
	})
}

func checkTree(t *testing.T, n *layout.Node) {
	checkOrigin(t, n.At)
	for child := range n.Children() {
		if child.Parent != n || child.Kind == layout.Document {
			t.Fatalf("the node at %v has a child of kind %d whose parent is at %v", n.Path(), child.Kind, child.Parent.Path())
		}
		checkTree(t, child)
	}
}

func checkOrigin(t *testing.T, at layout.Origin) {
	if at.Offset < 0 || at.Length < 0 {
		t.Fatalf("%d bytes at offset %d", at.Length, at.Offset)
	}
	charttest.CheckSpan(t, at.Span())
}

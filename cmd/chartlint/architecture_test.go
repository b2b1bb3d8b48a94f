package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
)

const module = "github.com/chartlint/chartlint/"

// floors are those of docs/architecture.md, from the bottom up.
var floors = []string{"chart", "analyzers", "rules", "internal", "cmd"}

func floorOf(dir string) int {
	top, _, _ := strings.Cut(dir, "/")
	return slices.Index(floors, top)
}

// packages returns the source files of each package on the floors, by its folder. Tests are left out.
func packages(t *testing.T) map[string][]*ast.File {
	t.Helper()
	t.Chdir("../..")
	found := map[string][]*ast.File{}
	for _, floor := range floors {
		charttest.Must(t, filepath.WalkDir(floor, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			dir := filepath.ToSlash(filepath.Dir(path))
			found[dir] = append(found[dir], file)
			return err
		}))
	}
	return found
}

func TestImportsGoDownTheFloors(t *testing.T) {
	for dir, files := range packages(t) {
		for _, file := range files {
			for _, spec := range file.Imports {
				imported, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
				if own && floorOf(imported) > floorOf(dir) {
					t.Errorf("%s imports %s, which is on a floor above it", dir, imported)
				}
				if own && strings.HasPrefix(dir, "rules/") && floorOf(imported) == floorOf(dir) && imported != "rules/lint" {
					t.Errorf("%s imports %s: what rules share belongs in an analyzer or in rules/lint", dir, imported)
				}
			}
		}
	}
}

func TestPackagesAreSmallAndDocumented(t *testing.T) {
	const maxFiles = 35
	for dir, files := range packages(t) {
		if len(files) > maxFiles {
			t.Errorf("%s has %d source files, and the limit is %d", dir, len(files), maxFiles)
		}
		if !slices.ContainsFunc(files, func(file *ast.File) bool { return file.Doc != nil }) {
			t.Errorf("%s has no doc comment", dir)
		}
	}
}

func TestRulesDoNotTakeValuesApart(t *testing.T) {
	for dir, files := range packages(t) {
		if !strings.HasPrefix(dir, "rules") {
			continue
		}
		for _, file := range files {
			ast.Inspect(file, func(n ast.Node) bool {
				if read, ok := n.(*ast.SelectorExpr); ok && (read.Sel.Name == "Form" || read.Sel.Name == "Entries") {
					if from, ok := read.X.(*ast.Ident); !ok || from.Name != "layout" {
						t.Errorf("%s reads the %s of an abstract value: ask package sym", dir, read.Sel.Name)
					}
				}
				return true
			})
		}
	}
}

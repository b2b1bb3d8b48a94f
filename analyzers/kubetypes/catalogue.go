package kubetypes

import (
	"archive/zip"
	_ "embed" // for the catalogue
	"io/fs"
	"strings"
	"sync"
)

//go:generate go run catalogue_gen.go

// catalogueZip has an entry named group/Kind for each kind of some operators that many charts use.
//
//go:embed catalogue.zip
var catalogueZip string

// catalogue lists the entries. Each is unpacked when its kind first appears.
var catalogue = sync.OnceValue(func() map[groupKind]func() *Definitions {
	archive, err := zip.NewReader(strings.NewReader(catalogueZip), int64(len(catalogueZip)))
	if err != nil {
		panic(err) // it is part of the program
	}
	entries := map[groupKind]func() *Definitions{}
	for _, file := range archive.File {
		group, kind, _ := strings.Cut(file.Name, "/")
		entries[groupKind{group, kind}] = sync.OnceValue(func() *Definitions {
			text, err := fs.ReadFile(archive, file.Name)
			if err != nil {
				panic(err)
			}
			return definitionsIn(InCatalogue, []string{string(text)})
		})
	}
	return entries
})

func catalogued(id groupKind) *Definition {
	if entry, ok := catalogue()[id]; ok {
		return entry().find(id)
	}
	return nil
}

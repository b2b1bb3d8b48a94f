//go:build !unix

package safewrite

import (
	"io/fs"
	"os"
)

// giveToOwner does nothing: here a new file takes its rights from its folder.
func giveToOwner(*os.File, fs.FileInfo) error { return nil }

//go:build unix

package safewrite

import (
	"io/fs"
	"os"
	"syscall"
)

// giveToOwner gives a file the user and the group of another.
func giveToOwner(file *os.File, of fs.FileInfo) error {
	stat := of.Sys().(*syscall.Stat_t)
	return file.Chown(int(stat.Uid), int(stat.Gid))
}

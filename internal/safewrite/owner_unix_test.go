//go:build unix

package safewrite

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
)

func TestFileKeepsOwnerAndMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	charttest.WriteFile(t, path, "old")
	charttest.Must(t, os.Chmod(path, 0o640))
	if err := os.Chown(path, 1234, 5678); err != nil {
		t.Skip("only root can give a file away")
	}
	charttest.Must(t, File(path, "new"))
	expectContent(t, path, "new")
	info, err := os.Stat(path)
	charttest.Must(t, err)
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != 1234 || stat.Gid != 5678 || info.Mode() != 0o640 {
		t.Errorf("owner %d:%d, mode %v", stat.Uid, stat.Gid, info.Mode())
	}
}

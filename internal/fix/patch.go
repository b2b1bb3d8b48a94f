package fix

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Patch returns the changes as a unified diff, for git apply or patch -p1 to
// take in dir. A symlink's change is shown in the file that it leads to.
func (r *Result) Patch(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	var patch strings.Builder
	for _, f := range r.files {
		if !f.changed() {
			continue
		}
		name, err := filepath.Rel(dir, f.path)
		if err != nil {
			name = f.path // on another drive
		}
		name = filepath.ToSlash(name)
		// No "diff --git" line: with one, git takes paths from the top of the repository and not from dir.
		patch.WriteString(udiff.Unified(label("a/"+name), label("b/"+name), f.original, f.content))
	}
	return patch.String()
}

// label writes a path as git does in the header of a patch.
func label(path string) string {
	var escaped strings.Builder
	for _, c := range []byte(path) {
		if c < ' ' || c == 0x7f || c == '"' || c == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	switch {
	case escaped.Len() > len(path):
		return `"` + escaped.String() + `"`
	case strings.Contains(path, " "):
		return path + "\t"
	}
	return path
}

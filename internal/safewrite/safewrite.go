// Package safewrite replaces a file in one step, and keeps its owner, its mode and the
// symbolic links to it. A process that is killed meanwhile leaves nothing that Helm reads.
package safewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/chartlint/chartlint/chart"
)

// File gives a file the content. It need not exist.
func File(path, content string) error {
	var b Batch
	defer b.Close()
	staged, err := b.Stage(path, content)
	if err != nil {
		return err
	}
	return staged.Commit()
}

// Batch holds new contents on disk until each is known to fit. The zero value is ready to use.
type Batch struct {
	// made lists the files and folders that the batch has created, in order.
	made []string
}

// Staged is a content that is ready to take the place of a file.
type Staged struct {
	path, temp, content string
	// foreign is set when temp could not be given to the file's owner.
	foreign bool
}

// Stage writes the content that Commit will give to the file at an absolute path.
func (b *Batch) Stage(path, content string) (*Staged, error) {
	s := &Staged{path: path, content: content}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !old.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	default:
		if s.path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	dir := b.folderFor(s.path, path)
	temp, err := os.CreateTemp(dir, ".chartlint-*")
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err)) // The random name would tell the user nothing.
	}
	s.temp, b.made = temp.Name(), append(b.made, temp.Name())
	_, err = temp.WriteString(content)
	mode := fs.FileMode(0o644)
	if old != nil {
		mode, s.foreign = old.Mode(), giveToOwner(temp, old) != nil
	}
	return s, errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close())
}

// folderFor returns where to stage a file, which the paths lead to. For a file of a chart that is charts/,
// the one place where Helm skips a hidden file whether it loads the chart alone or as a dependency.
func (b *Batch) folderFor(paths ...string) string {
	for _, path := range paths {
		owner, ok := chart.Owner(path)
		if !ok {
			continue
		}
		dir := filepath.Join(owner, "charts")
		if os.Mkdir(dir, 0o755) == nil {
			b.made = append(b.made, dir)
		}
		return dir
	}
	return filepath.Dir(paths[0])
}

// Close removes what was staged and not committed.
func (b *Batch) Close() {
	for i := len(b.made) - 1; i >= 0; i-- {
		_ = os.Remove(b.made[i]) // A committed file is gone, and a folder that others have filled must stay.
	}
	b.made = nil
}

// Commit puts the content in the file. Where a rename would change the owner, or cannot
// be made because the file is on another file system, it writes over the old content.
func (s *Staged) Commit() error {
	if !s.foreign && os.Rename(s.temp, s.path) == nil {
		return nil
	}
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return errors.Unwrap(err) // The caller names the file.
	}
	return errors.Join(overwrite(file, s.content), file.Close())
}

// overwrite writes the part past the file's end first, so that a full disk leaves the old content whole.
func overwrite(file *os.File, content string) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	end := min(info.Size(), int64(len(content)))
	if _, err := file.WriteAt([]byte(content[end:]), end); err != nil {
		return errors.Join(err, file.Truncate(info.Size()))
	}
	if _, err := file.WriteAt([]byte(content[:end]), 0); err != nil {
		return err
	}
	return file.Truncate(int64(len(content)))
}

package revision

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// tree reads the files of a revision by their paths.
type tree struct {
	*Revision
	objects *objects
	// folders has the entries of those that were listed, by hash.
	folders map[string][]entry
	// bytes counts all that was read.
	bytes int
}

// located is an entry with its path in the repository, which has no link in it.
type located struct {
	entry
	path string
}

// find returns the entry at a path, following links. One that leads out of the repository leads nowhere.
func (t *tree) find(name string) (located, error) {
	root := located{entry{mode: folderMode, hash: t.Commit + "^{tree}"}, "."}
	at, rest := root, name
	for links := 0; rest != "." && rest != ""; {
		var first string
		if first, rest, _ = strings.Cut(rest, "/"); at.mode != folderMode {
			return at, fs.ErrNotExist
		}
		entries, err := t.list(at)
		if err != nil {
			return at, err
		}
		i := slices.IndexFunc(entries, func(each entry) bool { return each.name == first })
		if i < 0 {
			return at, fs.ErrNotExist
		}
		if at = (located{entries[i], path.Join(at.path, first)}); at.mode != linkMode {
			continue
		}
		target, err := t.read(at, maxFileBytes)
		if links++; err == nil && links > maxLinks {
			err = t.failure(name, errors.New("symbolic link loop"))
		} else if err == nil && path.IsAbs(string(target)) {
			err = fs.ErrNotExist
		}
		if err != nil {
			return at, err
		}
		at, rest = root, path.Join(path.Dir(at.path), string(target), rest)
	}
	return at, nil
}

func (t *tree) list(folder located) ([]entry, error) {
	if entries, done := t.folders[folder.hash]; done {
		return entries, nil
	}
	data, err := t.read(folder, maxFileBytes)
	if err != nil {
		return nil, err
	}
	entries, err := parseTree(data, len(t.Commit)/2)
	if err != nil {
		return nil, t.failure(folder.path, err)
	}
	t.folders[folder.hash] = entries
	return entries, nil
}

func (t *tree) read(at located, limit int) ([]byte, error) {
	data, err := t.objects.read(at.hash, limit)
	switch t.bytes += len(data); {
	case errors.Is(err, errTooLarge) && limit < 1<<20:
		err = fmt.Errorf("%w: it has more than %d KiB", err, limit>>10)
	case errors.Is(err, errTooLarge):
		err = fmt.Errorf("%w: it has more than %d MiB", err, limit>>20)
	case errors.Is(err, errAbsent):
		err = fmt.Errorf("%w, and chartlint fetches nothing: in a partial clone, first run git archive %s >%s", err, t.Commit, os.DevNull)
	case t.bytes > maxBytes:
		err = fmt.Errorf("%w: the chart holds more than %d MiB", errTooLarge, maxBytes>>20)
	}
	return data, t.failure(at.path, err)
}

// failure names the file of an error, as git does.
func (t *tree) failure(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s:%s: %w", t.Name, name, err)
}

package fix

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/chartlint/chartlint/chart/source"
)

// Write replaces the changed files, each in one step, and returns an error for
// every file that it left as it is. Files that share a fix are written together
// or not at all. Fixes that were not written are taken off Applied.
func (r *Result) Write() []error {
	staged := map[*file]string{}
	for _, f := range r.files {
		if f.err == nil && f.changed() {
			staged[f], f.err = f.stage()
		}
	}
	for _, f := range r.files {
		if f.err != nil {
			f.holdPartners()
		}
	}
	var errs []error
	for _, f := range r.files {
		temp := staged[f]
		if f.err == nil && temp != "" {
			f.err = os.Rename(temp, f.path)
		}
		if f.err == nil {
			continue
		}
		if temp != "" {
			f.err = errors.Join(f.err, os.Remove(temp))
		}
		r.Applied -= f.fixes
		errs = append(errs, fmt.Errorf("%s was not fixed: %w", f.path, f.err))
	}
	return errs
}

// holdPartners keeps back the files that would be left with half a fix without this one.
func (f *file) holdPartners() {
	for _, partner := range f.partners {
		if partner.err == nil {
			partner.err = fmt.Errorf("it shares a fix with %s", f.path)
			partner.holdPartners()
		}
	}
}

// stage is source.Stage for the new content, if the file may be replaced.
func (f *file) stage() (string, error) {
	mode, err := f.replaceable()
	if err != nil {
		return "", withoutPath(err)
	}
	temp, err := source.Stage(f.path, f.content, mode)
	if temp == "" {
		err = fmt.Errorf("cannot write in its folder: %w", err)
	}
	return temp, err
}

// replaceable returns the file's mode if it may be written and is still as it was read.
func (f *file) replaceable() (fs.FileMode, error) {
	info, err := os.Stat(f.path)
	if err != nil {
		return 0, err
	}
	// A rename asks only for the right to write the folder, so the file's own is checked here.
	if info.Mode().Perm()&0o222 == 0 {
		return 0, errors.New("it is read-only")
	}
	probe, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return 0, err
	}
	if err := probe.Close(); err != nil {
		return 0, err
	}
	data, err := os.ReadFile(f.path)
	if err == nil && string(data) != f.original {
		err = errChanged
	}
	return info.Mode(), err
}

// withoutPath returns the cause of an error whose path the message already has.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

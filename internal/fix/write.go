package fix

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/chartlint/chartlint/internal/safewrite"
)

// Write replaces the changed files, each in one step, and returns an error for
// every file that it left as it is. Files that share a fix are written together
// or not at all. Fixes that were not written are taken off Applied.
func (r *Result) Write() []error {
	var batch safewrite.Batch
	defer batch.Close()
	staged := map[*file]*safewrite.Staged{}
	for _, f := range r.files {
		if f.err != nil || !f.changed() {
			continue
		}
		if f.err = withoutPath(f.replaceable()); f.err == nil {
			staged[f], f.err = batch.Stage(f.named, f.content)
		}
	}
	for _, f := range r.files {
		if f.err != nil {
			f.holdPartners()
		}
	}
	var errs []error
	for _, f := range r.files {
		if f.err == nil && staged[f] != nil {
			f.err = staged[f].Commit()
		}
		if f.err != nil {
			r.Applied -= f.fixes
			errs = append(errs, fmt.Errorf("%s was not fixed: %w", f.path, f.err))
		}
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

// replaceable returns an error unless the file may be written and is still as it was read.
func (f *file) replaceable() error {
	info, err := os.Stat(f.path)
	if err != nil {
		return err
	}
	// A rename asks only for the right to write the folder, so the file's own is checked here.
	if info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	probe, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := probe.Close(); err != nil {
		return err
	}
	data, err := os.ReadFile(f.path)
	if err == nil && string(data) != f.original {
		err = errChanged
	}
	return err
}

// withoutPath returns the cause of an error whose path the message already has.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

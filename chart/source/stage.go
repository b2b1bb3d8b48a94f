package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Stage writes content to a new file beside path, so that a rename replaces path in one step.
// It returns the name of what it created, even when it then fails.
func Stage(path, content string, mode fs.FileMode) (string, error) {
	// Helm skips hidden files in templates/, so a render that runs meanwhile does not see this one.
	temp, err := os.CreateTemp(filepath.Dir(path), ".chartlint-*")
	if err != nil {
		return "", errors.Unwrap(err) // The random name would tell the user nothing.
	}
	_, err = temp.WriteString(content)
	return temp.Name(), errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close())
}

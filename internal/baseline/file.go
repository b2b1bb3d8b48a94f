package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/safewrite"
	"github.com/chartlint/chartlint/rules/lint"
)

const version = 1

type document struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

// Load reads a baseline file.
func Load(name string) (*Baseline, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("reading the baseline: %w", err)
	}
	file := source.NewFile(name, data)
	entries, offset, err := decode(file.Text)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: not a usable baseline: %w", name, file.Position(offset).Line, err)
	}
	b := &Baseline{dir: filepath.Dir(name), entries: map[entry]int{}, places: map[place]int{}}
	for _, e := range entries {
		b.entries[e]++
		b.places[e.place]++
	}
	return b, nil
}

// decode returns the entries of a baseline, or an error with its offset.
func decode(text string) (entries []entry, offset int, err error) {
	data := []byte(text)
	var doc struct {
		Version  *int              `json:"version"`
		Findings []json.RawMessage `json:"findings"`
	}
	err = json.Unmarshal(data, &doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, int(syntax.Offset) - 1, err
	}
	mismatch, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case mismatch != nil && mismatch.Field != "":
		return nil, int(mismatch.Offset), fmt.Errorf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
	case doc.Version != nil && *doc.Version != version:
		return nil, bytes.Index(data, []byte(`"version"`)), fmt.Errorf("it has version %d, and this chartlint reads version %d", *doc.Version, version)
	case err != nil || doc.Version == nil || doc.Findings == nil:
		return nil, 0, errors.New(`expected an object with "version" and "findings", as --write-baseline writes`)
	}
	entries = make([]entry, len(doc.Findings))
	for i, raw := range doc.Findings {
		var e struct{ File, Rule, Text, Context *string }
		if json.Unmarshal(raw, &e) != nil || slices.Contains([]*string{e.File, e.Rule, e.Text, e.Context}, nil) {
			return nil, bytes.Index(data, raw), errors.New(`an entry needs the strings "file", "rule", "text" and "context"`)
		}
		entries[i] = entry{place{*e.File, *e.Rule, *e.Text}, *e.Context}
	}
	return entries, 0, nil
}

// Write replaces the baseline file with one that holds the findings. It replaces no other kind of file.
func Write(name string, findings []lint.Finding) error {
	if err := Replaceable(name); err != nil {
		return err
	}
	name, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	doc := document{Version: version, Findings: []entry{}}
	for _, first := range findings {
		for _, f := range append([]lint.Finding{first}, first.Joined...) {
			doc.Findings = append(doc.Findings, entryOf(filepath.Dir(name), f.Rule, f.Span))
		}
	}
	slices.SortFunc(doc.Findings, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Text, b.Text), cmp.Compare(a.Context, b.Context))
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return err
	}
	if err := safewrite.File(name, text.String()); err != nil {
		return fmt.Errorf("writing the baseline %s: %w", name, err)
	}
	return nil
}

// Replaceable returns an error unless Write may use the name: it is free, or that of a baseline or an empty file.
func Replaceable(name string) error {
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist), err == nil && info.Mode().IsRegular() && info.Size() == 0:
		return nil
	case err != nil:
		return fmt.Errorf("writing the baseline: %w", err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a baseline but a folder or a device: give the name of the file to write", name)
	}
	if _, err := Load(name); err != nil {
		return fmt.Errorf("%s exists and is not a baseline, so it is left as it is: give another name, or remove it first (%w)", name, err)
	}
	return nil
}

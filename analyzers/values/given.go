package values

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/strvals"

	"github.com/chartlint/chartlint/chart/source"
)

// maxGivenBytes bounds a file named by -f or --set-file.
const maxGivenBytes = 32 << 20

// Flags are the arguments of -f, --set, --set-string, --set-json and --set-file.
type Flags struct {
	Files, Set, SetString, SetJSON, SetFile []string
	// Piped, unless nil, keeps the text of standard input and of pipes by name, since those can be read only once.
	Piped map[string][]byte
}

// Given holds the values that the user supplies. It never changes, so
// goroutines may share it. A nil *Given holds none.
type Given struct {
	root     *entry
	problems []Problem
	repeats  []Repeat
	// byHelm holds the values as each version of Helm reads them. It is nil where they agree.
	byHelm map[int]*Given
}

// ReadGiven reads and merges the user's values with Helm's precedence. A file
// that is not YAML is no error: it becomes a Problem of each Tree.
func ReadGiven(flags Flags) (*Given, error) {
	var files []*source.File
	for _, name := range flags.Files {
		file, err := flags.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if !slices.ContainsFunc(files, hasSeveralDocuments) {
		return flags.merge(0, files)
	}
	if flags.Piped == nil {
		flags.Piped = map[string][]byte{}
	}
	byHelm := map[int]*Given{}
	for _, helm := range []int{0, 3, 4} {
		given, err := flags.merge(helm, files)
		if err != nil {
			return nil, err
		}
		byHelm[helm], given.byHelm = given, byHelm
	}
	return byHelm[0], nil
}

// merge lays the --set flags over the files, as a version of Helm reads those.
func (f Flags) merge(helm int, files []*source.File) (*Given, error) {
	given := &Given{}
	var written *entry
	merged := map[string]any{}
	for _, file := range files {
		doc, problem := readFor(helm, file, FromUser)
		if problem != nil {
			given.problems = append(given.problems, *problem)
		}
		if doc != nil {
			given.repeats = append(given.repeats, doc.repeats...)
			written = overlay(doc.root, written)
			Merge(merged, doc.root.Value.(map[string]any))
		}
	}
	if err := f.Apply(merged); err != nil {
		return nil, err
	}
	given.root = entryOf("", merged, FromUser, written)
	return given, nil
}

// For returns the values as one major version of Helm reads them, or both for 0.
func (g *Given) For(helm int) *Given {
	if g == nil || g.byHelm == nil {
		return g
	}
	return g.byHelm[helm]
}

// Values returns a copy of the merged values, as Helm would pass them to a chart.
func (g *Given) Values() map[string]any {
	merged := map[string]any{}
	if g != nil {
		Merge(merged, g.root.Value.(map[string]any))
	}
	return merged
}

// Apply applies the --set flags in Helm's order.
func (f Flags) Apply(into map[string]any) error {
	setFile := func(arg string, into map[string]any) error {
		return strvals.ParseIntoFile(arg, into, func(name []rune) (any, error) {
			data, err := f.readInput(string(name))
			return string(data), err
		})
	}
	for _, flag := range []struct {
		name  string
		args  []string
		parse func(string, map[string]any) error
	}{
		{"--set-json", f.SetJSON, strvals.ParseJSON},
		{"--set", f.Set, strvals.ParseInto},
		{"--set-string", f.SetString, strvals.ParseIntoString},
		{"--set-file", f.SetFile, setFile},
	} {
		for _, arg := range flag.args {
			if err := flag.parse(arg, into); err != nil {
				return fmt.Errorf("%s %s: %w", flag.name, arg, err)
			}
		}
	}
	return nil
}

// ReadFile reads a file that -f names.
func (f Flags) ReadFile(name string) (*source.File, error) {
	data, err := f.readInput(name)
	if err != nil {
		return nil, fmt.Errorf("values file: %w", err)
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, fmt.Errorf("values file %s: %w", name, err)
	}
	return source.NewFile(path, data).AsYAML(), nil
}

// readInput reads a file, or standard input for "-".
func (f Flags) readInput(name string) ([]byte, error) {
	if data, ok := f.Piped[name]; ok {
		return data, nil
	}
	in := os.Stdin
	if strings.Contains(name, "://") {
		return nil, fmt.Errorf("%s: chartlint reads only local files", name)
	} else if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(in, maxGivenBytes+1))
	if len(data) > maxGivenBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, maxGivenBytes>>20)
	}
	if info, statErr := in.Stat(); err == nil && f.Piped != nil && (name == "-" || statErr == nil && !info.Mode().IsRegular()) {
		f.Piped[name] = data
	}
	return data, err
}

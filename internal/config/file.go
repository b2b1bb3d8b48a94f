package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

// FileName is the name of a configuration file.
const FileName = ".chartlint.yaml"

// Find returns the nearest configuration file at or above an absolute path, or "".
func Find(dir string) string {
	for {
		name := filepath.Join(dir, FileName)
		// Lstat, so that a broken link is an error and does not quietly give the defaults.
		if _, err := os.Lstat(name); err == nil {
			return name
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Load reads a configuration file. Its error has a line for each mistake in the file.
func Load(name string) (Config, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return Config{}, err
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return Config{}, fmt.Errorf("reading the configuration: %w", err)
	}
	d := &decoder{file: name}
	var c Config
	documents := yaml.NewDecoder(bytes.NewReader(data))
	for seen := false; ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return c, errors.Join(d.errs...)
		} else if err != nil {
			line, cause := chart.Explain(err)
			return Config{}, fmt.Errorf("%s:%d: not valid YAML: %s", name, line, cause)
		}
		switch root := document.Content[0]; {
		case isNull(root):
		case seen:
			d.fail(root, errors.New("a second YAML document: keep all the settings in one"))
		default:
			seen = true
			d.record(root, d.settings(&c))
		}
	}
}

// settings returns the keys of the file. docs/chartlint.schema.json lists the same ones.
func (d *decoder) settings(c *Config) fields {
	return fields{
		"enable":       list(d, &c.Enable, ParseRule),
		"disable":      list(d, &c.Disable, ParseRule),
		"severity":     func(n *yaml.Node) { c.Severity = d.severities(n) },
		"fail-on":      scalar(d, &c.FailOn, ParseFailOn),
		"helm":         scalar(d, &c.Helm, ParseHelm),
		"max-nesting":  scalar(d, &c.MaxNesting, parseMaxNesting),
		"kube-version": scalar(d, &c.KubeVersion, ParseKubeVersion),
		"api-versions": list(d, &c.APIVersions, ParseAPIVersion),
		"values":       func(n *yaml.Node) { d.values(n, c) },
		"crds":         list(d, &c.CRDs, d.path),
		"baseline":     scalar(d, &c.Baseline, d.path),
		"ignore": func(n *yaml.Node) {
			for _, item := range d.items(n) {
				c.Ignore = append(c.Ignore, d.ignore(item))
			}
		},
	}
}

func (d *decoder) severities(n *yaml.Node) map[string]lint.Severity {
	severities := map[string]lint.Severity{}
	for key, value := range d.entries(n) {
		if _, err := ParseRule(key.Value); err != nil {
			d.fail(key, err)
		}
		var severity lint.Severity
		scalar(d, &severity, lint.ParseSeverity)(value)
		severities[key.Value] = severity
	}
	return severities
}

// values reads a list whose items are files for every chart, or entries for some charts.
func (d *decoder) values(n *yaml.Node, c *Config) {
	for _, item := range d.items(n) {
		if cmp.Or(item.Alias, item).Kind != yaml.MappingNode {
			c.Values = append(c.Values, "")
			scalar(d, &c.Values[len(c.Values)-1], d.path)(item)
			continue
		}
		own := ChartValues{Dir: filepath.Dir(d.file), After: len(c.Values)}
		known := len(d.errs)
		d.record(item, fields{"charts": list(d, &own.Charts, parsePattern), "files": list(d, &own.Files, d.path)})
		if (len(own.Charts) == 0 || len(own.Files) == 0) && len(d.errs) == known {
			d.fail(item, errors.New("this entry needs charts and files, such as {charts: [charts/web], files: [deploy/web.yaml]}"))
		}
		c.ChartValues = append(c.ChartValues, own)
	}
}

func (d *decoder) ignore(n *yaml.Node) Ignore {
	ignore := Ignore{Dir: filepath.Dir(d.file)}
	var reason string
	known := len(d.errs)
	d.record(n, fields{
		"paths":  list(d, &ignore.Paths, parsePattern),
		"rules":  list(d, &ignore.Rules, ParseRule),
		"reason": scalar(d, &reason, func(text string) (string, error) { return text, nil }),
	})
	if len(ignore.Paths) == 0 && len(d.errs) == known {
		d.fail(n, errors.New("this entry has no paths: add some, or use disable to turn a rule off everywhere"))
	}
	return ignore
}

func parsePattern(text string) (string, error) {
	if text == "" || path.IsAbs(text) || !doublestar.ValidatePattern(text) {
		return "", fmt.Errorf("%q is not a glob pattern relative to this file, such as charts/legacy/**", text)
	}
	return path.Clean(text), nil
}

// path resolves a path that the file gives.
func (d *decoder) path(text string) (string, error) {
	switch {
	case text == "":
		return "", errors.New("the path is empty")
	case filepath.IsAbs(text):
		return text, nil
	}
	return filepath.Join(filepath.Dir(d.file), text), nil
}

package chart

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart/source"
)

func (b *bundle) refuse(span source.Span, message string) {
	b.Problems = append(b.Problems, Problem{span, message})
}

// decodeMetadata reads Chart.yaml, the lock, and the files that apiVersion v1 has for them.
func (b *bundle) decodeMetadata() {
	b.Meta, b.Requirements = &helmchart.Metadata{}, b.Manifest
	b.Unreadable = !b.decode(b.Manifest, b.Meta)
	if b.Meta.APIVersion == "" {
		b.Meta.APIVersion = helmchart.APIVersionV1
	}
	if file := b.legacyFile("requirements.yaml"); file != nil {
		declared := b.Meta.Dependencies
		b.Meta.Dependencies = nil
		b.Unreadable = !b.decode(file, b.Meta) || b.Unreadable
		if b.Meta.Dependencies == nil {
			b.Meta.Dependencies = declared
		} else {
			b.Requirements = file
		}
	}
	b.requirements = lazyOutline(b.Requirements)
	if file := b.legacyFile("requirements.lock"); file != nil {
		b.Lock = file
	}
	if lock := new(helmchart.Lock); b.Lock != nil && b.decode(b.Lock, lock) {
		b.Locked = lock
	}
	if !b.Unreadable && b.Meta.Validate() != nil {
		b.validateFields()
		b.validateDependencies()
	}
}

// legacyFile returns a file that only a chart of apiVersion v1 also shows in .Files.
func (b *bundle) legacyFile(name string) *source.File {
	file := b.Files[name]
	if b.Meta.APIVersion != helmchart.APIVersionV1 {
		delete(b.Files, name)
	}
	return file
}

// unmarshal is Helm's decoder, within the limit on aliases.
func unmarshal(text string, into any) error {
	if err := CheckAliases(text); err != nil {
		return err
	}
	return yaml.Unmarshal([]byte(text), into)
}

// decode reads a file with Helm's decoder, and records why that fails.
func (b *bundle) decode(file *source.File, into any) bool {
	err := unmarshal(file.Text, into)
	if err == nil {
		return true
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		subject := mismatch.Field
		if subject == "" {
			subject = "this file"
		}
		b.refuse(Locate(file, strings.Split(mismatch.Field, ".")...), subject+" holds the wrong type: Helm expects "+shapeOf(mismatch.Type))
		return false
	}
	line, cause := Explain(err)
	b.refuse(file.Line(line), "Helm cannot decode this file: "+cause)
	return false
}

// Explain splits an error of a YAML decoder into its line, or else 1, and its cause.
func Explain(err error) (line int, cause string) {
	line, cause = 1, err.Error()
	if _, rest, ok := strings.Cut(cause, "yaml: "); ok {
		cause = rest
		if _, err := fmt.Sscanf(rest, "line %d:", &line); err == nil {
			_, cause, _ = strings.Cut(rest, ": ")
		}
	}
	return line, cause
}

func shapeOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	}
	return "a mapping"
}

// validateFields has Helm judge one field at a time, since it stops at the first fault and names no line.
func (b *bundle) validateFields() {
	check := func(set func(*helmchart.Metadata), path ...string) {
		alone := helmchart.Metadata{APIVersion: helmchart.APIVersionV2, Name: "valid", Version: "1.0.0"}
		set(&alone)
		if err := alone.Validate(); err != nil {
			b.refuse(Locate(b.Manifest, path...), validationMessage(err))
		}
	}
	check(func(m *helmchart.Metadata) { m.Name = b.Meta.Name }, "name")
	check(func(m *helmchart.Metadata) { m.Version = b.Meta.Version }, "version")
	check(func(m *helmchart.Metadata) { m.Type = b.Meta.Type }, "type")
	for i := range b.Meta.Maintainers {
		check(func(m *helmchart.Metadata) { m.Maintainers = b.Meta.Maintainers[i : i+1] }, "maintainers", strconv.Itoa(i))
	}
}

func (b *bundle) validateDependencies() {
	seen := map[string]bool{}
	for i, dep := range b.Meta.Dependencies {
		if err := dep.Validate(); err != nil {
			b.refuse(b.DependencyField(i, "alias"), validationMessage(err))
			continue
		}
		name, key := dep.Name, "name"
		if dep.Alias != "" {
			name, key = dep.Alias, "alias"
		}
		if seen[name] {
			b.refuse(b.DependencyField(i, key), fmt.Sprintf("two dependencies go by the name %q", name))
		}
		seen[name] = true
	}
}

func validationMessage(err error) string {
	return strings.TrimPrefix(strings.TrimPrefix(err.Error(), "validation: "), "chart.metadata.")
}

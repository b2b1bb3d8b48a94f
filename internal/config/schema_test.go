package config

import (
	"maps"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/chartlint/chartlint/rules"
)

func TestSchemaAgreesWithLoad(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../docs/chartlint.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	got, want := slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(maps.Keys(new(decoder).settings(&Config{})))
	if !slices.Equal(got, want) {
		t.Errorf("the schema has the keys %v, want %v", got, want)
	}
	texts := []string{
		everyKey, "", "disable:", "helm: '3'", "kube-version: v1.33.2", "ignore: [{paths: [a]}]",
		"other: 1", "helm: 5", "disable: [no-such-rule]", "severity: {syntax: never}", "severity: {no-such-rule: info}",
		"values: [a.yaml, {charts: [web], files: [b.yaml]}]", "values: [{charts: [web]}]", "values: [{charts: [/web], files: [a]}]", "values: [[a]]",
		"max-nesting: 0", "values: a.yaml", "ignore: [{rules: [syntax]}]", "ignore: [{paths: [/a]}]",
	}
	for _, name := range rules.Names() {
		texts = append(texts, "enable: ["+name+"]")
	}
	for _, text := range texts {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		_, loadErr := Load(write(t, t.TempDir(), text))
		if schemaErr := schema.Validate(value); (schemaErr == nil) != (loadErr == nil) {
			t.Errorf("%q: docs/chartlint.schema.json says %v, and Load says %v", text, schemaErr, loadErr)
		}
	}
}

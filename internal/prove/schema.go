package prove

import (
	"bytes"
	"fmt"

	"github.com/santhosh-tekuri/jsonschema/v6"
	helmchart "helm.sh/helm/v3/pkg/chart"
)

// validators holds each compiled values.schema.json, by its text.
type validators map[string]*jsonschema.Schema

// validate checks coalesced values against the schemas of a chart and its dependencies.
func (v validators) validate(c *helmchart.Chart, values map[string]any) error {
	if c.Schema != nil {
		schema, err := v.compile(c.Schema)
		if err != nil {
			return fmt.Errorf("the schema of %s is broken or refers to another document, so the values cannot be checked", c.Name())
		}
		if schema.Validate(values) != nil {
			return fmt.Errorf("the schema of %s refuses the values", c.Name())
		}
	}
	for _, sub := range c.Dependencies() {
		if own, ok := values[sub.Name()].(map[string]any); ok {
			if err := v.validate(sub, own); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v validators) compile(text []byte) (*jsonschema.Schema, error) {
	const url = "file:///values.schema.json"
	if schema, ok := v[string(text)]; ok {
		return schema, nil
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // With no scheme, it loads nothing.
	if err := compiler.AddResource(url, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(url)
	if err == nil {
		v[string(text)] = schema
	}
	return schema, err
}

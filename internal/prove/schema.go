package prove

import (
	"bytes"
	"fmt"

	"github.com/santhosh-tekuri/jsonschema/v6"
	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/analyzers/values"
)

// validators holds each compiled values.schema.json, by its text.
type validators map[string]*jsonschema.Schema

// validate checks coalesced values against the schemas of a chart and its dependencies.
func (v validators) validate(c *helmchart.Chart, coalesced map[string]any) error {
	if c.Schema != nil {
		schema, err := v.compile(c.Schema)
		if err != nil {
			return fmt.Errorf("the schema of %s is broken or refers to another document, so the values cannot be checked", c.Name())
		}
		if schema.Validate(coalesced) != nil {
			return fmt.Errorf("the schema of %s refuses the values", c.Name())
		}
	}
	for _, sub := range c.Dependencies() {
		if own, ok := coalesced[sub.Name()].(map[string]any); ok {
			if err := v.validate(sub, own); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v validators) compile(text []byte) (*jsonschema.Schema, error) {
	if schema, ok := v[string(text)]; ok {
		return schema, nil
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	schema, err := values.CompileSchema(document)
	if err == nil {
		v[string(text)] = schema
	}
	return schema, err
}

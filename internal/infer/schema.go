package infer

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// schema is the part of JSON Schema, draft 7, that is inferred. The zero value takes anything.
type schema struct {
	Draft       string    `json:"$schema,omitempty"`
	Comment     string    `json:"$comment,omitempty"`
	Description string    `json:"description,omitempty"`
	Ref         string    `json:"$ref,omitempty"`
	AllOf       []*schema `json:"allOf,omitempty"`
	AnyOf       []*schema `json:"anyOf,omitempty"`
	Type        []string  `json:"type,omitempty"`
	Enum        []any     `json:"enum,omitempty"`
	Pattern     string    `json:"pattern,omitempty"`
	Items       *schema   `json:"items,omitempty"`
	// Others holds for the keys that Properties lacks. Closed refuses them.
	Others *schema `json:"-"`
	Closed bool    `json:"-"`

	Properties  map[string]*schema `json:"-"`
	Definitions map[string]*schema `json:"-"`
}

func (s *schema) takesAnything() bool {
	return s.Ref == "" && s.AllOf == nil && s.AnyOf == nil && s.Type == nil && s.Enum == nil && s.Pattern == "" &&
		s.Items == nil && s.Others == nil && !s.Closed && len(s.Properties) == 0
}

// MarshalJSON writes the schema on one line.
func (s *schema) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	err := s.write(&out, "")
	return out.Bytes(), err
}

// write writes the schema with a line for each property. newline starts a line at the schema's own depth, and is empty for one line.
func (s *schema) write(out *bytes.Buffer, newline string) error {
	type keywords schema // without MarshalJSON
	plain, err := marshal((*keywords)(s))
	if err != nil {
		return err
	}
	out.Write(plain[:len(plain)-1])
	isFirst := len(plain) == len("{}")
	open := func(keyword string) {
		if !isFirst {
			out.WriteByte(',')
		}
		isFirst = false
		out.WriteString(`"` + keyword + `":`)
	}
	if s.Closed {
		open("additionalProperties")
		out.WriteString("false")
	} else if s.Others != nil {
		open("additionalProperties")
		if err := s.Others.write(out, newline); err != nil {
			return err
		}
	}
	if len(s.Properties) > 0 {
		open("properties")
		if err := writeTable(out, s.Properties, newline, true); err != nil {
			return err
		}
	}
	if len(s.Definitions) > 0 {
		open("definitions")
		if err := writeTable(out, s.Definitions, newline, false); err != nil {
			return err
		}
	}
	return out.WriteByte('}')
}

// writeTable writes schemas by name, each on a line of its own. With nested, so are the properties of each.
func writeTable(out *bytes.Buffer, table map[string]*schema, newline string, nested bool) error {
	inner := ""
	if newline != "" {
		inner = newline + "  "
	}
	out.WriteByte('{')
	for i, name := range slices.Sorted(maps.Keys(table)) {
		key, err := marshal(name)
		if err != nil {
			return err
		}
		out.WriteString(strings.Repeat(",", min(i, 1)) + inner + string(key) + ":")
		below := ""
		if nested {
			below = inner
		}
		if err := table[name].write(out, below); err != nil {
			return err
		}
	}
	out.WriteString(newline + "}")
	return nil
}

// marshal is json.Marshal without the escapes for HTML, which would make descriptions hard to read.
func marshal[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

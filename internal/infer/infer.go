// Package infer makes a values.schema.json from what a chart's templates do with each value. It constrains a value only
// by what the templates and Kubernetes demand of it, never by what it has been seen to be.
package infer

import (
	"bytes"
	"strings"

	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// maxSize is the size in bytes above which descriptions are cut short, since Helm stores the schema with each release.
const maxSize = 280_000

// Schema returns the schema of a chart's values. With strict it also refuses the keys that nothing reads.
func Schema(facts *lint.Facts, strict bool) (string, error) {
	b := &builder{survey: newSurvey(facts), loose: map[*values.Node]bool{}}
	if err := b.fitOwnValues(); err != nil {
		return "", err
	}
	b.strict = strict
	var text []byte
	var err error
	for _, b.maxDescription = range []int{400, 160, 100, 60, 30, 0} {
		if text, err = b.document(); err != nil || len(text) <= maxSize {
			break
		}
	}
	return string(text), err
}

// builder makes the schema of each path.
type builder struct {
	*survey
	definitions    definitions
	strict         bool
	maxDescription int
	// loose holds the paths at which the chart's own values break what was inferred.
	loose map[*values.Node]bool
}

func (b *builder) document() ([]byte, error) {
	b.definitions = definitions{map[string]*schema{}, map[definitionKey]string{}}
	root := b.schemaOf(b.Values.Root)
	root.Draft, root.Comment, root.Definitions = "http://json-schema.org/draft-07/schema#", values.InferredMark, b.definitions.table
	var out bytes.Buffer
	err := root.write(&out, "\n")
	return append(out.Bytes(), '\n'), err
}

func (b *builder) schemaOf(n *values.Node) *schema {
	s := &schema{Description: b.describe(n), Properties: map[string]*schema{}}
	if n.Parent == nil {
		s.Type = []string{"object"}
	} else if !b.loose[n] && !n.Foreign && b.Values.ChartAt(n) == nil {
		s.require(b.alternatives(n))
	}
	for _, child := range n.Children() {
		if child.IsOffered() || b.Usage.Extent(child) != tally.Unread {
			s.Properties[child.Key] = b.schemaOf(child)
		}
	}
	if item := n.FindItem(); item != nil && b.Usage.Extent(item) != tally.Unread {
		if each := b.schemaOf(item); !each.takesAnything() {
			s.Items, s.Others = each, each
			if n.Kinds.Is(values.List) {
				s.Others = nil
			} else if n.Kinds.Is(values.Map) {
				s.Items = nil
			}
		}
	}
	if s.Closed = b.strict && b.Usage.KnowsKeysOf(n); s.Closed && b.Values.ChartAt(n) != nil {
		// A parent chart passes these to each of its dependencies.
		for _, key := range []string{"global", "enabled", "tags"} {
			if s.Properties[key] == nil {
				s.Properties[key] = &schema{}
			}
		}
	}
	return s
}

// require makes a schema demand one of some alternatives. None is no demand.
func (s *schema) require(alternatives []*schema) {
	switch {
	case len(alternatives) != 1:
		s.AnyOf = alternatives
	case alternatives[0].Ref == "" && alternatives[0].Items == nil && alternatives[0].Others == nil:
		s.Type = alternatives[0].Type
	default:
		s.AllOf = alternatives // draft 7 ignores what stands beside a reference
	}
}

func (b *builder) describe(n *values.Node) string {
	if b.maxDescription == 0 {
		return ""
	}
	text := []rune(n.Description())
	if len(text) <= b.maxDescription {
		return string(text)
	}
	short := string(text[:b.maxDescription])
	return short[:max(strings.LastIndexByte(short, ' '), 0)] + "…"
}

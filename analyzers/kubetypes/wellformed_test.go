package kubetypes_test

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

const generated = `---
# a comment
spec:
  versions:
  - name: v1 # the first
    schema:
      description: one text

        in several lines
      "on": 'it''s
        quoted'
      pattern: "^a\\.\u00e9 \
        b"
      notes: |-
        a: [

          b
      padded: |2
          c
      default: {}
      enum: [a, b]
      minimum: -1
  - - x
    -
      y: z
status:
`

func TestWellFormed(t *testing.T) {
	if !kubetypes.WellFormed(generated) || !kubetypes.WellFormed(`{"a": [1]}`) {
		t.Fatal("what a generator writes is left to the decoder")
	}
	for at := range len(generated) {
		for _, slip := range []string{"", " ", "\t", "\n", ":", ": ", "- ", "'", `"`, `\`, "[", "{{ a }}", " #", "*", "&", "!", "|", "\x01"} {
			for _, text := range []string{generated[:at] + slip + generated[at:], generated[:at] + slip + generated[at+1:]} {
				if !kubetypes.WellFormed(text) {
					continue
				}
				if _, err := yaml.YAMLToJSON([]byte(text)); err != nil {
					t.Fatalf("it is taken for YAML, but: %v\n%s", err, text)
				}
			}
		}
	}
}

package values

import (
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
)

const described = `-- values.yaml --
# Default values.

# How many pods
# to run.
replicas: 1
port: 80 # The port to listen on
colour: "a # b"
bare: 1
annotations: {}
  # a: b
# -----
# The labels.
# Example:
# labels:
#   a: b
labels: {}
# An optional key.
# optional: true
# The last word.
# chartlint:ignore unused-value
last: 1
script: |
  # no comment
after: 1
# A heading
# -- (list) The hosts,
# one for each site.
# @default -- none
hosts:
  - name: a # The site's name
# @schema
# type: string
# @schema
# The mode.
mode: a # @schema enum:[a]
## The image.
## @param image.tag [string] The tag
## ref: https://example.com
## @param image.digest The digest
## @skip image.secret
##
image:
  tag: v1
  secret: a
# old.style -- Named
# by its path.

old:
  style: 1
sub:
  # The parent's word.
  both: 1
  own: 2
-- charts/sub/Chart.yaml --
apiVersion: v2
name: sub
version: 1.0.0
-- charts/sub/values.yaml --
## @param both The dependency's word
both: 0
## @param own Its own
own: 0
global:
  # -- For all
  registry: a
`

func TestDescription(t *testing.T) {
	tree := Analyze(charttest.Load(t, charttest.Write(t, described)), nil)
	for path, want := range map[string]string{
		"replicas": "How many pods to run.", "port": "The port to listen on", "colour": "", "bare": "", "annotations": "",
		"labels": "The labels.", "optional": "An optional key.", "last": "The last word.", "after": "",
		"hosts": "The hosts, one for each site.", "hosts.[].name": "The site's name", "mode": "The mode.",
		"image": "The image.", "image.tag": "The tag", "image.digest": "The digest", "image.secret": "",
		"old": "", "old.style": "Named by its path.", "undeclared": "",
		"sub.both": "The parent's word.", "sub.own": "Its own", "global.registry": "For all",
	} {
		n := tree.Root
		for key := range strings.SplitSeq(path, ".") {
			if key == "[]" {
				n = n.Item()
			} else {
				n = n.Child(key)
			}
		}
		if got := n.Description(); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

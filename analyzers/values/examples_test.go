package values

import "testing"

const examples = `## @param extraEnv Variables to add
## ref: https://example.com
## e.g:
## extraEnv:
##   - name: FOO
##     value: bar
##
extraEnv: []
## @param image.digest Not declared below
image:
  # pullPolicy: Always
  ## A remark: with a colon
  tag: v1
  # secret: <name of a secret>
  # registry -- for helm-docs
resources: {}
  # We leave these to you.
  # limits:
  #   cpu: 100m
ports: []
# - port: 80
labels: {}
# team: web
# replicas: 2

## enabled: Whether
## Note: nothing
## scheme: the scheme to use
enabled: true
script: |
  # inside: 1
hosts:
  - name: a
    # tls: true
  # - name: b
notes: []

## The choices are:
##   - first
## broken: {{ .Release.Name }}
## Example:
##   size: 1Gi
size: ""
global:
  # To set the secrets:
  # global:
  #   secrets: [a]
  secrets: []
`

func TestExamples(t *testing.T) {
	expect(t, Analyze(chartWith(examples), nil), map[string]string{
		"extraEnv":             "a list, declared, documented, default=[], example=[map[name:FOO value:bar]]",
		"extraEnv[].value":     "a string, documented, example=bar",
		"image.digest":         "anything, documented",
		"image.pullPolicy":     "a string, documented, example=Always",
		"image.secret":         "a string, documented, example=<name of a secret>",
		"registry":             "anything, documented",
		"resources.limits.cpu": "a string, documented, example=100m",
		"ports[].port":         "a number, documented, example=80",
		"labels[]":             "a string, documented, example=web",
		"labels.replicas":      "anything, documented",
		"replicas":             "anything, documented",
		"hosts[].name":         "a string, declared, documented, default=a, example=b",
		"hosts[].tls":          "a boolean, documented, partial, example=true",
		"global.secrets[]":     "a string, documented, example=a",
		"broken":               "anything, documented",
		"size":                 "a string, declared, documented, default=, example=1Gi",
	})
}

func TestProseIsNoEvidence(t *testing.T) {
	expect(t, Analyze(chartWith(examples), nil), map[string]string{
		"ref":     "anything",
		"Note":    "anything",
		"scheme":  "anything",
		"inside":  "anything",
		"limits":  "anything",
		"enabled": "a boolean, declared, documented, default=true",
		"notes":   "a list, declared, default=[]",
	})
}

func TestExampleOwner(t *testing.T) {
	const text = `env: {}
##  env:
##    A: b
claims:
  - name: a
    class: null
  # - name: b
db:
  host: a
  # token: b

token: 1
`
	expect(t, Analyze(chartWith(text), nil), map[string]string{
		"db.token":       "a string, documented, example=b",
		"env[]":          "a string, documented, example=b",
		"claims[].name":  "a string, declared, documented, default=a, example=b",
		"claims[].class": "anything, declared, partial, default=<nil>",
	})
}

func TestExamplePlace(t *testing.T) {
	known := at(Analyze(chartWith(examples), nil), "resources.limits.cpu").Known[0]
	if known.Key.Text() != "cpu" || known.Span.Text() != "100m" {
		t.Errorf("key %q, value %q", known.Key.Text(), known.Span.Text())
	}
}

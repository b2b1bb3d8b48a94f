package yaml

import (
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "env-quote",
	Group:    lint.Core,
	Severity: lint.Error,
	Cause:    lint.UnquotedEnv,
	Summary:  "An environment variable that may come out as a number or a boolean",
	Doc: `The value of an environment variable must be a string. The quotes in ` + "`values.yaml`" + ` are gone by the time a value is
printed, so ` + "`\"30\"`" + ` lands as the number 30 and the API server refuses the pod. It is an error when a known value does
that. A string that the user may set to anything is a warning where digits are ordinary: in a map or list that the user
fills, and under a key such as a password, token, id, port, version or tag. Any other is an info.

It stays quiet on text with literal words around it, on hashes and base64, and on names built from the release, the
chart and their overrides.

The fix adds ` + "`| quote`" + `. It is unsafe in a helper, and wherever a string of the user's can arrive: those who
met the fault have put the quotes in their values.`,
	Wrong: `-- values.yaml --
keepDays: "30"
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      env:
        - name: KEEP_DAYS
          value: {{ .Values.keepDays }}
`,
	Right: `-- values.yaml --
keepDays: "30"
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      env:
        - name: KEEP_DAYS
          value: {{ .Values.keepDays | quote }}
`,
	Check: checkEnvQuote,
})

func checkEnvQuote(p *lint.Pass) {
	reportMisreads(p, kube.UnquotedEnv)
	for m := range kube.Having(p.Kube.Unquoted, kube.UnquotedEnv) {
		reportUserString(p, m)
	}
}

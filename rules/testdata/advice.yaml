# Faults that Helm's engine shows, each with the edit that its help asks for. The fields are those of advice in advice_test.go.

# Templates
- {rule: syntax, help: "add {{ end }}", data: "{{ if true }}k: v", edit: ["k: v", "k: v{{ end }}"], prints: "k: v"}
- {rule: syntax, help: use double quotes, data: "k: {{ print 'ab' }}", edit: ["'ab'", '"ab"'], prints: "k: ab"}
- {rule: syntax, help: remove the comma, data: 'k: {{ print "a", "b" }}', edit: ['",', '"'], prints: "k: ab"}
- {rule: syntax, help: "write */}}", data: "k: v {{/* note */ }}", edit: ["*/ }}", "*/}}"]}
- {rule: syntax, help: use parentheses, data: 'k: {{ upper {{ print "a" }} }}', edit: ['{{ print "a" }}', '(print "a")'], prints: "k: A"}
- {rule: unknown-function, help: did you mean upper, data: 'k: {{ uper "a" }}', prints: "k: A"}
- {rule: unknown-function, help: write .Release, data: "k: {{ Release.Name }}", prints: "k: rel"}
- {rule: dashed-key, help: write, values: "log-level: info", data: "k: {{ .Values.log-level | quote }}", prints: '"info"'}
- {rule: undefined-template, help: demo.name, data: '{{- define "demo.name" }}web{{ end }}

    k: {{ include "demo.nmae" . }}', prints: "k: web"}
- rule: template-pipe
  help: write include
  data: |-
    {{- define "demo.name" }}{{ .Release.Name }}{{ end }}
    k: {{ template "demo.name" . | upper }}
  prints: "k: REL"
- {rule: builtin-field, help: write .AppVersion, flags: --helm 3, data: 'k: "{{ .Chart.appVersion }}"'}
- {rule: dot-scope, help: write $.Release.Name, values: "hosts: [a]", data: "k: x{{ range .Values.hosts }}{{ .Release.Name }}{{ end }}", prints: xrel}
- rule: dot-scope
  help: write $
  values: "hosts: [a]"
  data: |-
    {{- define "demo.name" }}{{ .Release.Name }}{{ end }}
    k: x{{ range .Values.hosts }}{{ include "demo.name" . }}{{ end }}
  prints: xrel
- rule: dot-scope
  help: to the dict
  data: |-
    {{- define "demo.name" }}{{ .Release.Name }}{{ end }}
    k: {{ include "demo.name" (dict "part" "db") }}
  edit: ['"db"', '"db" "Release" $.Release']
  prints: "k: rel"
- {rule: func-args, help: pass a context, data: 'k: {{ tpl "a" }}', edit: ['"a"', '"a" $'], prints: "k: a"}
- {rule: func-args, help: put parentheses around upper, data: 'k: {{ print upper "a" }}', edit: ['upper "a"', '(upper "a")'], prints: "k: A"}
- {rule: func-args, help: convert it with toString, values: "port: 80", data: "k: {{ .Values.port | b64enc }}", edit: [b64enc, toString | b64enc], prints: ODA=}
- {rule: func-args, help: toYaml or toJson, values: "m: {a: b}", data: "k: {{ .Values.m | b64enc }}", edit: [b64enc, toJson | b64enc]}
- {rule: func-args, help: convert it with int, values: "count: 2", data: 'k: {{ repeat .Values.count "a" }}', edit: [.Values.count, (int .Values.count)], prints: aa}
- {rule: func-args, help: (not (empty, values: "mode: a", data: 'k: {{ ternary "a" "b" .Values.mode }}', edit: [.Values.mode, (not (empty .Values.mode))], prints: "k: a"}
- {rule: func-args, help: convert it with int, values: "count: 2", data: "k: x{{ gt .Values.count 1 }}", edit: [.Values.count, (int .Values.count)], prints: xtrue}
- {rule: func-args, help: convert both with int, values: 'count: "2"', data: "k: x{{ gt .Values.count 1 }}", edit: [.Values.count 1, (int .Values.count) (int 1)], prints: xtrue}
- rule: func-args
  help: convert both with toString
  values: "count: 0"
  data: 'k: x{{ eq .Values.count "auto" }}'
  edit: ['.Values.count "auto"', '(toString .Values.count) (toString "auto")']
  prints: xfalse
- {rule: func-args, help: write until, values: "count: 2", data: "k: x{{ range .Values.count }}a{{ end }}", edit: [.Values.count, until (int .Values.count)], prints: xaa}
- {rule: func-args, help: write .Values.AsMap, data: 'k: {{ dig "a" "b" .Values }}', edit: [.Values, .Values.AsMap], prints: "k: b"}
- {rule: func-args, help: write "" for an empty value, data: "k: x{{ nil }}", edit: [nil, '""']}
- {rule: func-args, help: "write %% for a percent sign", data: 'k: {{ printf "%s at 5%" "a" }}', edit: ["5%", "5%%"], prints: "a at 5%"}
- {rule: func-args, help: write printf, data: 'k: {{ print "x%s" "a" }}', edit: [print, printf], prints: "k: xa"}
- {rule: lookup-unguarded, help: with if, data: '{{- $s := lookup "v1" "Secret" "a" "b" }}

    k: x{{ $s.data.word }}', edit: ["{{ $s.data.word }}", "{{ if $s }}{{ $s.data.word }}{{ end }}"]}
- {rule: lookup-unguarded, help: with dig, data: 'k: x{{ (lookup "v1" "Secret" "a" "b").data.word }}', edit: ["(lookup", 'dig "data" "word" "" (lookup', .data.word, ""]}

# Values
- {rule: nil-deref, help: write (.Values.tls).name, values: "other: 1", data: "k: x{{ if .Values.tls.name }}y{{ end }}"}
- {rule: nil-deref, help: give tls a default, values: "other: 1", data: "k: x{{ if .Values.tls.name }}y{{ end }}", edit: ["other: 1", "tls: {name: a}"]}
- {rule: nil-deref, help: did you mean .Values.service, values: "service: {port: 80}", data: "k: x{{ .Values.servcie.port }}", prints: x80}
- {rule: nil-deref, help: test it first, values: "tls:", data: 'k: x{{ index .Values.tls "a" }}', edit: ["x{{", "x{{ if .Values.tls }}{{", '" }}', '" }}{{ end }}']}
- {rule: missing-required, help: give it a default, values: "word:", data: "k: {{ .Values.word | b64enc }}", edit: ["word:", "word: a"], prints: YQ==}
- {rule: default-bool, help: write ternary, values: "debug: true", data: "k: x{{ .Values.debug | default true }}", prints: xfalse}
- {rule: large-number, help: int64, values: "size: 10000000", data: "k: {{ .Values.size | quote }}", prints: '"10000000"'}
- {rule: lossy-scalar, help: write "010", values: "version: 010", template: "apiVersion: v1\nkind: Secret\nmetadata:\n  name: web\n  labels:\n    v: {{ .Values.version | quote }}", prints: '"010"'}
- {rule: untemplated-value, help: write tpl, values: 'host: "{{ .Release.Name }}.local"', data: "k: {{ .Values.host | quote }}", prints: rel.local}

# YAML
- {rule: indent, help: nindent 10, values: "limits: {cpu: 1, memory: 1}", container: "resources:\n  limits:\n    {{ toYaml .Values.limits | indent 10 }}"}
- {rule: indent, help: nindent 8, values: "resources: {limits: {cpu: 1}}", container: "resources:\n  {{- toYaml .Values.resources | nindent 6 }}"}
- {rule: indent, help: nindent 8, values: "resources: {limits: {cpu: 1}}", container: "resources: {{ toYaml .Values.resources }}"}
- {rule: indent, help: nindent 8, values: "flags: []", container: "args:\n  - one\n  {{- with .Values.flags }}\n  {{- toYaml . | nindent 10 }}\n  {{- end }}", prints: "one\n        - "}
- rule: indent
  help: call it with include
  data: |-
    {{- define "demo.text" }}a{{ "\n" }}b{{ end }}
    k: |
      {{ template "demo.text" . }}
  edit: ['{{ template "demo.text" .', '{{- include "demo.text" . | nindent 4']
- {rule: indent, help: nindent 6, values: "pull: {port: 1}", data: "app.yaml: |\n  pull:\n    {{- toYaml .Values.pull | nindent 4 }}", prints: "pull:\n      port"}
- {rule: whitespace-trim, help: "write }}", values: "extra: false", data: "k: v\n{{- if .Values.extra -}}\nl: w\n{{- end }}"}
- {rule: whitespace-trim, help: "write }}", values: "extra: false", container: "args:\n  - one\n  {{- if .Values.extra -}}\n  - two\n  {{- end }}", prints: "one\n        - two"}
- {rule: document-separator, help: put ---, values: "names: []", template: "{{- range .Values.names }}\napiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ quote . }}\n{{- end }}"}
- rule: yaml-syntax
  help: print it under with or if
  values: "flags: []"
  container: "args:\n  {{- toYaml .Values.flags | nindent 8 }}\n  - one"
  edit: ["{{- toYaml .Values.flags | nindent 8 }}", "{{- with .Values.flags }}{{ toYaml . | nindent 8 }}{{ end }}"]
- rule: misplaced-block
  help: move it above args
  values: "tty: false"
  container: "args:\n  - one\n{{- if .Values.tty }}\ntty: true\n{{- end }}\n  - two"
  edit: ["args:\n        - one\n      ", "", "end }}", "end }}\n      args:\n        - one"]
- {rule: missing-toyaml, help: toYaml and nindent, values: "resources: {limits: {cpu: 1}}", container: "resources: {{ .Values.resources }}", prints: "cpu: 1"}
- {rule: missing-toyaml, help: 'join ","', values: "hosts: [a, b]", data: 'k: "to {{ .Values.hosts }}"', edit: [".hosts }}", '.hosts | join "," }}'], prints: "to a,b"}
- {rule: env-quote, help: add | quote, values: "port: 80", container: "env:\n  - name: PORT\n    value: {{ .Values.port }}"}
- {rule: env-quote, help: put it in quotes, container: "env:\n  - name: PORT\n    value: 80"}
- rule: env-quote
  help: only under if
  values: "peers: []"
  container: "env:\n  - name: PEERS\n    value: {{ toString .Values.peers | lower }}"
  edit: ["{{ toString .Values.peers | lower }}", '{{ if .Values.peers }}{{ join "," .Values.peers | quote }}{{ end }}']
- {rule: unquoted-string, help: add | quote, values: 'host: "*.local"', data: "k: {{ .Values.host }}"}
- {rule: unquoted-string, help: put it in quotes, values: "tag:", container: "args:\n  - agent:{{ .Values.tag }}", edit: ["agent:{{ .Values.tag }}", '"agent:{{ .Values.tag }}"']}
- {rule: literal-quotes, help: remove the quotes, container: "args:\n  - --name=\"a\"", edit: ['"a"', a]}

# Objects
- {rule: unknown-field, help: write workingDir, container: "workingdir: /"}
- {rule: unknown-field, help: it belongs in spec, container: "hostNetwork: true", edit: ["      hostNetwork", "  hostNetwork"]}
- {rule: field-type, help: leave out the quotes, values: "port: 80", container: "ports:\n  - containerPort: {{ .Values.port | quote }}", edit: [" | quote", ""]}
- {rule: field-type, help: put it in quotes, container: "workingDir: 1", edit: ["Dir: 1", 'Dir: "1"']}
- {rule: secret-base64, help: b64enc, values: "word: a-b", template: "apiVersion: v1\nkind: Secret\nmetadata:\n  name: web\ndata:\n  k: {{ .Values.word | quote }}"}
- rule: secret-base64
  help: under stringData
  values: "words: {k: a-b}"
  template: "apiVersion: v1\nkind: Secret\nmetadata:\n  name: web\ndata:\n  {{- toYaml .Values.words | nindent 2 }}"
  edit: ["\ndata:", "\nstringData:"]
- {rule: latest-tag, help: name a version, template: "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n    - name: web\n      image: web:latest", edit: [latest, "1.0"]}
- {rule: removed-api, help: use policy/v1, edit: [v1beta1, v1]}
- rule: duplicate-resource
  help: give each its own name
  template: "apiVersion: v1\nkind: Secret\nmetadata: {name: web}\n---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: web"
  edit: ["  name: web", "  name: other"]
  prints: "name: other"
- {rule: invalid-field, help: write TCP}
- {rule: dangling-ref, help: add the volume, edit: ["  volumes:", "  volumes:\n    - {name: cache, emptyDir: {}}"]}
- {rule: name-length, help: trunc and trimSuffix, edit: ["trunc 63", 'trunc 17 | trimSuffix "-"']}
- {rule: immutable-field, help: only what stays the same, edit: ["web\n      version: {{ .Chart.Version }}", web]}
- {rule: crd-order, help: move the definition to crds/, edit: [templates/definition, crds/definition]}
- {rule: crd-order, help: post-install and post-upgrade hook, edit: ["name: audit", "name: audit\n  annotations:\n    helm.sh/hook: post-install,post-upgrade"]}
- {rule: hook-order, help: run this Job on post-install, edit: [pre-install, post-install]}
- rule: hook-order
  help: a pre-install hook with a weight below 0
  edit: ["  name: setup", "  name: setup\n  annotations:\n    helm.sh/hook: pre-install\n    helm.sh/hook-weight: '-1'"]
- {rule: hook-annotation, help: did you mean pre-install, prints: "pre-install,"}
- {rule: field-type, help: print an integer there, container: 'ports: [{containerPort: "http"}]', edit: ['"http"', "80"]}
- rule: unknown-field
  help: "print resources: whenever it has entries"
  values: "sized: true"
  container: "securityContext:\n  runAsUser: 1\n{{- if .Values.sized }}\nresources:\n{{- end }}\n  limits: {cpu: 1}\n  requests: {cpu: 1}"
  edit: ["{{- if .Values.sized }}", "", "{{- end }}", ""]
- rule: empty-selector
  help: give it matchLabels
  template: "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  selector: {}\n  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: 'web:1'}]}}"
  edit: ["selector: {}", "selector: {matchLabels: {app: web}}"]
- rule: removed-api
  help: each path needs a pathType, and a backend has service.name and service.port
  template: "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: web}\nspec:\n  rules: [{http: {paths: [{path: /, backend: {serviceName: web, servicePort: 80}}]}}]"
  edit: [extensions/v1beta1, networking.k8s.io/v1, "path: /", "path: /, pathType: Prefix", "serviceName: web, servicePort: 80", "service: {name: web, port: {number: 80}}"]
- {rule: duplicate-key, help: remove one of the two, container: "workingDir: /a\nworkingDir: /b", edit: ["workingDir: /a", ""]}
- {rule: unknown-field, help: did you mean workingDir, container: "dir: /", edit: ["dir:", "workingDir:"]}
- {rule: unknown-field, help: remove it, container: "colour: red", edit: ["colour: red", ""]}
- {rule: field-type, help: into a with, values: "args: [a]", container: "{{- if .Values.args }}\nargs:\n  {{- toYaml . | nindent 8 }}\n{{- end }}", edit: ["- if", "- with"]}
- rule: indent
  help: nindent 8
  values: "extraEnv: []\n# - name: B"
  container: "env:\n  - name: A\n  {{- with .Values.extraEnv }}\n  {{- toYaml . | nindent 10 }}\n  {{- end }}"
- {rule: unknown-field, help: omit, values: "probe: {enabled: true, tcpSocket: {port: 80}}", container: "{{- if .Values.probe.enabled }}\nlivenessProbe: {{- toYaml .Values.probe | nindent 8 }}\n{{- end }}", edit: ["toYaml .Values.probe", 'toYaml (omit .Values.probe "enabled")']}
- rule: indent
  help: add | trim
  template: "{{- define \"demo.size\" }}\n5Gi\n{{- end }}\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n  k: {{ include \"demo.size\" . }}"
  prints: "k: 5Gi"

{{- if .Values.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ .Release.Name }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{ toYaml . | indent 4 }}
  {{- end }}
spec:
  rules:
    {{- range .Values.ingress.domains }}
    - host: {{ .Release.Name }}.{{ . }}
    {{- end }}
{{- end }}

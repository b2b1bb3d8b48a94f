ingress:
  enabled: false
  annotations: {}
  domains:
    - example.com

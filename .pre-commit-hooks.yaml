# chartlint maps the changed files to their charts and lints each chart once,
# whole. It skips files that are in no chart, so the pattern can be wide.
- id: chartlint
  name: chartlint
  description: Check every branch of the Helm charts that a commit touches.
  language: golang
  entry: chartlint
  files: &chart-files '\.(ya?ml|tpl|json)$|(^|/)(templates/.+|Chart\.lock|\.helmignore)$'
  require_serial: true

- id: chartlint-fix
  name: chartlint --fix
  description: Apply safe fixes to the Helm charts that a commit touches, and report what remains.
  language: golang
  entry: chartlint --fix
  files: *chart-files
  require_serial: true

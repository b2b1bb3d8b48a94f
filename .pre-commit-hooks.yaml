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

# A change to one file may break a release that another declares, so this hook takes no file names.
# It checks the whole repository, unless args name paths.
- id: chartlint-values
  name: chartlint values
  description: Say whether the Helm releases that the repository declares will install.
  language: golang
  entry: chartlint values
  files: *chart-files
  pass_filenames: false

- id: chartlint-schema
  name: chartlint schema
  description: Keep the inferred values.schema.json of the Helm charts that a commit touches up to date.
  language: golang
  entry: chartlint schema --write
  files: *chart-files
  require_serial: true

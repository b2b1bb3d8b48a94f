name: chartlint
description: Check every branch of your Helm charts and annotate the templates.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Charts, or folders to search for charts, one to a line.
    default: .
  format:
    description: The output format. With github, findings become annotations.
    default: github
  output:
    description: A file to write the findings to, in place of the log.
  against:
    description: A git revision, folder or archive. With it the step runs chartlint breaking against that old version, in place of linting.
  semver:
    description: With against, true lets a chart whose version takes a breaking step pass.
    default: "false"
  values:
    description: If true, the step runs chartlint values on the paths, in place of linting, and says whether their releases will install.
    default: "false"
  charts:
    description: Folders of charts and archives, one to a line, in which to find a named chart or an absent dependency.
  fail-on:
    description: The least severity that fails the step (error, warning, info or never).
  config:
    description: A configuration file, in place of the nearest .chartlint.yaml.
  baseline:
    description: A baseline file. Only findings that it does not hold are reported.
  args:
    description: Further arguments, one to a line, such as --kube-version=1.33.

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build chartlint
      shell: bash
      env:
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/chartlint/" ./cmd/chartlint

    # Inputs reach the script as variables, so none of them is ever read as code.
    - name: Run chartlint
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_SEMVER: ${{ inputs.semver }}
        INPUT_VALUES: ${{ inputs.values }}
        INPUT_CHARTS: ${{ inputs.charts }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        args=("--format=$INPUT_FORMAT")
        add_lines() {
          while read -r line; do
            if [[ -n $line ]]; then args+=("${2:-}$line"); fi
          done <<<"${1//$'\r'/}"
        }
        if [[ -n $INPUT_AGAINST ]]; then args=(breaking "--against=$INPUT_AGAINST" "--semver=${INPUT_SEMVER:-false}" "${args[@]}"); fi
        if [[ $INPUT_VALUES == true ]]; then args=(values "${args[@]}"); fi
        add_lines "$INPUT_CHARTS" --charts=
        if [[ -n $INPUT_FAIL_ON ]]; then args+=("--fail-on=$INPUT_FAIL_ON"); fi
        if [[ -n $INPUT_CONFIG ]]; then args+=("--config=$INPUT_CONFIG"); fi
        if [[ -n $INPUT_BASELINE ]]; then args+=("--baseline=$INPUT_BASELINE"); fi
        add_lines "$INPUT_ARGS"
        args+=(--)
        add_lines "$INPUT_PATHS"
        if [[ -n $INPUT_OUTPUT ]]; then exec >"$INPUT_OUTPUT"; fi
        "$RUNNER_TEMP/chartlint/chartlint" "${args[@]}"

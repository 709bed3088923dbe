name: Review with codegenie
description: Gathers the repository through a cache, and writes what the change does as the job's summary.
inputs:
  base:
    description: The commit to compare with. The checkout must have its history.
    default: ${{ github.event.pull_request.base.sha }}
  remote-cache:
    description: The URL of a Bazel cache. Without one, GitHub's cache serves alone.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        update-environment: false
    - name: Install codegenie
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/codegenie-venv"
        "$RUNNER_TEMP/codegenie-venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH/../../.."
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/codegenie/disk
        key: codegenie-disk-${{ runner.os }}-${{ github.sha }}
        restore-keys: codegenie-disk-${{ runner.os }}-
    - name: Gather, and describe the change
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        CACHE_URL: ${{ inputs.remote-cache }}
        CODEGENIE_CACHE: ${{ runner.temp }}/codegenie
      run: |
        PATH="$RUNNER_TEMP/codegenie-venv/bin:$PATH"
        codegenie gather --remote-cache "$CACHE_URL"
        if [ -n "$BASE" ]; then
          codegenie diff "$BASE" --markdown >> "$GITHUB_STEP_SUMMARY"
        fi

# .ci/run needs no registry, so it covers tools/offline alone. This builds the same modules on the real rules_python.
name: Registry route

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  consumer:
    runs-on: ubuntu-latest # Has bazelisk.
    strategy:
      fail-fast: false
      matrix:
        module: [smoke, own_probe, monorepo]
    defaults:
      run:
        working-directory: tests/e2e/${{ matrix.module }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build the contexts
        run: |
          cp ../../../.bazelversion .
          bazel build //...
      - name: Check that every probe ran
        run: |
          grep -x 'gather_status: complete' bazel-bin/repo_context/repo-context.yaml
          if grep internal_error bazel-bin/repo_context/raw/envelope.json; then exit 1; fi
      - name: Run the gate
        if: matrix.module == 'monorepo'
        run: bazel test //:repo_context_test --test_output=errors

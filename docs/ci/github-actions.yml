name: Repository context

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  context:
    runs-on: ubuntu-latest # Has bazelisk, which fetches the pinned Bazel.
    env:
      CODEGENIE_CACHE: /tmp/codegenie
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The blast radius compares with the base branch.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install codegenie
        env:
          SOURCE: ${{ vars.CODEGENIE_SOURCE }} # git+URL@COMMIT of rules_codegenie
        run: pip install "$SOURCE"
      - uses: actions/cache@v4
        with:
          path: /tmp/codegenie/disk
          key: codegenie-disk-${{ runner.os }}-${{ github.sha }}
          restore-keys: codegenie-disk-${{ runner.os }}-
      - name: Gather
        env:
          CACHE_URL: ${{ secrets.BAZEL_CACHE_URL }} # Optional: if it is empty, the cache above serves alone.
        run: codegenie gather --strict --remote-cache "$CACHE_URL"
      - name: Put the blast radius in the job summary
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: codegenie query blast-radius --since "$BASE" --markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: repo-context
          path: .codegenie/context
          include-hidden-files: true

bcr_test_module:
  module_path: tests/e2e/smoke
  matrix:
    platform: [debian11, ubuntu2204, macos]
    bazel: [9.x]
  tasks:
    build_the_context:
      name: Describe the smoke module
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      build_targets: ["//:repo_context"]

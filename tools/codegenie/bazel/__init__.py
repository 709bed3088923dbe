"""Finding and running Bazel. `tools/bazel` imports this too, so it needs the standard library alone."""

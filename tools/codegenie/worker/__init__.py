"""The one launcher of the built-in programs, which Bazel keeps alive as a persistent worker."""

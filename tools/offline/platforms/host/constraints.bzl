"""The constraints of the machine that Bazel runs on."""

load("@host_constraints//:detected.bzl", "DETECTED")

HOST_CONSTRAINTS = DETECTED

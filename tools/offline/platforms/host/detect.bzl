"""Finds the constraints of the machine that Bazel runs on."""

def _host_constraints_impl(rctx):
    os = "osx" if rctx.os.name.startswith("mac") else rctx.os.name
    cpu = {"amd64": "x86_64", "arm64": "aarch64"}.get(rctx.os.arch, rctx.os.arch)
    rctx.file("BUILD.bazel")
    rctx.file("detected.bzl", "DETECTED = %r\n" % ["@platforms//cpu:" + cpu, "@platforms//os:" + os])

host_constraints = repository_rule(implementation = _host_constraints_impl)

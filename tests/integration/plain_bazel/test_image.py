import shutil
from pathlib import Path

from tests.support.images import ImageOf, new_certificate
from tests.support.real_tools import real_tools
from tests.support.repository import write_files

# Like `oci_image`, it gives the layout as one folder.
RULE = """\
def _impl(ctx):
    folder = ctx.actions.declare_directory(ctx.label.name)
    ctx.actions.run_shell(inputs = ctx.files.srcs, outputs = [folder], command = "cp -RL layout/. " + folder.path)
    return [DefaultInfo(files = depset([folder]))]

image = rule(implementation = _impl, attrs = {"srcs": attr.label_list(allow_files = True)})
"""
BUILD = """\
load("@rules_codegenie//rules:defs.bzl", "repo_context")
load(":image.bzl", "image")

image(name = "image", srcs = glob(["layout/**"]))

repo_context(
    name = "repo_context",
    image = ":image",
    probes = ["@rules_codegenie//probes/container/" + name for name in ["certificate", "runtime_trace"]],
    profile = "full",
    trace = True,
)
"""


def test_an_image_that_bazel_builds_is_read_and_traced(consumer):
    real_tools("strace", "bwrap", "unshare")
    files = {"bin/sh": Path(shutil.which("busybox")).read_bytes(), "ca.crt": new_certificate("Root")}
    image = ImageOf(files, Cmd=["sh", "-c", "read line </ca.crt"])
    root = consumer.lay_out({"image.bzl": RULE, "BUILD.bazel": BUILD})
    write_files(root / "layout", image.oci_files())
    with (root / "MODULE.bazel").open("a") as module:
        module.write("codegenie.installed_tools()\n")
    consumer.build()
    context = consumer.context().yaml
    assert context["custom_certificates"]["image"]["image"]["id"] == context["runtime_trace"]["image"]["id"] == image.id
    assert context["runtime_trace"]["certificate_paths"] == ["/ca.crt"]

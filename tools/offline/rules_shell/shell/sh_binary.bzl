"""A one-script `sh_binary`, which the packages of `@bazel_tools` need in order to load."""

def _sh_binary_impl(ctx):
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = executable, target_file = ctx.files.srcs[0], is_executable = True)
    return [DefaultInfo(executable = executable, runfiles = ctx.runfiles(ctx.files.data + ctx.files.deps))]

sh_binary = rule(
    implementation = _sh_binary_impl,
    attrs = {name: attr.label_list(allow_files = True) for name in ["data", "deps", "srcs"]},
    executable = True,
)

"""Compiles a whole library in one action, where rules_python would take one for each file."""

def _compiled_zip_impl(ctx):
    root = ctx.label.package.split("/")[:-ctx.attr.depth or None]
    arguments = ctx.actions.args().add(ctx.outputs.out)
    for source in ctx.files.srcs:
        parts = (source.owner.package + "/" + source.owner.name).split("/")
        arguments.add(source).add("/".join(parts[len(root):]))
    ctx.actions.run(
        executable = ctx.executable._precompile,
        arguments = [arguments],
        env = {"PATH": "/usr/bin:/bin", "PYTHONHASHSEED": "0"},
        inputs = ctx.files.srcs,
        outputs = [ctx.outputs.out],
        mnemonic = "CodegenieCompile",
        progress_message = "Compiling %{label}",
    )

compiled_zip = rule(
    implementation = _compiled_zip_impl,
    attrs = {
        "depth": attr.int(doc = "How many of the package's last folders are part of its modules' names."),
        "out": attr.output(mandatory = True),
        "srcs": attr.label_list(allow_files = True),
        "_precompile": attr.label(default = ":precompile", executable = True, cfg = "exec"),
    },
)

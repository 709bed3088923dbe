"""How an action starts its `py_binary`: by itself, or through the launcher that the built-in ones share."""

load("//tools:python.bzl", "WORKER_TAG")

ProgramInfo = provider(
    doc = "A `py_binary` that an action runs.",
    fields = {
        "binary": "FilesToRunProvider",
        "main": "File: its main file if the launcher has all that it imports, else None",
        "srcs": "list of File: its own modules",
    },
)

_WorkersInfo = provider(doc = "The value of `--//rules:workers`.", fields = ["enabled"])

def _workers_flag_impl(ctx):
    return [_WorkersInfo(enabled = ctx.build_setting_value)]

workers_flag = rule(implementation = _workers_flag_impl, build_setting = config.bool(flag = True))

def _program_impl(target, ctx):
    is_shared = WORKER_TAG in ctx.rule.attr.tags
    return [ProgramInfo(
        binary = target[DefaultInfo].files_to_run,
        main = ctx.rule.files.main[0] if is_shared else None,
        srcs = ctx.rule.files.srcs if is_shared else [],
    )]

_program = aspect(implementation = _program_impl, provides = [ProgramInfo])

def program_attr(**kwargs):
    """An attribute whose target `run_step` can run."""
    return attr.label(executable = True, cfg = "exec", aspects = [_program], **kwargs)

# For each rule that calls `run_step`.
WORKER_ATTRS = {
    "_worker": attr.label(default = "//tools/codegenie/worker", executable = True, cfg = "exec"),
    "_workers": attr.label(default = "//rules:workers"),
}

def launch(ctx, program, spec_file, may_share):
    """Says how to start a program.

    Bazel keeps a worker for each set of tools. So the launcher is the only tool, and the program's files are inputs.

    Args:
        ctx: the context of a rule with `WORKER_ATTRS`.
        program: the target of a `program_attr`.
        spec_file: the program's one argument.
        may_share: False for an action that starts another program, and so belongs in a sandbox.

    Returns:
        A struct of `executable`, `arguments`, `inputs` and `requirements`.
    """
    info = program[ProgramInfo]
    if not (may_share and info.main and ctx.attr._workers[_WorkersInfo].enabled):
        return struct(executable = info.binary, arguments = [spec_file.path], inputs = [], requirements = {})
    arguments = ctx.actions.args().add_all([program.label.workspace_root or ".", info.main, spec_file])
    return struct(
        executable = ctx.attr._worker[DefaultInfo].files_to_run,
        arguments = [arguments.use_param_file("@%s", use_always = True).set_param_file_format("multiline")],
        inputs = info.srcs,
        requirements = {"requires-worker-protocol": "json", "supports-workers": "1", "worker-key-mnemonic": "Codegenie"},
    )

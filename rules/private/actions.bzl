"""The one place where an action of a gather is registered."""

load(":program.bzl", "launch")

def run_step(ctx, program, spec, spec_path, inputs, outputs, mnemonic, message, tools = None):
    """Runs a `py_binary` on a JSON file that names its inputs and outputs.

    Args:
        ctx: the context of a rule with `WORKER_ATTRS`.
        program: the target of a `program_attr`.
        spec: the dict to pass. A file is used since a repository's paths outgrow a command line.
        spec_path: where to write it, within the rule's package.
        inputs: the files that the action may read.
        outputs: the files that it writes.
        mnemonic: the name by which `--strategy` selects it.
        message: the progress message.
        tools: what `choose_tools` returned, if the action may use any.
    """
    chosen = tools.chosen if tools else {}
    tags = tools.tags if tools else []
    spec_file = ctx.actions.declare_file(spec_path)
    start = launch(ctx, program, spec_file, may_share = not (chosen or tags))
    if chosen:
        spec = dict(spec, tools = {name: tool.spec for name, tool in chosen.items()})
    if [tool for tool in chosen.values() if "key" in tool.spec]:
        tags = tags + ["no-remote-exec"]  # The tool is on this machine alone. Its results may still be shared.
    if "requires-network" not in tags:
        tags = tags + ["block-network"]
    ctx.actions.write(spec_file, json.encode(spec))
    ctx.actions.run(
        executable = start.executable,
        arguments = start.arguments,
        inputs = inputs + start.inputs + [spec_file],
        outputs = outputs,
        tools = [tool.input for tool in chosen.values()],
        env = {"CODEGENIE_ACTION": "1", "PATH": "/usr/bin:/bin", "PYDANTIC_DISABLE_PLUGINS": "__all__", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"},
        execution_requirements = {tag: "" for tag in tags} | start.requirements,
        mnemonic = mnemonic,
        progress_message = message,
    )

def describe_entries(entries):
    """Returns the entries as the SDK's `SourceFile` takes them."""
    return [[entry.path, entry.kind, entry.file.path if entry.file else "", entry.group] for entry in entries]

def entry_files(entries):
    """Returns the files of those entries that can be read."""
    return [entry.file for entry in entries if entry.file]

def paths(files):
    """Returns the files' paths as an action sees them."""
    return [file.path for file in files]

"""The `extractor` rule."""

load(":actions.bzl", "describe_entries", "entry_files", "run_step")
load(":patterns.bzl", "compile_patterns", "match")
load(":program.bzl", "WORKER_ATTRS", "program_attr")
load(":projects.bzl", "batches", "in_pieces")
load(":providers.bzl", "ExtractorInfo", "SourcesInfo")
load(":tools.bzl", "TOOL_ATTRS", "choose_tools")

def _extractor_impl(ctx):
    patterns = compile_patterns(ctx.attr.declared_inputs)
    streams = {stream: [] for stream in ctx.attr.streams}
    digests = []
    tools = choose_tools(ctx)
    shards = [] if tools.missing else ctx.attr._sources[SourcesInfo].shards
    shared = match(compile_patterns(ctx.attr.shared_inputs), shards)
    has_work = shared or not (ctx.attr.shared_inputs and ctx.attr.needs_shared_inputs)
    whole = batches(patterns, shards if has_work else [], ctx.attr.project_files, ctx.attr.split_above)
    for id, entries in in_pieces(whole, ctx.attr.pieces).items():
        prefix = "%s.shards/%s." % (ctx.label.name, id)
        outputs = {stream: ctx.actions.declare_file(prefix + stream + ".json") for stream in streams}
        for stream, output in outputs.items():
            streams[stream].append(output)
        digests.append(ctx.actions.declare_file(prefix + "digests"))
        run_step(
            ctx,
            program = ctx.attr.binary,
            spec = {
                "digests": digests[-1].path,
                "files": describe_entries(entries),
                "name": ctx.label.name,
                "outputs": {stream: output.path for stream, output in outputs.items()},
                "shared": describe_entries(shared),
                "timeout_seconds": ctx.attr.timeout_seconds,
            },
            spec_path = prefix + "spec",
            inputs = entry_files(entries + shared),
            outputs = outputs.values() + [digests[-1]],
            mnemonic = "CodegenieExtract",
            message = "Parsing %d files for %s" % (len(entries), ctx.label.name),
            tools = tools,
        )
    return [
        ExtractorInfo(
            name = ctx.label.name,
            streams = streams,
            digests = digests,
            missing_tools = tools.missing,
            patterns = patterns,
            reads = [ctx.attr.declared_inputs if has_work else [], ctx.attr.shared_inputs],
            uses_tools = bool(ctx.attr.tools or ctx.attr.optional_tools),
        ),
        DefaultInfo(files = depset([file for files in streams.values() for file in files])),
    ]

extractor = rule(
    implementation = _extractor_impl,
    doc = """Turns files into per-file facts, one action for each shard of a few hundred files.

```starlark
extractor(
    name = "todo_facts",
    binary = ":todo_facts_bin",
    declared_inputs = ["**/*.py"],
    streams = ["todos"],
)
```

An extractor owns no slice. Probes name it in `deps`, and the streams that they read in `streams`.
An edit parses one shard again, and reruns only the probes whose streams it changed.
""",
    attrs = TOOL_ATTRS | WORKER_ATTRS | {
        "binary": program_attr(doc = "A `py_binary` that calls `sdk.run_extractor` or `sdk.run_shard`.", mandatory = True),
        "declared_inputs": attr.string_list(doc = "The files to read, as for `probe`.", mandatory = True),
        "needs_shared_inputs": attr.bool(doc = "Whether it has nothing to do when `shared_inputs` matches no file.", default = True),
        "pieces": attr.int(doc = "How many actions share a shard. More make an edit cheaper, and a cold gather dearer.", default = 1),
        "project_files": attr.string_list(doc = "Patterns of the files that make a folder a project. With these it runs once for each outermost project, not for each shard."),
        "shared_inputs": attr.string_list(doc = "Files that every shard is given too, such as rules to apply."),
        "split_above": attr.int(doc = "In a project with more files than this, each inner project of 50 files or more runs apart. 0 means never."),
        "streams": attr.string_list(doc = "The kinds of fact that it writes, each to a file of its own.", mandatory = True),
        "timeout_seconds": attr.int(doc = "For one shard.", default = 120),
        "_sources": attr.label(default = "@codegenie_sources", providers = [SourcesInfo]),
    },
    provides = [ExtractorInfo],
)

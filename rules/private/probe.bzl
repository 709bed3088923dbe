"""The `probe` rule."""

load(":patterns.bzl", "compile_patterns")
load(":program.bzl", "program_attr")
load(":providers.bzl", "ExtractorInfo", "ProbeInfo")
load(":tools.bzl", "TOOL_ATTRS", "choose_tools")

def _check_name(ctx, what, name):
    if not name.replace("_", "").replace("-", "").isalnum():
        fail("%s: the %s %r may hold only letters, digits, _ and -" % (ctx.label, what, name))

def _probe_impl(ctx):
    probes = [dep[ProbeInfo] for dep in ctx.attr.deps if ProbeInfo in dep]
    extractors = [dep[ExtractorInfo] for dep in ctx.attr.deps if ExtractorInfo in dep]
    offered = [stream for extractor in extractors for stream in extractor.streams]
    for stream in ctx.attr.streams + ctx.attr.parts:
        if stream not in offered:
            fail("%s reads the stream %r, but the extractors in its `deps` write only %s" % (ctx.label, stream, offered))
    slice = ctx.attr.slice or ctx.label.name
    _check_name(ctx, "name", ctx.label.name)
    _check_name(ctx, "slice", slice)
    return [ProbeInfo(
        name = ctx.label.name,
        program = ctx.attr.binary,
        data = ctx.files.data,
        extractors = extractors,
        needs = [probe.name for probe in probes],
        tools = choose_tools(ctx),
        upstream = {up.attrs.label: up for probe in probes for up in probe.upstream + [probe]}.values(),
        attrs = struct(
            label = str(ctx.label),
            all_names = ctx.attr.declared_names == ["**"],
            declared_inputs = ctx.attr.declared_inputs,
            declared_names = ctx.attr.declared_names,
            inputs = compile_patterns(ctx.attr.declared_inputs),
            names = compile_patterns(ctx.attr.declared_names),
            requires = compile_patterns(ctx.attr.requires),
            full_requires = compile_patterns(ctx.attr.requires + ctx.attr.full_requires),
            runs_on_names_alone = ctx.attr.runs_on_names_alone,
            optional_tools = ctx.attr.optional_tools,
            parts = ctx.attr.parts,
            profile = "full" if ctx.attr.tools else ctx.attr.profile,
            skip_reason = ctx.attr.skip_reason,
            slice = slice,
            slice_keys = ctx.attr.slice_keys,
            streams = ctx.attr.streams or offered,
            timeout_seconds = ctx.attr.timeout_seconds,
        ),
    )]

probe = rule(
    implementation = _probe_impl,
    doc = """Declares a probe: a program, the files that it may read, and the slice of the context that it owns.

```starlark
probe(
    name = "tool_versions",
    binary = ":tool_versions_bin",
    declared_inputs = ["**/.tool-versions"],
    slice = "tool_versions",
)
```

Its facts go to `raw/NAME.json`, with `-` for `_`. The `repo_context` that names it runs it.
""",
    attrs = TOOL_ATTRS | {
        "binary": program_attr(doc = "A `py_binary` that calls `sdk.run`.", mandatory = True),
        "data": attr.label_list(doc = "Files of its own, such as rule packs. It finds them in `probe.data`.", allow_files = True),
        "declared_inputs": attr.string_list(doc = """The files to read, as paths from the described repository's root.
`*` and `**` match dotfiles too, and letter case is ignored. `!PATTERN` takes files away.
`@GROUP` and `@GROUP/PATTERN` select from a group, such as `@home/skills/**`."""),
        "declared_names": attr.string_list(doc = "Patterns of the files whose paths it needs, but not their content."),
        "deps": attr.label_list(doc = "The probes and extractors whose output it reads.", providers = [[ProbeInfo], [ExtractorInfo]]),
        "full_requires": attr.string_list(doc = "More patterns for `requires`, which count in the full profile alone."),
        "parts": attr.string_list(doc = "Streams whose facts, each a string of JSON, go to `raw/STREAM/` without passing through the probe."),
        "profile": attr.string(doc = "The smallest profile that runs it.", default = "fast", values = ["fast", "full"]),
        "requires": attr.string_list(doc = """It is skipped unless one of these patterns matches a file.
By default it is skipped when it has no file, name, stream or probe to read."""),
        "runs_on_names_alone": attr.bool(doc = "False if `declared_names` only helps to read its other inputs.", default = True),
        "skip_reason": attr.string(doc = "What is reported when it is skipped so.", default = "no_inputs", values = ["no_inputs", "not_configured"]),
        "slice": attr.string(doc = "Its key in `repo-context.yaml`. Defaults to its name."),
        "slice_keys": attr.string_list(doc = "For a slice that several probes share, the keys in it that this one owns."),
        "streams": attr.string_list(doc = "Which of its extractors' streams it reads. Defaults to all."),
        "timeout_seconds": attr.int(doc = "Past this the action fails, so that a timeout is never cached.", default = 120),
    },
    provides = [ProbeInfo],
)

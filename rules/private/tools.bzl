"""Chooses the tools of a probe or extractor, from those that the root module offers."""

load(":providers.bzl", "ToolsInfo")

# What `codegenie tools install` can get.
INSTALLABLE = ["ast-grep", "grype", "grype-db", "kingfisher", "ripgrep", "scip-python", "scip-typescript", "semgrep", "syft"]

TOOL_ATTRS = {
    "execution_tags": attr.string_list(doc = "Bazel's execution requirements for its action, such as `no-sandbox` or `requires-network`."),
    "optional_tools": attr.string_list(doc = "Like `tools`, but it runs without them too. They are given in the full profile alone."),
    "tools": attr.string_list(doc = """The programs and databases that it needs, by name. `A|B` means A where there is one, else B.
It then runs in the full profile alone, and is skipped as `tool_missing` if one is missing."""),
    "_tools": attr.label(default = "@codegenie_tools", providers = [ToolsInfo]),
}

def _supplied(name, target):
    info = target[DefaultInfo]
    files = info.files.to_list()
    main = info.files_to_run.executable or (files[0] if len(files) == 1 else None)
    if not main:
        fail("The tool %r must be one executable or one file, but %s has %d files" % (name, target.label, len(files)))
    return struct(input = info.files_to_run if info.files_to_run.executable else main, spec = {"file": main.path})

def _tools_impl(ctx):
    by_name = {key.basename.removesuffix(".key"): struct(input = key, spec = {"key": key.path}) for key in ctx.files.keys}
    for target, name in ctx.attr.supplied.items():
        by_name[name] = _supplied(name, target)
    return [ToolsInfo(by_name = by_name)]

tools = rule(
    implementation = _tools_impl,
    attrs = {
        "keys": attr.label_list(allow_files = True),
        "supplied": attr.label_keyed_string_dict(allow_files = True, cfg = "exec"),
    },
)

def choose_tools(ctx):
    """Looks up the rule's `tools` and `optional_tools`.

    Args:
        ctx: the context of a rule with `TOOL_ATTRS`.

    Returns:
        A struct of `chosen` (name -> tool), `missing` (the entries of `tools` that nothing fills), and `tags`.
    """
    offered = ctx.attr._tools[ToolsInfo].by_name
    chosen, missing = {}, []
    for wanted in ctx.attr.tools + ctx.attr.optional_tools:
        present = [name for name in wanted.split("|") if name in offered]
        if present:
            chosen[present[0]] = offered[present[0]]
        elif wanted in ctx.attr.tools:
            missing.append(wanted)
    return struct(chosen = chosen, missing = missing, tags = ctx.attr.execution_tags)

def missing_message(missing):
    """Says how to get what is missing.

    Args:
        missing: entries of `tools`.

    Returns:
        The message of a skipped probe.
    """
    installable = [[name for name in wanted.split("|") if name in INSTALLABLE][:1] for wanted in missing]
    names = [name for names in installable for name in names]
    steps = ["run `codegenie tools install %s`" % " ".join(names)] if names else []
    steps += ["put %s on PATH" % wanted.replace("|", " or ") for wanted, names in zip(missing, installable) if not names]
    return "It needs %s: %s. A Bazel module also needs `codegenie.installed_tools()` or `codegenie.tool()`." % (
        ", and ".join([wanted.replace("|", " or ") for wanted in missing]),
        ", and ".join(steps),
    )

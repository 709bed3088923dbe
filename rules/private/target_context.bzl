"""The `target_context` and `monorepo_context` rules."""

load(":actions.bzl", "paths", "run_step")
load(":program.bzl", "WORKER_ATTRS", "program_attr")
load(":providers.bzl", "ContextInfo", "GatherInfo")
load(":target_sources.bzl", "TargetSourcesInfo", "label_text", "target_sources")

# Packages share a few actions, since one for each would cost more than it saves.
_GROUPS = 16

_ListedInfo = provider(doc = "What `monorepo-context.yaml` says of a target.", fields = {"entries": "list of File"})

def _step(ctx, step, name, spec, inputs, outputs, mnemonic, message):
    run_step(
        ctx,
        program = ctx.attr._targets,
        spec = dict(spec, step = step),
        spec_path = "%s.steps/%s.spec" % (ctx.label.name, name),
        inputs = inputs,
        outputs = outputs,
        mnemonic = mnemonic,
        message = message,
    )

def _write_contexts(ctx, selection, folders):
    """Returns the files that describe the targets to the listing."""
    gather = ctx.attr.context[GatherInfo]
    steps = ["%s.steps/%d" % (ctx.label.name, index) for index in range(len(folders))]
    shares = [ctx.actions.declare_directory(step + ".share") for step in steps]
    entries = [ctx.actions.declare_file(step + ".entries") for step in steps]
    common = {"all_packages": not selection, "probes": gather.facts_spec["probes"]}
    spec = gather.facts_spec | common | selection | {"outputs": paths(shares)}
    _step(ctx, "filter", "filter", spec, gather.facts, shares, "CodegenieFilter", "Selecting the facts of %{label}")
    for index, (folder, share, listed) in enumerate(zip(folders, shares, entries)):
        spec = gather.aggregate_spec | common | {"entries": listed.path, "folder": folder.path, "share": share.path}
        inputs = gather.aggregate_inputs + [share]
        _step(ctx, "write", str(index), spec, inputs, [folder, listed], "CodegenieAggregate", "Writing the context %{label}")
    return entries

def _target_context_impl(ctx):
    if bool(ctx.attr.target) == bool(ctx.attr.package):
        fail("%s needs either `target` or `package`" % ctx.label)
    selection = {"package": ctx.attr.package}
    if ctx.attr.target:
        found = ctx.attr.target[TargetSourcesInfo]
        selection = {
            "dependencies": dict(found.dependencies.to_list()),
            "folder": ctx.attr.target.label.package or ".",
            "label": label_text(ctx.attr.target.label),
            "sources": sorted(found.paths.to_list()),
        }
    folder = ctx.actions.declare_directory(ctx.label.name)
    entries = _write_contexts(ctx, selection, [folder])
    return [DefaultInfo(files = depset([folder])), ContextInfo(folder = folder), _ListedInfo(entries = entries)]

_SHARED_ATTRS = WORKER_ATTRS | {
    "context": attr.label(
        doc = "The `repo_context` whose facts are shared out. Its probes run once, for all targets.",
        default = "@@//:repo_context",  # buildifier: disable=canonical-repository
        providers = [GatherInfo],
    ),
    "_targets": program_attr(default = "//tools/codegenie/targets"),
}

target_context = rule(
    implementation = _target_context_impl,
    doc = """The context of one deployable: its own files, what it depends on, and the root files that govern it.

```starlark
target_context(name = "pay_context", target = ":pay")
target_context(name = "web_context", package = "apps/web")
```
""",
    attrs = _SHARED_ATTRS | {
        "package": attr.string(doc = "A workspace package, by name or folder. The package graph gives its dependencies."),
        "target": attr.label(doc = "A Bazel target. Its sources are collected across packages; it is not built.", aspects = [target_sources]),
    },
)

def _monorepo_context_impl(ctx):
    if [target for target in ctx.attr.targets if _ListedInfo not in target]:
        fail("The `targets` of %s must be `target_context`s, not a `repo_context`" % ctx.label)
    entries = [file for target in ctx.attr.targets for file in target[_ListedInfo].entries]
    groups, whole = [], []
    if ctx.attr.all_packages:
        groups = [ctx.actions.declare_directory("%s.parts/%d" % (ctx.label.name, index)) for index in range(_GROUPS)]
        entries += _write_contexts(ctx, {}, groups)
        whole = [ctx.attr.context[ContextInfo].folder]
    listing = ctx.actions.declare_directory(ctx.label.name + ".parts/listing")
    spec = {"entries": paths(entries), "folder": listing.path, "history": ctx.file._history.path}
    _step(ctx, "listing", "listing", spec, entries + [ctx.file._history], [listing], "CodegenieJoin", "Listing %{label}")

    parts = groups + [listing]
    contexts = [target[ContextInfo].folder for target in ctx.attr.targets]
    folder = ctx.actions.declare_directory(ctx.label.name)
    spec = {"contexts": paths(contexts), "folder": folder.path, "parts": paths(parts), "whole": whole[0].path if whole else None}
    _step(ctx, "join", "join", spec, parts + contexts + whole, [folder], "CodegenieJoin", "Joining %{label}")

    # `codegenie gather` takes the parts, since the join copies every target again when one changes.
    return [DefaultInfo(files = depset([folder])), OutputGroupInfo(parts = parts)]

monorepo_context = rule(
    implementation = _monorepo_context_impl,
    doc = """Writes `monorepo-context.yaml`, with each target's context under `targets/`.

```starlark
monorepo_context(name = "monorepo_context", targets = ["//pay:pay_context", "//mail:mail_context"])
```
""",
    attrs = _SHARED_ATTRS | {
        "all_packages": attr.bool(doc = "Also make a target of each workspace package."),
        "targets": attr.label_list(doc = "`target_context` targets.", providers = [ContextInfo]),
        "_history": attr.label(default = "@codegenie_sources//:history.json", allow_single_file = True),
    },
)

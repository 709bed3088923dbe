"""The `target_context` and `monorepo_context` rules."""

load(":actions.bzl", "paths", "run_step")
load(":program.bzl", "WORKER_ATTRS", "program_attr")
load(":providers.bzl", "ContextInfo", "GatherInfo")
load(":target_sources.bzl", "TargetSourcesInfo", "label_text", "target_sources")

_BUCKETS = 8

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
    gather = ctx.attr.context[GatherInfo]
    shares = [ctx.actions.declare_file("%s.steps/%d.shares" % (ctx.label.name, index)) for index in range(len(folders))]
    spec = gather.facts_spec | selection | {"outputs": paths(shares)}
    _step(ctx, "filter", "filter", spec, gather.facts, shares, "CodegenieFilter", "Selecting the facts of %{label}")
    for index, folder in enumerate(folders):
        spec = gather.aggregate_spec | {"folder": folder.path, "several": not selection, "shares": shares[index].path}
        inputs = gather.aggregate_inputs + [shares[index]]
        _step(ctx, "write", str(index), spec, inputs, [folder], "CodegenieAggregate", "Writing the context %{label}")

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
    _write_contexts(ctx, selection, [folder])
    return [DefaultInfo(files = depset([folder])), ContextInfo(folder = folder)]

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
    buckets = []
    if ctx.attr.all_packages:
        buckets = [ctx.actions.declare_directory("%s.steps/%d" % (ctx.label.name, index)) for index in range(_BUCKETS)]
        _write_contexts(ctx, {}, buckets)
    contexts = [target[ContextInfo].folder for target in ctx.attr.targets]
    if [target for target in ctx.attr.targets if GatherInfo in target]:
        fail("The `targets` of %s must be `target_context`s, not a `repo_context`" % ctx.label)
    folder = ctx.actions.declare_directory(ctx.label.name)
    spec = {"buckets": paths(buckets), "contexts": paths(contexts), "folder": folder.path, "history": ctx.file._history.path}
    _step(ctx, "join", "join", spec, buckets + contexts + [ctx.file._history], [folder], "CodegenieJoin", "Joining %{label}")
    return [DefaultInfo(files = depset([folder]))]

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

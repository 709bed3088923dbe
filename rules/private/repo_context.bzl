"""The `repo_context` rule."""

load("//probes:defaults.bzl", "DEFAULT_PROBES")
load(":actions.bzl", "paths", "run_step")
load(":indexes.bzl", "INDEX_ATTRS", "plan_indexes")
load(":plan.bzl", "plan_probes")
load(":program.bzl", "WORKER_ATTRS", "program_attr")
load(":providers.bzl", "ContextInfo", "FailedProbesInfo", "GatherInfo", "ProbeInfo", "SourcesInfo")
load(":shard.bzl", "make_shard")
load(":target_graph.bzl", "target_graph", "write_target_graph")

# Attributes that are shorthand for an entry of `extra_inputs`, each with its group.
_GROUP_ATTRS = {"image": "image", "prebuilt_trace": "trace", "sbom": "sbom"}

def _given_shard(group, files):
    entries = []
    for file in files:
        path = file.short_path.split("/", 2)[2] if file.short_path.startswith("../") else file.short_path
        entries.append(struct(path = "@%s/%s" % (group, path), kind = "given", file = file, group = group))
    return make_shard(group, group, entries)

def _given_shards(ctx):
    groups = [(group, target[DefaultInfo].files.to_list()) for target, group in ctx.attr.extra_inputs.items()]
    groups += [(group, getattr(ctx.files, name)) for name, group in _GROUP_ATTRS.items()]
    if ctx.attr.targets:
        groups.append(("bazel_aspect", [write_target_graph(ctx, ctx.attr.targets)]))
    if ctx.attr.trace:
        request = ctx.actions.declare_file(ctx.label.name + ".trace_request")
        ctx.actions.write(request, "")
        groups.append(("trace_request", [request]))
    return [_given_shard(group, files) for group, files in groups if files]

def _repo_context_impl(ctx):
    shards = ctx.attr._sources[SourcesInfo].shards
    prebuilt = plan_indexes(ctx, shards)
    plan = plan_probes(
        ctx,
        probes = [probe[ProbeInfo] for probe in ctx.attr.probes + ctx.attr.extra_probes],
        shards = shards + prebuilt.shards + _given_shards(ctx),
        profile = ctx.attr.profile,
        failed = ctx.attr._failed_probes[FailedProbesInfo].reasons,
    )
    name_files = [shard.names for shard in shards if not shard.group]
    gather = GatherInfo(
        facts = plan.outputs + plan.digests + name_files,
        facts_spec = {"digests": paths(plan.digests), "name_files": paths(name_files), "probes": plan.probes},
        aggregate_inputs = prebuilt.outputs + [ctx.file._history],
        aggregate_spec = {"history": ctx.file._history.path, "prebuilt": prebuilt.spec, "profile": ctx.attr.profile},
    )
    folder = ctx.actions.declare_directory(ctx.label.name)
    run_step(
        ctx,
        program = ctx.attr._aggregate,
        spec = gather.facts_spec | gather.aggregate_spec | {"folder": folder.path},
        spec_path = ctx.label.name + ".spec",
        inputs = gather.facts + gather.aggregate_inputs,
        outputs = [folder],
        mnemonic = "CodegenieAggregate",
        message = "Writing the context %{label}",
    )
    return [
        DefaultInfo(files = depset([folder])),
        OutputGroupInfo(probes = plan.outputs + plan.digests + prebuilt.outputs),
        ContextInfo(folder = folder),
        gather,
    ]

_repo_context = rule(
    implementation = _repo_context_impl,
    doc = """Gathers the context of the whole repository into the folder `bazel-bin/PACKAGE/NAME`.

```starlark
repo_context(name = "repo_context")
```
""",
    attrs = INDEX_ATTRS | WORKER_ATTRS | {
        "extra_inputs": attr.label_keyed_string_dict(
            doc = "Files from Bazel targets, each with the group that it joins, such as `{\"@acme_policy//:files\": \"policy\"}`.",
            allow_files = True,
        ),
        "extra_probes": attr.label_list(doc = "Your own probes, to run beside `probes`.", providers = [ProbeInfo]),
        "image": attr.label(doc = "The container image, as an OCI layout or archive such as rules_oci makes.", allow_files = True),
        "prebuilt_trace": attr.label(doc = "A runtime trace that was made elsewhere.", allow_files = True),
        "sbom": attr.label(doc = "An SBOM that was made elsewhere, in syft's JSON.", allow_files = True),
        "targets": attr.label_list(doc = "Targets whose true graph an aspect supplies. They are analysed, and not built. With tests among them, set `testonly = True`.", aspects = [target_graph]),
        "trace": attr.bool(doc = "Run `image` under strace, in the `full` profile."),
        "probes": attr.label_list(doc = "The probes to run. Defaults to all built-in ones.", default = DEFAULT_PROBES, providers = [ProbeInfo]),
        "profile": attr.string(doc = "`fast` needs nothing but Python. `full` adds the probes that run other programs.", default = "fast", values = ["fast", "full"]),
        "_aggregate": program_attr(default = "//tools/codegenie/aggregate"),
        "_failed_probes": attr.label(default = "//rules:failed_probes"),
        "_history": attr.label(default = "@codegenie_sources//:history.json", allow_single_file = True),
        "_sources": attr.label(default = "@codegenie_sources", providers = [SourcesInfo]),
    },
)

def repo_context(name, visibility = ["//:__subpackages__"], **attrs):
    """The rule above, visible by default to the `target_context`s of every package.

    Args:
        name: The target's name.
        visibility: Who may depend on it.
        **attrs: The rule's attributes.
    """
    _repo_context(name = name, visibility = visibility, **attrs)

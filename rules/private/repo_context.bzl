"""The `repo_context` rule."""

load("//probes:defaults.bzl", "DEFAULT_PROBES")
load(":actions.bzl", "paths", "run_step")
load(":indexes.bzl", "INDEX_ATTRS", "plan_indexes")
load(":plan.bzl", "plan_probes")
load(":providers.bzl", "ContextInfo", "FailedProbesInfo", "GatherInfo", "ProbeInfo", "SourcesInfo")
load(":shard.bzl", "make_shard")

def _given_shards(extra_inputs):
    shards = []
    for target, group in extra_inputs.items():
        entries = []
        for file in target[DefaultInfo].files.to_list():
            path = file.short_path.split("/", 2)[2] if file.short_path.startswith("../") else file.short_path
            entries.append(struct(path = "@%s/%s" % (group, path), kind = "given", file = file, group = group))
        shards.append(make_shard(group, group, entries))
    return shards

def _repo_context_impl(ctx):
    shards = ctx.attr._sources[SourcesInfo].shards
    prebuilt = plan_indexes(ctx, shards)
    plan = plan_probes(
        ctx,
        probes = [probe[ProbeInfo] for probe in ctx.attr.probes + ctx.attr.extra_probes],
        shards = shards + prebuilt.shards + _given_shards(ctx.attr.extra_inputs | ({ctx.attr.image: "image"} if ctx.attr.image else {})),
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
        binary = ctx.attr._aggregate[DefaultInfo].files_to_run,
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
    attrs = INDEX_ATTRS | {
        "extra_inputs": attr.label_keyed_string_dict(
            doc = "Files from Bazel targets, each with the group that it joins, such as `{\"@acme_policy//:files\": \"policy\"}`.",
            allow_files = True,
        ),
        "extra_probes": attr.label_list(doc = "Your own probes, to run beside `probes`.", providers = [ProbeInfo]),
        "image": attr.label(doc = "The container image, as an OCI layout or archive such as rules_oci makes.", allow_files = True),
        "probes": attr.label_list(doc = "The probes to run. Defaults to all built-in ones.", default = DEFAULT_PROBES, providers = [ProbeInfo]),
        "profile": attr.string(doc = "`fast` needs nothing but Python. `full` adds the probes that run other programs.", default = "fast", values = ["fast", "full"]),
        "_aggregate": attr.label(default = "//tools/codegenie/aggregate", executable = True, cfg = "exec"),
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

"""Indexes that were built elsewhere: the attributes that give them, and the actions that tell if they are stale."""

load(":actions.bzl", "describe_entries", "entry_files", "paths", "run_step")
load(":program.bzl", "program_attr")
load(":shard.bzl", "make_shard")

_KINDS = ["bazel", "sarif", "scip"]

INDEX_ATTRS = {
    "consumer_indexes": attr.label_keyed_string_dict(
        doc = "Other repositories' SCIP indexes, each with its repository's name, such as `{\"@web//:index.scip\": \"acme/web\"}`.",
        allow_files = True,
    ),
    "index_commits": attr.string_dict(
        doc = "`KIND@COMMIT` for indexes that a group holds already, by their paths, such as `{\"@scip/index.scip\": \"scip@9c1e5b7\"}`.",
    ),
    "indexes": attr.label_keyed_string_dict(
        doc = "Indexes that were built elsewhere, each with `KIND@COMMIT`, such as `{\":index.scip\": \"scip@9c1e5b7\"}`. The kind is `scip`, `sarif` or `bazel`.",
        allow_files = True,
    ),
    "_blob_ids": program_attr(default = "//probes/facts/blob_ids"),
}

def _declared(ctx, path, value):
    kind, _, commit = value.partition("@")
    if kind not in _KINDS or len(commit) < 7 or commit.lower().strip("0123456789abcdef"):
        fail("%s: the index %s needs KIND@COMMIT, with the kind scip, sarif or bazel and at least 7 hex digits, but has %r" % (ctx.label, path, value))
    return {"commit": commit, "kind": kind, "path": path}

def _given(group, path, file):
    return struct(path = "@%s/%s" % (group, path), kind = "given", file = file, group = group)

def _hash_shard(ctx, shard):
    entries = [entry for _, entry in shard.rows]
    prefix = "%s.blob_ids/%s." % (ctx.label.name, shard.id)
    output, digests = ctx.actions.declare_file(prefix + "json"), ctx.actions.declare_file(prefix + "digests")
    run_step(
        ctx,
        program = ctx.attr._blob_ids,
        spec = {
            "digests": digests.path,
            "files": describe_entries(entries),
            "name": "blob_ids",
            "outputs": {"blob_ids": output.path},
            "shared": [],
            "timeout_seconds": 120,
        },
        spec_path = prefix + "spec",
        inputs = entry_files(entries),
        outputs = [output, digests],
        mnemonic = "CodegenieHash",
        message = "Hashing %d files for index health" % len(entries),
    )
    return output

def plan_indexes(ctx, shards):
    """Reads `INDEX_ATTRS`. If there is a prebuilt index, hashes the files, since an edit does not rerun the listing.

    Args:
        ctx: the context rule's `ctx`.
        shards: the listed files, as a list of `ShardInfo`.

    Returns:
        A struct of `shards` (more inputs for probes), and of the `spec` and `outputs` for the aggregate.
    """
    declared = [_declared(ctx, path, value) for path, value in ctx.attr.index_commits.items()]
    given = []
    for target, value in ctx.attr.indexes.items():
        for file in target[DefaultInfo].files.to_list():
            given.append(_given(value.partition("@")[0], file.short_path.removeprefix("../"), file))
            declared.append(_declared(ctx, given[-1].path, value))
    for target, repository in ctx.attr.consumer_indexes.items():
        given += [_given("consumers", repository + "/" + file.basename, file) for file in target[DefaultInfo].files.to_list()]

    has_index = declared or [shard for shard in shards if shard.group in _KINDS]
    outputs = [_hash_shard(ctx, shard) for shard in shards if has_index and not shard.group]
    return struct(
        shards = [make_shard(entry.group, entry.group, [entry]) for entry in given],
        spec = {"blob_ids": paths(outputs), "indexes": declared} if has_index else None,
        outputs = outputs,
    )

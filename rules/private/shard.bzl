"""The rules that generated repositories use to hand their files to probes."""

load(":patterns.bzl", "index_entries")
load(":providers.bzl", "ShardInfo", "SourcesInfo")

_STALE = """%s has become a folder or a broken link since the files were listed.
hint: list them again with `bazel fetch --force --repo=@codegenie_sources`"""

def make_shard(id, group, entries, names = None):
    """Returns the `ShardInfo` of entries, which are structs of `path`, `kind`, `file` and `group`."""
    return ShardInfo(id = id, group = group, names = names, **index_entries(entries))

def _shard_impl(ctx):
    files = {file.basename: file for file in ctx.files.srcs}
    entries = []
    for path, kind, staged in json.decode(ctx.attr.entries):
        if staged and staged not in files:
            fail(_STALE % repr(path))
        entries.append(struct(path = path, kind = kind, file = files.get(staged), group = ctx.attr.group))
    return [make_shard(ctx.attr.id, ctx.attr.group, entries, ctx.file.names)]

shard = rule(
    implementation = _shard_impl,
    attrs = {
        "entries": attr.string(doc = "JSON: a list of path, kind and name among `srcs`."),
        "group": attr.string(),
        "id": attr.string(),
        "names": attr.label(allow_single_file = True),
        "srcs": attr.label_list(allow_files = True),
    },
)

def _sources_impl(ctx):
    return [SourcesInfo(shards = [shard[ShardInfo] for shard in ctx.attr.shards])]

sources = rule(implementation = _sources_impl, attrs = {"shards": attr.label_list(providers = [ShardInfo])})

"""Makes one repository for each shard of the listing, so that a new file fetches one shard again."""

_SHARD_BUILD = """load({rules}, "shard")

shard(
    name = "shard",
    srcs = glob(["f/*"], allow_empty = True),
    entries = {entries},
    group = {group},
    id = {id},
    names = "names.json",
    visibility = ["//visibility:public"],
)
"""

_HUB_BUILD = """load({rules}, "sources")

sources(name = "sources", shards = {shards}, visibility = ["//visibility:public"])
"""

_RULES = repr(str(Label(":shard.bzl")))

def _shard_repo_impl(rctx):
    entries = json.decode(rctx.attr.entries)
    for path, _, staged, target in entries:
        if staged:
            # A digest for a name, since a path may be no valid label, or may be `BUILD`.
            rctx.symlink(target or rctx.attr.root + "/" + path, "f/" + staged)
    rctx.file("names.json", json.encode([path for path, _, staged, _ in entries if staged]), executable = False)
    rctx.file("BUILD.bazel", _SHARD_BUILD.format(
        rules = _RULES,
        entries = repr(json.encode([entry[:3] for entry in entries])),
        group = repr(rctx.attr.group),
        id = repr(rctx.attr.id),
    ))

_shard_repo = repository_rule(
    implementation = _shard_repo_impl,
    attrs = {name: attr.string() for name in ["entries", "group", "id", "root"]},
)

def _hub_repo_impl(rctx):
    shards = ["@s%s//:shard" % id for id in rctx.attr.ids]
    rctx.file("BUILD.bazel", _HUB_BUILD.format(rules = _RULES, shards = repr(shards)))

_hub_repo = repository_rule(implementation = _hub_repo_impl, attrs = {"ids": attr.string_list()})

def _shards_impl(mctx):
    listing = json.decode(mctx.read(Label("@codegenie_sources//:listing.json")))
    for shard in listing["shards"]:
        _shard_repo(name = "s" + shard["id"], root = listing["root"], **shard)
    _hub_repo(name = "codegenie_shards", ids = [shard["id"] for shard in listing["shards"]])
    return mctx.extension_metadata(reproducible = True)

shards = module_extension(implementation = _shards_impl)

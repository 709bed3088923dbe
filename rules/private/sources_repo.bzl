"""The repository `@codegenie_sources`: the listing of the files, and what git knows."""

load(":listing_wheels.bzl", "HOST_PYTHON")

_BUILD = """exports_files(["history.json", "listing.json"])

alias(name = "codegenie_sources", actual = %r, visibility = ["//visibility:public"])
"""

def _list_files(rctx):
    ruleset = rctx.path(Label("//:MODULE.bazel")).dirname
    code = ruleset.get_child("tools", "codegenie", "sources")
    for file in code.readdir():
        if file.basename.endswith(".py"):
            rctx.watch(file)
    wheels = Label("@codegenie_listing_wheels//:BUILD.bazel")
    rctx.watch(wheels)
    import_paths = [ruleset.get_child("tools"), ruleset.get_child("schemas"), rctx.path(wheels).dirname.get_child("site")]
    rctx.report_progress("Listing the files")
    done = rctx.execute(
        [rctx.path(HOST_PYTHON).realpath, "-sSPB", "-m", "codegenie.sources", rctx.workspace_root, json.encode(rctx.attr.folders)],
        environment = {"PYTHONPATH": ":".join([str(path) for path in import_paths]), "PYTHONUTF8": "1"},
    )
    if done.return_code:
        fail("\n" + done.stderr)

    # Never watch_tree: that would list again after every edit.
    watched = json.decode(done.stdout)
    for folder in watched["folders"]:
        rctx.path(folder).readdir(watch = "yes")
    for file in watched["files"]:
        rctx.watch(file)

def _sources_repo_impl(rctx):
    if rctx.attr.listing:
        rctx.symlink(rctx.path(rctx.attr.listing).realpath, "listing.json")
        rctx.symlink(rctx.path(rctx.attr.history).realpath, "history.json")
    else:
        _list_files(rctx)
    rctx.file("BUILD.bazel", _BUILD % str(Label("@codegenie_shards//:sources")))

sources_repo = repository_rule(
    implementation = _sources_repo_impl,
    attrs = {"folders": attr.string_dict(), "history": attr.label(), "listing": attr.label()},
    # Bazel's record of a watched folder holds names alone. A local repository is fetched again
    # without a look at that record, so a file that becomes a folder or a link is seen too.
    local = True,
)

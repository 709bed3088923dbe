"""The repository `@codegenie_tools`: the programs and databases that probes may ask for."""

load(":listing_wheels.bzl", "HOST_PYTHON")

_BUILD = """load({rules}, "tools")

tools(name = "codegenie_tools", keys = {keys}, supplied = {supplied}, visibility = ["//visibility:public"])
"""

def _find_tools(rctx):
    ruleset = rctx.path(Label("//:MODULE.bazel")).dirname
    environment = {name: rctx.getenv(name, "") for name in ["CODEGENIE_CACHE", "CODEGENIE_TOOLS", "PATH", "XDG_CACHE_HOME"]}
    done = rctx.execute(
        [rctx.path(HOST_PYTHON).realpath, "-sSPB", "-m", "codegenie.toolbox"],
        environment = environment | {"PYTHONPATH": "%s/tools:%s/schemas" % (ruleset, ruleset)},
    )
    if done.return_code:
        fail("The installed tools could not be listed:\n" + done.stderr)
    found = json.decode(done.stdout)

    # `codegenie tools install` rewrites the stamp.
    rctx.watch(found["stamp"])
    for tool in found["tools"].values():
        if not rctx.path(tool["location"]).is_dir:
            rctx.watch(tool["location"])
    return found["tools"]

def _tools_repo_impl(rctx):
    given = rctx.getenv("CODEGENIE_FOUND_TOOLS")
    found = json.decode(given) if given else _find_tools(rctx) if rctx.attr.installed else {}
    for name, tool in found.items():
        # Only the key is an action's input. The action follows it here to learn where the tool is,
        # so no path of this machine is in the action's own key.
        rctx.file(name + ".key", json.encode({"digest": tool["digest"], "version": tool["version"]}), executable = False)
        rctx.file(name + ".json", json.encode(tool), executable = False)
    rctx.file("BUILD.bazel", _BUILD.format(
        rules = repr(str(Label(":tools.bzl"))),
        keys = repr([name + ".key" for name in found]),
        supplied = repr(rctx.attr.supplied),
    ))

tools_repo = repository_rule(
    implementation = _tools_repo_impl,
    attrs = {"installed": attr.bool(), "supplied": attr.string_dict()},
    configure = True,
    local = True,
)

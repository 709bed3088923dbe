"""The `pip` extension: installs hash-locked wheels with the host's pip, which knows the user's index."""

def _hub_impl(rctx):
    rctx.watch(rctx.attr.requirements)
    script = Label("//python/private:install_wheels.py")
    rctx.watch(script)
    rctx.report_progress("Installing wheels")

    # Not watched: every Python with the same key unpacks the same wheels, wherever it is installed.
    python = rctx.read(Label("@python_3_11_host//:pip_python.txt"), watch = "no")
    done = rctx.execute([python, "-I", script, rctx.attr.requirements], timeout = 1800)
    if done.return_code:
        fail(done.stderr)
    rctx.file("BUILD.bazel")

    # Lets Bazel share one installation between output bases.
    return rctx.repo_metadata(reproducible = True) if hasattr(rctx, "repo_metadata") else None

_hub = repository_rule(
    implementation = _hub_impl,
    attrs = {
        "python_key": attr.string(doc = "Makes a new Python version install its own wheels."),
        "requirements": attr.label(),
    },
)

def _pip_impl(mctx):
    python_key = mctx.read(Label("@python_3_11_host//:python.key"))
    hubs = {tag.hub_name: tag.requirements_lock for module in mctx.modules for tag in module.tags.parse}
    for name, requirements in hubs.items():
        _hub(name = name, python_key = python_key, requirements = requirements)
    return mctx.extension_metadata(reproducible = True)

pip = module_extension(
    implementation = _pip_impl,
    tag_classes = {
        "parse": tag_class(attrs = {
            "download_only": attr.bool(doc = "Ignored: only wheels are ever used."),
            "hub_name": attr.string(mandatory = True),
            "python_version": attr.string(),
            "requirements_lock": attr.label(mandatory = True),
        }),
    },
)

"""Installs the wheels that the listing imports. It runs before any action, so a pip hub cannot serve it."""

HOST_PYTHON = Label("@python_3_11_host//:python")

def _listing_wheels_impl(rctx):
    lock = Label("//tools/locks:listing.txt")
    rctx.watch(lock)
    rctx.watch(HOST_PYTHON)
    rctx.report_progress("Installing wheels")
    options = ["--quiet", "--require-hashes", "--no-deps", "--only-binary=:all:", "--target=site"]
    done = rctx.execute([rctx.path(HOST_PYTHON).realpath, "-I", "-m", "pip", "install", "-r", lock] + options, timeout = 1800)
    if done.return_code:
        fail("pip could not install the wheels in %s:\n%s" % (lock, done.stderr))
    rctx.file("BUILD.bazel")

    # Lets Bazel share one installation between output bases.
    return rctx.repo_metadata(reproducible = True) if hasattr(rctx, "repo_metadata") else None

listing_wheels = repository_rule(implementation = _listing_wheels_impl)

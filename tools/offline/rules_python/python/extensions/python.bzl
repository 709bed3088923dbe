"""The `python` extension: finds the host's Python, where rules_python would download one."""

_DESCRIBE = """
import platform, sys, os
assert sys.version_info >= (3, 11)
print(sys.implementation.cache_tag, sys.platform, platform.machine())
print(os.path.realpath(sys.executable))
print(sys.executable)
"""

def _host_python_impl(rctx):
    chosen = rctx.getenv("CODEGENIE_PYTHON")
    for name in [chosen] if chosen else ["python3.11", "python3", "python3.12", "python3.13", "python3.14"]:
        found = rctx.execute([name, "-I", "-c", _DESCRIBE])
        if found.return_code == 0:
            tag, interpreter, as_called = found.stdout.splitlines()
            rctx.symlink(interpreter, "python")
            rctx.file("python.key", tag + "\n")

            # pip may be installed in a virtual environment alone, which only this path reaches.
            rctx.file("pip_python.txt", as_called)
            rctx.file("settings.bzl", "REMOTE_EXECUTION = %r\n" % bool(rctx.getenv("CODEGENIE_REMOTE_EXECUTION")))
            rctx.file("BUILD.bazel", 'exports_files(["python", "python.key"])\n')
            return
    fail("Python 3.11 or newer was not found.\nhint: put it on PATH, or pass --repo_env=CODEGENIE_PYTHON=/path/to/python3")

_host_python = repository_rule(implementation = _host_python_impl, configure = True, local = True)

def _python_impl(mctx):
    _host_python(name = "python_3_11_host")
    return mctx.extension_metadata(reproducible = True)

_VERSION = tag_class(attrs = {"is_default": attr.bool(), "python_version": attr.string()})

python = module_extension(implementation = _python_impl, tag_classes = {"defaults": _VERSION, "toolchain": _VERSION})

"""Python targets with the settings that every action of a gather needs."""

load("@rules_python//python:py_binary.bzl", "py_binary")
load("@rules_python//python:py_library.bzl", "py_library")
load("//probes:languages.bzl", "GRAMMAR_WHEELS")
load(":compiled_zip.bzl", "compiled_zip")

PYTHON_VERSION = "3.11"

SCRIPT_BOOTSTRAP = {str(Label("@rules_python//python/config_settings:bootstrap_impl")): "script"}
_PRECOMPILE = {str(Label("@rules_python//python/config_settings:precompile")): "force_enabled"}

# rules_python takes an action for each file of a wheel. This one has over 500, and is seldom imported.
_TOO_LARGE_TO_COMPILE = "networkx"

# What //tools/codegenie/worker has. It runs each built-in program that needs no more.
WORKER_LIBRARIES = ["//tools/codegenie/" + name for name in ["aggregate:library", "delivery", "ecosystems", "indexes", "languages", "syntax", "targets:library"]]
WORKER_WHEELS = GRAMMAR_WHEELS + ["asn1crypto", "google_re2", "markdown_it_py", "node_semver", "packaging", "pathspec", "tree_sitter_bash", "tree_sitter_hcl", "zstandard"]
WORKER_TAG = "codegenie-worker"

def _fits_worker(deps, wheels):
    is_built_in = native.repo_name() == Label(":python.bzl").repo_name
    return is_built_in and not [needed for needed in deps + wheels if needed not in WORKER_LIBRARIES + WORKER_WHEELS]

def _wheel_labels(wheels):
    return [Label("@rules_codegenie_pip//" + wheel) for wheel in wheels]

def probe_binary(name, srcs, main = "main.py", deps = [], wheels = [], **kwargs):
    """A `py_binary` with the SDK, on the Python version that the wheels are locked for, and quick to start.

    ```starlark
    probe_binary(name = "tool_versions_bin", srcs = ["main.py"])
    ```

    Args:
        name: The target's name.
        srcs: Its Python files.
        main: The one that is run.
        deps: Libraries beside the SDK, which brings pydantic, PyYAML and blake3.
        wheels: Names of further wheels in `tools/locks/actions.in`, with `_` for `-`.
        **kwargs: Passed to `py_binary`.
    """
    py_binary(
        name = name,
        srcs = srcs,
        main = main,
        deps = deps + [Label("//tools/codegenie/sdk")] + _wheel_labels(wheels),
        python_version = PYTHON_VERSION,
        legacy_create_init = 0,
        tags = kwargs.pop("tags", []) + ([WORKER_TAG] if _fits_worker(deps, wheels) and "data" not in kwargs else []),
        # Together these halve the time that a small action takes under rules_python.
        config_settings = SCRIPT_BOOTSTRAP | ({} if _TOO_LARGE_TO_COMPILE in wheels else _PRECOMPILE),
        **kwargs
    )

def shared_library(name, srcs, depth, data = [], deps = [], wheels = [], **kwargs):
    """A `py_library` that is one zip with its bytecode, since many actions import it.

    Args:
        name: The target's name.
        srcs: Its Python files.
        depth: How many of the package's last folders are part of its modules' names.
        data: Files that it reads with `pkgutil.get_data`.
        deps: Other libraries.
        wheels: As for `probe_binary`.
        **kwargs: Passed to `py_library`.
    """
    archive = name + ".zip"
    compiled_zip(name = name + "_zip", srcs = srcs + data, out = archive, depth = depth)
    py_library(name = name, data = [archive], imports = [archive], deps = deps + _wheel_labels(wheels), **kwargs)

def layer(name, deps):
    """A package of `codegenie` that probes build on.

    A module there imports its own wheels, and the probe that uses the module names them. So no action stages a wheel
    that it does not need.

    Args:
        name: The package's name.
        deps: The layers that it may import.
    """
    shared_library(
        name = name,
        srcs = native.glob(["**/*.py"]),
        data = native.glob(["**/*.scm"], allow_empty = True),
        depth = 2,
        visibility = [
            "//probes:__subpackages__",
            "//tools/codegenie:__subpackages__",
        ],
        deps = deps,
    )

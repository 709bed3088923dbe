"""`py_library`, `py_binary` and `py_test` on the host's Python."""

load("@python_3_11_host//:settings.bzl", "REMOTE_EXECUTION")

_ImportsInfo = provider(
    doc = "Where a library's modules are found.",
    fields = {
        "keys": "depset of the files that stand for wheels",
        "paths": "depset of folders and zips for `sys.path`, from the runfiles root",
    },
)

def _runfiles_path(ctx, file):
    path = file.short_path
    return path[len("../"):] if path.startswith("../") else ctx.workspace_name + "/" + path

def _import_roots(ctx):
    repository = ctx.label.repo_name or ctx.workspace_name
    roots = []
    for relative in ctx.attr.imports:
        parts = [repository]
        for part in (ctx.label.package + "/" + relative).split("/"):
            if part == "..":
                parts.pop()
            elif part not in ("", "."):
                parts.append(part)
        roots.append("/".join(parts))
    return roots + [repository]

def _collect(ctx, files, paths, keys = []):
    deps = [dep[_ImportsInfo] for dep in ctx.attr.deps]
    info = _ImportsInfo(
        keys = depset(keys, transitive = [dep.keys for dep in deps]),
        paths = depset(paths, transitive = [dep.paths for dep in deps], order = "preorder"),
    )
    others = [target[DefaultInfo].default_runfiles for target in ctx.attr.deps + ctx.attr.data]
    return info, ctx.runfiles(files + keys).merge_all(others)

def _py_library_impl(ctx):
    info, runfiles = _collect(ctx, ctx.files.srcs + ctx.files.data, _import_roots(ctx))
    return [info, DefaultInfo(files = depset(ctx.files.srcs), runfiles = runfiles)]

def _wheel_impl(ctx):
    info, runfiles = _collect(ctx, [ctx.file.site] if REMOTE_EXECUTION else [], [], [ctx.file.key])
    return [info, DefaultInfo(runfiles = runfiles)]

def _py_executable_impl(ctx):
    main = ctx.file.main
    if not main:
        named = [source for source in ctx.files.srcs if source.basename == ctx.label.name + ".py"]
        if not named:
            fail("%s needs `main`, as no source is named %s.py" % (ctx.label, ctx.label.name))
        main = named[0]
    info, runfiles = _collect(ctx, ctx.files.srcs + ctx.files.data + [main, ctx.file._python], _import_roots(ctx))
    launcher = ctx.actions.declare_file(ctx.label.name)
    keys = [ctx.file._python] + info.keys.to_list()
    ctx.actions.expand_template(
        template = ctx.file._launcher,
        output = launcher,
        is_executable = True,
        substitutions = {
            "%import_paths%": ":".join(["$runfiles/" + path for path in info.paths.to_list()]),
            "%keys%": " ".join(['"$runfiles/%s"' % _runfiles_path(ctx, key) for key in keys]),
            "%main%": _runfiles_path(ctx, main),
        },
    )
    return [info, DefaultInfo(executable = launcher, runfiles = runfiles)]

_DEPENDENCY_ATTRS = {
    "data": attr.label_list(allow_files = True),
    "deps": attr.label_list(providers = [_ImportsInfo]),
}

_SOURCE_ATTRS = _DEPENDENCY_ATTRS | {
    "imports": attr.string_list(),
    "srcs": attr.label_list(allow_files = [".py"]),
    "_python": attr.label(default = "@python_3_11_host//:python.key", allow_single_file = True),
}

_EXECUTABLE_ATTRS = _SOURCE_ATTRS | {
    "config_settings": attr.string_dict(doc = "Ignored."),
    "legacy_create_init": attr.int(doc = "Ignored: no `__init__.py` is ever made."),
    "main": attr.label(allow_single_file = [".py"]),
    "python_version": attr.string(doc = "Ignored: the host's Python is the only one."),
    "_launcher": attr.label(default = ":launcher.sh.tpl", allow_single_file = True),
}

py_library = rule(implementation = _py_library_impl, attrs = _SOURCE_ATTRS)

py_binary = rule(implementation = _py_executable_impl, attrs = _EXECUTABLE_ATTRS, executable = True)

py_test = rule(implementation = _py_executable_impl, attrs = _EXECUTABLE_ATTRS, test = True)

wheel = rule(
    implementation = _wheel_impl,
    attrs = _DEPENDENCY_ATTRS | {
        "key": attr.label(allow_single_file = True),
        "site": attr.label(doc = "The unpacked wheel, which only a remote executor needs as an input.", allow_single_file = True),
    },
)

"""Bazel's modules and targets, as far as MODULE.bazel and BUILD files give them literally."""

import ast
from collections.abc import Iterator

from codegenie import sdk
from codegenie.ecosystems.builds.pins import Pins
from codegenie.ecosystems.builds.tree import Tree, relative
from codegenie.syntax import python_literals
from codegenie.syntax.python_literals import Literals, callee, keywords
from codegenie_schemas.slices.build_system import BazelDependency, BazelModule, BazelTarget, Project

_SOURCES = ("src", "srcs", "hdrs")
_DEPENDENCIES = ("deps", "runtime_deps", "implementation_deps", "exports", "embed", "actual", "data")


def _calls(file: sdk.SourceFile) -> tuple[list[ast.Call], Literals]:
    module = file.parse(lambda text: python_literals.parse(text, "Starlark"))
    values = [statement.value for statement in module.body if isinstance(statement, ast.Expr)]
    calls = [value.elt if isinstance(value, ast.ListComp) else value for value in values]
    return [call for call in calls if isinstance(call, ast.Call)], Literals(module)


def _module(file: sdk.SourceFile) -> BazelModule:
    calls, literals = _calls(file)
    own = next((keywords(call) for call in calls if callee(call) == "module"), {})
    dependencies = [
        BazelDependency(
            name=name,
            version=literals.text(given.get("version")),
            dev=getattr(given.get("dev_dependency"), "value", None) is True,
            line=call.lineno,
        )
        for call, given in ((call, keywords(call)) for call in calls if callee(call) == "bazel_dep")
        if (name := literals.text(given.get("name")))
    ]
    name, version = literals.text(own.get("name")), literals.text(own.get("version"))
    return BazelModule(path=file.path, name=name, version=version, dependencies=dependencies)


def _strings(literals: Literals, given: dict[str, ast.expr], attributes: tuple[str, ...]) -> list[str]:
    """With a glob's patterns, and every branch of a select."""
    found = []
    for node in (given[attribute] for attribute in attributes if attribute in given):
        strings, computed = literals.items(node)
        for call in (part for part in computed if isinstance(part, ast.Call) and callee(part) in ("glob", "select")):
            for argument in call.args[:1] or [each.value for each in call.keywords if each.arg == "include"]:
                for branch in argument.values if isinstance(argument, ast.Dict) else [argument]:
                    strings += literals.items(branch)[0]
        found += [text for text, _ in strings]
    return list(dict.fromkeys(found))


def _absolute(label: str, package: str) -> str:
    if "//" in label:
        return label if ":" in label else f"{label}:{sdk.name_of(label)}"
    return label if label.startswith("@") else f"//{package}:{label.removeprefix(':')}"


def _targets(probe: sdk.Probe, file: sdk.SourceFile, root: str) -> Iterator[BazelTarget]:
    calls, literals = _calls(file)
    package = "" if file.folder == root else relative(file.folder, root)
    for call, given in ((call, keywords(call)) for call in calls):
        if name := literals.text(given.get("name")):
            yield BazelTarget(
                label=f"//{package}:{name}",
                kind=callee(call),
                path=file.path,
                line=call.lineno,
                module=root,
                srcs=_strings(literals, given, _SOURCES),
                deps=sorted({_absolute(label, package) for label in _strings(literals, given, _DEPENDENCIES)}),
            )
        elif "name" in given:
            probe.warn("not_static", "A target's name cannot be known without running Bazel", file.path, call.lineno)


def read(tree: Tree, pins: Pins) -> tuple[list[Project], list[BazelModule], list[BazelTarget]]:
    probe, modules = tree.probe, []
    targets: list[BazelTarget] = []
    roots = {sdk.folder_of(path): path for path in tree.named("WORKSPACE", "WORKSPACE.bazel", "MODULE.bazel")}
    for file in map(probe.by_path.__getitem__, tree.named("MODULE.bazel")):
        with probe.reading(file):
            modules.append(_module(file))
    # Where a folder has both, Bazel reads BUILD.bazel. Outside a Bazel root, BUILD is another tool's.
    for path in sorted({sdk.folder_of(path): path for path in tree.named("BUILD", "BUILD.bazel")}.values()):
        if root := sdk.nearest(path, roots):
            with probe.reading(probe.by_path[path]):
                targets.extend(_targets(probe, probe.by_path[path], root))
    projects = [
        Project(
            path=root,
            tool="bazel",
            file=path,
            pin=pins.nearest(root, "bazel"),
            commands={"build": "bazel build //...", "test": "bazel test //..."},
            artifacts=[
                "bazel-bin/" + target.label.removeprefix("//").replace(":", "/").removeprefix("/")
                for target in targets
                if target.module == root
                and target.kind in ("cc_binary", "java_binary", "py_binary", "rust_binary", "sh_binary")
            ],
        )
        for root, path in roots.items()
    ]
    return projects, modules, targets

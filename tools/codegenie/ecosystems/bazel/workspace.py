"""What the build system's facts say of Bazel: its modules, its commands, and its targets in brief."""

import ast

from codegenie import sdk
from codegenie.ecosystems.bazel.modules import ROOT_FILES, syntax_of
from codegenie.ecosystems.builds.pins import Pins
from codegenie.ecosystems.builds.tree import Tree, relative
from codegenie.sdk.paths import folder_of
from codegenie.syntax.python_literals import Literals, callee, keywords
from codegenie_schemas.slices.bazel_graph import BazelGraph, GraphTarget
from codegenie_schemas.slices.build_system import BazelDependency, BazelModule, BazelTarget, Project


def _module(file: sdk.SourceFile) -> BazelModule:
    tree = syntax_of(file)
    calls, literals = [node for node in ast.walk(tree) if isinstance(node, ast.Call)], Literals(tree)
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


def _brief(target: GraphTarget) -> BazelTarget:
    folder = folder_of(target.path)
    return BazelTarget(
        label=target.label,
        kind=target.rule,
        path=target.path,
        line=target.line or 1,
        module=target.module,
        srcs=[relative(path, folder) for path in target.sources],
        deps=sorted({*(needed.removeprefix(target.module) for needed in target.needs), *target.external}),
    )


def read(tree: Tree, pins: Pins) -> tuple[list[Project], list[BazelModule], list[BazelTarget]]:
    probe, modules = tree.probe, []
    graph = probe.facts_of("bazel_graph", BazelGraph)
    targets = [_brief(target) for target in graph.targets if target.rule != "unknown"] if graph else []
    roots = {folder_of(path): path for path in tree.named(*ROOT_FILES)}
    for file in map(probe.by_path.__getitem__, tree.named("MODULE.bazel")):
        with probe.reading(file):
            modules.append(_module(file))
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

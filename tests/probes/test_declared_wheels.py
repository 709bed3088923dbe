"""The worker has every wheel, so only this notices a program that cannot start by itself."""

import ast
import sys
from functools import cache

import networkx
import pytest

from tests.support.declarations import CHECKOUT, declarations_in

WITH_THE_SDK = {"blake3", "charset_normalizer", "google_re2", "pydantic", "pydantic_core", "pyyaml", "tomli", "wcmatch"}
WHEEL_OF = {
    "google": "protobuf",
    "markdown_it": "markdown_it_py",
    "nodesemver": "node_semver",
    "re2": "google_re2",
    "yaml": "pyyaml",
}
# The module of each language that a program imports by its name.
LOADED_BY_NAME = {
    "file_references_bin": "conventions",
    "import_graph_bin": "resolver",
    "source_bin": "reader",
    "test_inventory_bin": "testing",
}
PROGRAMS = [
    target
    for file in sorted(CHECKOUT.glob("probes/*/*/BUILD.bazel"))
    for target in declarations_in(str(file.parent.relative_to(CHECKOUT))).values()
    if target.kind == "probe_binary"
]


def module_name(file):
    parts = file.relative_to(CHECKOUT).with_suffix("").parts
    return ".".join(parts if parts[0] == "probes" else parts[1:]).removesuffix(".__init__")


def imported_at_start(node):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield from (f"{child.module}.{alias.name}" for alias in child.names)
        elif isinstance(child, ast.If) and ast.unparse(child.test) != "TYPE_CHECKING":
            yield from imported_at_start(child)


@cache
def import_graph():
    graph = networkx.DiGraph()
    for file in (file for root in ("probes", "schemas", "tools/codegenie") for file in (CHECKOUT / root).rglob("*.py")):
        for name in (module_name(file), *imported_at_start(ast.parse(file.read_text()))):
            parts = name.split(".")
            graph.add_edges_from((module_name(file), ".".join(parts[: end + 1])) for end in range(len(parts)))
    return graph


def wheels_needed(program):
    graph, part = import_graph(), LOADED_BY_NAME.get(program.name)
    starts = [module_name(CHECKOUT / program.package / getattr(program, "main", "main.py"))]
    starts += [name for name in graph if name.startswith("codegenie.languages.") and name.split(".")[3:] == [part]]
    tops = {name.partition(".")[0] for start in starts for name in networkx.descendants(graph, start)}
    outside = tops - sys.stdlib_module_names - {"codegenie", "codegenie_schemas", "probes"}
    return {WHEEL_OF.get(name, name) for name in outside}


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: f"{program.package}:{program.name}")
def test_a_program_declares_the_wheels_that_it_imports(program):
    assert wheels_needed(program) - WITH_THE_SDK - set(getattr(program, "wheels", [])) == set()


def test_a_wheel_is_found_behind_other_modules():
    assert "tree_sitter" in wheels_needed(next(program for program in PROGRAMS if program.name == "source_bin"))

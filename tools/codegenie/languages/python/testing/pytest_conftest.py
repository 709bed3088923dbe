"""What conftest.py files keep pytest from collecting."""

import ast
import glob
from collections.abc import Iterator

from codegenie import sdk
from codegenie.languages.repository import Repository
from codegenie.sdk.paths import join
from codegenie.syntax import python_literals

_LISTS = ("collect_ignore", "collect_ignore_glob")


def _additions(module: ast.Module) -> Iterator[tuple[str, list[ast.expr]]]:
    """Only those at the top level: one under an `if` holds on some machines alone."""
    for statement in module.body:
        match statement:
            case (
                ast.Assign([ast.Name(name)], ast.List(items) | ast.Tuple(items))
                | ast.AnnAssign(ast.Name(name), _, ast.List(items))
                | ast.AugAssign(ast.Name(name), ast.Add(), ast.List(items))
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "extend"), [ast.List(items)]))
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), items))
            ) if name in _LISTS:
                yield name, items


def _globs(file: sdk.SourceFile) -> Iterator[str]:
    for name, items in _additions(python_literals.parse(file.text(), "Python")):
        for text in (item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)):
            if pattern := join(glob.escape(file.folder), text if name.endswith("glob") else glob.escape(text)):
                yield pattern


def ignored_globs(repository: Repository) -> list[str]:
    """From the repository's root."""
    found: list[str] = []
    for file in repository.inputs(r"conftest\.py"):
        with repository.probe.reading(file):
            if "collect_ignore" in file.text():
                found += _globs(file)
    return found

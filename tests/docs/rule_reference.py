"""Generates docs/rules.md from the doc strings. Stardoc needs a registry, but the .bzl files are also Python."""

import inspect
import re
from collections import defaultdict
from functools import cache
from types import SimpleNamespace
from unittest import mock

from tests.support.declarations import CHECKOUT


class _Attributes:
    def __getattr__(self, kind):
        return lambda **settings: SimpleNamespace(kind=kind, **settings)


def _declaration(**settings):
    return SimpleNamespace(**{"doc": "", "attrs": {}, **settings})


@cache
def _load(file):
    def load(label, *names, **renamed):
        folder, _, name = label.removeprefix("//").partition(":")
        outside = label.startswith("@")
        loaded = (
            defaultdict(mock.MagicMock) if outside else _load((CHECKOUT / folder if folder else file.parent) / name)
        )
        scope.update({local: loaded[symbol] for local, symbol in [*zip(names, names, strict=True), *renamed.items()]})

    scope = {
        **dict.fromkeys(["provider", "aspect", "repository_rule", "config", "struct", "Label"], mock.MagicMock()),
        **dict.fromkeys(["rule", "module_extension", "tag_class"], _declaration),
        "attr": _Attributes(),
        "load": load,
    }
    exec(file.read_text(), scope)
    return scope


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def _attribute_table(declared):
    rows = []
    for name, attribute in sorted(declared.attrs.items()):
        if not name.startswith("_"):
            default = getattr(attribute, "default", None)
            shown = f"`{default}`" if isinstance(default, (str, int)) else ""
            rows.append(
                [
                    f"`{name}`",
                    attribute.kind.replace("_", " "),
                    "required" if getattr(attribute, "mandatory", False) else shown,
                    attribute.doc,
                ]
            )
    return table(["Attribute", "Type", "Default", "Meaning"], rows)


def _macro(function):
    text, _, arguments = inspect.getdoc(function).partition("\nArgs:\n")
    rows = [[f"`{name}`", meaning] for name, meaning in re.findall(r"^    ([\w*]+): (.*)", arguments, re.MULTILINE)]
    return [text.strip(), table(["Argument", "Meaning"], rows)]


def render():
    blocks = ["# Rule reference", "Generated from the doc strings by `tools/test tests/docs --update-golden`."]
    definitions = _load(CHECKOUT / "rules/defs.bzl")
    for name in re.findall(r"^(\w+) = ", (CHECKOUT / "rules/defs.bzl").read_text(), re.MULTILINE):
        symbol = definitions[name]
        # A macro that only sets a default is described by the rule that it wraps.
        symbol = symbol.__globals__.get(f"_{name}", symbol) if callable(symbol) else symbol
        blocks += [
            f"## `{name}`",
            *(_macro(symbol) if callable(symbol) else [symbol.doc.strip(), _attribute_table(symbol)]),
        ]
    extension = _load(CHECKOUT / "rules/extensions.bzl")["codegenie"]
    blocks += ["## The `codegenie` extension", extension.doc.strip()]
    for name, tag in extension.tag_classes.items():
        blocks += [f"### `codegenie.{name}`", tag.doc.strip(), *([_attribute_table(tag)] if tag.attrs else [])]
    return "\n\n".join(blocks) + "\n"

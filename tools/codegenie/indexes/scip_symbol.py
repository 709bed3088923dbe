"""Parses a SCIP symbol, by the grammar in scip.proto."""

import re
from typing import Literal, NamedTuple

Kind = Literal["namespace", "type", "term", "method", "type_parameter", "parameter", "meta", "macro"]

_PART = r"((?:[^ ]|  )++) "  # A space in it is doubled.
_HEAD = re.compile(_PART * 4)
# Wider than the grammar's identifier, since indexers leave other letters unescaped.
_NAME = r"(`(?:[^`]|``)*+`|[^`/#.:!()\[\]]*+)"
_DESCRIPTOR = re.compile(rf"\[{_NAME}(\])|\({_NAME}(\))(?!\.)|{_NAME}([/#.:!]|\([^)]*+\)\.)")
_KINDS: dict[str, Kind] = {
    "/": "namespace",
    "#": "type",
    ".": "term",
    ":": "meta",
    "!": "macro",
    "(": "method",
    "]": "type_parameter",
    ")": "parameter",
}


class Symbol(NamedTuple):
    manager: str | None
    package: str | None
    version: str | None
    container: str | None
    name: str
    kind: Kind


def _descriptors(symbol: str, position: int) -> list[tuple[str, Kind]]:
    descriptors = []
    while found := _DESCRIPTOR.match(symbol, position):
        name, suffix = (group for group in found.groups() if group is not None)
        descriptors.append((name[1:-1].replace("``", "`") if name.startswith("`") else name, _KINDS[suffix[0]]))
        position = found.end()
    return descriptors


def parse_symbol(symbol: str) -> Symbol:
    """One that breaks the grammar is its own name."""
    head = _HEAD.match(symbol)
    if not head or not (descriptors := _descriptors(symbol, head.end())):
        return Symbol(None, None, None, None, symbol, "meta")
    _, manager, package, version = (None if part == "." else part.replace("  ", " ") for part in head.groups())
    *outer, (name, kind) = descriptors
    if len(outer) > 1 and outer[-1][1] == "type_parameter":
        # rust-analyzer writes a method as impl#[Type][Trait]name().
        outer = [part for part in outer if part[1] == "type_parameter"][:1]
    container = ".".join(part for part, part_kind in outer if part_kind != "namespace")
    return Symbol(manager, package, version, container or None, name, kind)

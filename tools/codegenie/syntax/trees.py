"""The one tree-sitter set-up. A grammar is loaded on first use, and its action must name the wheel."""

import importlib
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Parser, Query

_WHEELS_OF_SEVERAL = {"tsx": "typescript"}
_queries: dict[tuple[str, str], "Query"] = {}


def wheel_of(grammar: str) -> str:
    return f"tree_sitter_{_WHEELS_OF_SEVERAL.get(grammar, grammar)}"


@cache
def _language(grammar: str) -> "Language":
    from tree_sitter import Language

    wheel = importlib.import_module(wheel_of(grammar))
    return Language((getattr(wheel, f"language_{grammar}", None) or wheel.language)())


@cache
def _parser(grammar: str) -> "Parser":
    from tree_sitter import Parser

    return Parser(_language(grammar))


def parse(grammar: str, code: bytes) -> "Node":
    """The root of the tree of UTF-8 code."""
    return _parser(grammar).parse(code).root_node


def query(grammar: str, source: str) -> "Query":
    if (grammar, source) not in _queries:
        from tree_sitter import Query

        _queries[grammar, source] = Query(_language(grammar), source)
    return _queries[grammar, source]


def compiled() -> list[tuple[str, str]]:
    """The arguments of each `query` so far."""
    return list(_queries)


def captured(grammar: str, source: str, root: "Node") -> list["Node"]:
    """The nodes that a query captures, under whatever name."""
    from tree_sitter import QueryCursor

    return [node for nodes in QueryCursor(query(grammar, source)).captures(root).values() for node in nodes]


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line_of(node: "Node") -> int:
    return node.start_point[0] + 1

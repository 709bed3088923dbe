"""The one reader of TOML."""

import re

from codegenie.sdk.errors import InputError
from codegenie.sdk.json_reader import check_depth, too_deep
from codegenie.sdk.limits import NESTING_LEVELS
from codegenie.sdk.node import Document, Lines, Node, written_float

_KEY = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_DOTTED = rf"{_KEY}(?:[ \t]*+\.[ \t]*+{_KEY})*+"
_STATEMENT = rf"[ \t]*+(?:(\[\[?)[ \t]*+({_DOTTED})[ \t]*+\]|({_DOTTED})[ \t]*+=)"


def _find_lines(text: str, root: object) -> Lines:
    """tomli keeps no positions, so headers and keys are looked up line by line."""
    lines: Lines = {}
    table = Node(root)
    tables_seen: dict[int, int] = {}  # For each array of tables, the index of its current one.
    for number, line in enumerate(text.split("\n"), start=1):
        found = re.match(_STATEMENT, line)
        if not found:
            continue
        node = Node(root) if found[1] else table
        keys = [key.strip("\"'") for key in re.findall(_KEY, found[2] or found[3])]
        for position, key in enumerate(keys, start=1):
            lines.setdefault(id(node.value), {}).setdefault(key, number)
            node = node[key]
            if found[1] and node.is_list:
                starts_table = found[1] == "[[" and position == len(keys)
                index = tables_seen[id(node.value)] = tables_seen.get(id(node.value), -1) + starts_table
                lines.setdefault(id(node.value), {}).setdefault(index, number)
                node = node[index]
        if found[1] and node.is_mapping:
            table = node
    return lines


def parse_toml(text: str) -> Node:
    import tomli  # On demand: most actions read no TOML. tomllib lacks TOML 1.1, which Cargo takes.

    # tomli takes memory by the square of a dotted key's length.
    if re.search(rf"(?m)(?:^|[{{,])[ \t]*+\[{{0,2}}[ \t]*+(?:{_KEY}[ \t]*+\.[ \t]*+){{{NESTING_LEVELS}}}", text):
        raise too_deep()
    try:
        value = tomli.loads(text, parse_float=written_float)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        line = re.search(r"\(at line (\d+)", str(error))
        problem = re.split(r" \(at |['\"(]", str(error))[0].strip()
        raise InputError(f"Invalid TOML: {problem}", int(line[1]) if line else None) from None
    check_depth(value)
    return Node(value, Document(lambda: _find_lines(text, value)))

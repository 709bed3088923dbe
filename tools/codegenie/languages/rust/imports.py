"""The modules that a Rust file declares, and the paths that it uses."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codegenie.languages import records
from codegenie.languages.extraction.dialect import child_of_type, parts_of
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.rust.modules import RustFile
from codegenie.sdk import Identifier

_PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*r?#*"([^"\n]+)"')
_PLAIN_PATH = re.compile(r"(?:\$(?=crate))?[a-z_]\w*(?:::\w+)+")
# A macro's arguments are only tokens to the grammar.
_PATH_IN_MACRO = re.compile(rb"(?<![\w$])(?<![\w>]::)(?:\$(?=crate))?[a-z_]\w*+(?:::\w++)++")
_MODULE_IN_MACRO = re.compile(rb"(?<![\w$])mod\s++(\w++)\s*+;")
_INCLUDE = re.compile(rb'\binclude(?:_str|_bytes)?!\s*+\(\s*+r?#*+"([^"\n]++)"')


def _name(node: Node, reading: Reading) -> str:
    return reading.text(node).removeprefix("r#")


def attributes_of(item: Node) -> Iterator[Node]:
    before = item.prev_named_sibling
    while before and (before.is_extra or before.type == "attribute_item"):
        if not before.is_extra:
            yield before
        before = before.prev_named_sibling


def _segments(path: Node | None) -> list[Node]:
    segments = []
    while path and path.type == "scoped_identifier":
        segments.append(path.child_by_field_name("name") or path)
        path = path.child_by_field_name("path")
    return [*([path] if path else []), *reversed(segments)]


def _leaves(declaration: Node, reading: Reading) -> Iterator[tuple[list[Node], str]]:
    """Each path of a `use` or `extern crate`, and the name that it binds."""
    if declaration.type == "extern_crate_declaration":
        if name := declaration.child_by_field_name("name") or child_of_type(declaration, "self"):
            yield [name], _name(declaration.child_by_field_name("alias") or name, reading)
        return
    pending: list[tuple[list[Node], Node | None]] = [([], declaration.child_by_field_name("argument"))]
    while pending:
        outer, node = pending.pop()
        if node is None:
            continue
        path = [*outer, *_segments(node.child_by_field_name("path"))]
        if node.type in ("use_list", "scoped_use_list"):
            pending += [(path, item) for item in reversed(parts_of(node.child_by_field_name("list") or node))]
        elif node.type == "use_wildcard":
            yield [*outer, *_segments(next(iter(parts_of(node)), None))], "*"
        else:
            alias = node.child_by_field_name("alias")
            path = path if alias else [*outer, *_segments(node)]
            path = path[:-1] if len(path) > 1 and path[-1].type == "self" else path
            yield path, _name(alias or path[-1], reading)


def _scope(offset: int, reading: Reading) -> str:
    """The inline modules around it."""
    drafts = [scope.draft for scope in reading.scopes.at(offset).outward() if scope.draft]
    modules = [draft for draft in drafts if draft.kind == "namespace" and draft.name_node.end_byte < offset]
    return Identifier("::".join(draft.name.removeprefix("r#") for draft in reversed(modules)))


def bind(node: Node, reading: Reading) -> None:
    expressions = reading.expressions
    if node.type == "mod_item":
        scope = reading.declarations.scope_of.get(node.id)
        if scope and scope.draft and not node.child_by_field_name("body"):
            name = "::".join(filter(None, [_scope(node.start_byte, reading), scope.draft.name.removeprefix("r#")]))
            scope.draft.stands_for = expressions.module(f"mod {name}")
        return
    reading.captures.silence(node)
    for path, name in _leaves(node, reading):
        if not path:
            continue
        first = path[0]
        if first.type in ("self", "super"):
            start = expressions.own_module(first.start_byte)
            start = expressions.member(start, "super") if first.type == "super" else start
        else:
            start = expressions.of_name(_name(first, reading), first.start_byte, "use.type")
            reading.use(first, start, records.IMPORT)
        reading.alias(name, node, reading.use_path(path[1:], start))


def _module_part(path: str) -> str:
    """Drops what follows the first type, which cannot be a module."""
    names = path.removeprefix("$").split("::")
    return "::".join(names[: 1 + next((index for index, name in enumerate(names) if name[0].isupper()), len(names))])


def _path_attributes(item: Node, reading: Reading) -> list[str]:
    """With an empty one after each that `cfg_attr` may leave out."""
    paths: list[str] = []
    for text in reversed([*map(reading.text, attributes_of(item))]):
        if found := _PATH_ATTRIBUTE.search(text):
            paths += [Identifier(found[1]), ""] if "cfg_attr" in text else [Identifier(found[1])]
    return paths


def _paths(reading: Reading) -> Iterator[tuple[int, str]]:
    end = 0
    for node in sorted(reading.captures.nodes("qualified"), key=lambda node: (node.start_byte, -node.end_byte)):
        found = _PLAIN_PATH.match(reading.text(node).replace("r#", ""))
        if found and node.start_byte >= end and node.id not in reading.captures.silent:
            end = node.start_byte + len(found[0])
            yield node.start_byte, found[0]
    for node in reading.captures.nodes("words"):
        for path in _PATH_IN_MACRO.finditer(reading.without_text(node)):
            yield node.start_byte + path.start(), path[0].decode()
    yield from ((offset, path) for offset, path in reading.quoted_paths if "::" in path)


def facts_of(reading: Reading) -> RustFile:
    facts = RustFile(modules=[], uses=[], paths=[], includes=[])
    for node in sorted(reading.captures.nodes("import"), key=lambda node: node.start_byte):
        scope, line = _scope(node.start_byte, reading), node.start_point[0] + 1
        if node.type == "mod_item" and (name := node.child_by_field_name("name")):
            is_inline = node.child_by_field_name("body") is not None
            facts["modules"].append(
                (scope, Identifier(_name(name, reading)), _path_attributes(node, reading), is_inline, line)
            )
        for path, bound in _leaves(node, reading) if node.type != "mod_item" else ():
            is_rooted = node.type != "use_declaration" or (
                path and reading.code.endswith(b" ::", 0, path[0].start_byte)
            )
            written = ("::" if is_rooted else "") + "::".join(_name(segment, reading) for segment in path)
            facts["uses"] += [(scope, Identifier(written), Identifier(bound), line)] if path else []
    for node in reading.captures.nodes("words"):
        for found in _MODULE_IN_MACRO.finditer(reading.without_text(node)):
            offset = node.start_byte + found.start()
            facts["modules"].append(
                (_scope(offset, reading), Identifier(found[1].decode()), [], False, reading.line_at(offset))
            )
    paths: dict[tuple[str, str], int] = {}
    for offset, written in sorted(_paths(reading)):
        paths.setdefault((_scope(offset, reading), Identifier(_module_part(written))), reading.line_at(offset))
    facts["paths"] = [(scope, path, line) for (scope, path), line in paths.items()]
    for found in _INCLUDE.finditer(reading.code):
        word = reading.root.descendant_for_byte_range(found.start(), found.start() + 1)
        if word and word.type == "identifier":
            facts["includes"].append((Identifier(found[1].decode(errors="replace")), reading.line_at(found.start())))
    return facts

"""The one reader of YAML. It builds plain values from the parser's events, so no tag can run code.

Scalars follow YAML 1.2: `on` is a string and `22:22` no number. Keys are always strings.
"""

import re
from typing import Any, NamedTuple

from codegenie.sdk.errors import InputError
from codegenie.sdk.json_reader import too_deep
from codegenie.sdk.limits import ALIAS_CHARACTERS, ALIAS_NODES, NESTING_LEVELS
from codegenie.sdk.node import Document, Lines, Node, WrittenInt, written_float

_CONSTANTS = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(
    r"([-+]?[0-9]{1,100})|(0x[0-9a-fA-F]{1,100}|0o[0-7]{1,100})|[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?"
)
_STANDARD = "tag:yaml.org,2002:"
_PLAIN_TAGS = {_STANDARD + name for name in ("int", "float", "bool", "null")}
_SAFE_TAGS = _PLAIN_TAGS | {
    _STANDARD + name for name in ["str", "map", "seq", "binary", "timestamp", "set", "omap", "pairs", "merge", "value"]
}
_NO_KEY = object()


def _plain_scalar(text: str) -> object:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    number = _NUMBER.fullmatch(text) if text[0] in "0123456789+-." else None
    if not number:
        return text
    if not (number[1] or number[2]):
        return written_float(text)
    integer = WrittenInt(text, 10 if number[1] else 0)
    if str(integer) == text:
        return int(integer)  # A fraction of the memory.
    integer.text = text
    return integer


class _Extent(NamedTuple):
    """How much a value holds with its aliases expanded."""

    nodes: int
    characters: int
    depth: int


class _Open:
    """A mapping or list whose end has not come yet."""

    __slots__ = ("anchor", "deepest", "key", "lines", "merged", "start", "value")

    def __init__(self, value: Any, anchor: str | None, start: _Extent) -> None:
        self.value, self.anchor, self.start = value, anchor, start
        self.deepest = start.depth
        self.key: Any = _NO_KEY
        self.lines: dict[str | int, int] = {}
        self.merged: list[Any] = []


class _Builder:
    def __init__(self) -> None:
        self.lines: Lines = {}
        self.tags: dict[int, dict[str | int, str]] = {}
        self.documents: list[Any] = []
        self._open = [_Open(self.documents, None, _Extent(0, 0, 0))]
        self.lines[id(self.documents)] = self._open[0].lines
        self._anchors: dict[str, tuple[Any, _Extent, str | None]] = {}
        self._kept: list[Any] = []  # A container that was dropped could give its id() to another.
        self._nodes = self._characters = self._aliased_nodes = self._aliased_characters = 0

    def _add(self, value: Any, spelling: str | None, line: int, tag: str | None) -> None:
        parent = self._open[-1]
        key: Any
        if isinstance(parent.value, list):
            key = len(parent.value)
            parent.value.append(value)
            parent.lines[key] = line
        elif parent.key is _NO_KEY:
            if isinstance(value, (dict, list)):
                raise InputError("Invalid YAML: a key is a list or a mapping, as in an unrendered template", line)
            parent.key = str(value) if spelling is None else spelling
            parent.lines[parent.key] = line
            return
        else:
            key, parent.key = parent.key, _NO_KEY
            if key == "<<" and isinstance(value, (dict, list)):
                parent.merged.append(value)
                return
            parent.value[key] = value
        if tag and tag not in _SAFE_TAGS:
            if not tag.startswith("!") or "python/" in tag:
                raise InputError("A YAML tag that would construct an object is refused", line, code="unsafe_content")
            self.tags.setdefault(id(parent.value), {})[key] = tag

    def scalar(self, event: Any) -> None:
        text = event.value
        plain = event.tag in _PLAIN_TAGS if event.tag else not event.style
        value = _plain_scalar(text) if plain else text
        self._nodes += 1
        self._characters += len(text)
        if event.anchor:
            self._anchors[event.anchor] = (value, _Extent(1, len(text), 0), event.tag)
        self._add(value, text, event.start_mark.line + 1, event.tag)

    def start(self, event: Any, value: Any) -> None:
        if len(self._open) > NESTING_LEVELS:
            raise too_deep()
        self._add(value, None, event.start_mark.line + 1, event.tag)
        opened = _Open(value, event.anchor, _Extent(self._nodes, self._characters, len(self._open)))
        self._nodes += 1
        self.lines[id(value)] = opened.lines
        self._kept.append(value)
        self._open.append(opened)
        if event.anchor:
            self._anchors.pop(event.anchor, None)
            self.tags.setdefault(id(opened), {})[0] = event.tag

    def end(self, _: Any) -> None:
        closed = self._open.pop()
        self._open[-1].deepest = max(self._open[-1].deepest, closed.deepest)
        for source in (source for merged in closed.merged for source in Node(merged).one_or_many()):
            for key in source.keys():  # noqa: SIM118 - a Node is not iterable.
                if key not in closed.value:
                    closed.value[key] = source.value[key]
                    closed.lines[key] = self.lines[id(source.value)][key]
                    if tag := self.tags.get(id(source.value), {}).get(key):
                        self.tags.setdefault(id(closed.value), {})[key] = tag
        if closed.anchor:
            start = closed.start
            extent = _Extent(
                self._nodes - start.nodes, self._characters - start.characters, closed.deepest - start.depth + 1
            )
            self._anchors[closed.anchor] = (closed.value, extent, self.tags.pop(id(closed))[0])

    def alias(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if event.anchor not in self._anchors:
            raise InputError("Invalid YAML: an alias names no finished anchor", line)
        value, extent, tag = self._anchors[event.anchor]
        self._nodes += extent.nodes
        self._characters += extent.characters
        self._aliased_nodes += extent.nodes
        self._aliased_characters += extent.characters
        if self._aliased_nodes > ALIAS_NODES or self._aliased_characters > ALIAS_CHARACTERS:
            limits = f"{ALIAS_NODES:,} values or {ALIAS_CHARACTERS:,} characters"
            raise InputError(f"The YAML aliases expand to more than {limits}", line, code="limit_exceeded")
        parent = self._open[-1]
        parent.deepest = max(parent.deepest, len(self._open) - 1 + extent.depth)
        if parent.deepest > NESTING_LEVELS:
            raise too_deep()
        self._add(value, Node(value).text, line, tag)


def parse_yaml_documents(text: str) -> list[Node]:
    """The documents of a file, without the empty ones."""
    import yaml  # On demand: it takes longer to import than most actions take to parse.

    builder = _Builder()
    handlers: dict[type, Any] = {
        yaml.ScalarEvent: builder.scalar,
        yaml.AliasEvent: builder.alias,
        yaml.MappingStartEvent: lambda event: builder.start(event, {}),
        yaml.SequenceStartEvent: lambda event: builder.start(event, []),
        yaml.MappingEndEvent: builder.end,
        yaml.SequenceEndEvent: builder.end,
    }
    try:
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if handler := handlers.get(type(event)):
                handler(event)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may reach its own limit first.
            raise too_deep() from None
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"Invalid YAML: {error.problem}", line) from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError("Invalid YAML: the file holds a control character") from None
    documents = Node(builder.documents, Document(lambda: builder.lines, builder.tags))
    return [document for document in documents.elements() if document]


def parse_yaml(text: str) -> Node:
    """A file of one document. An empty file gives an empty node."""
    documents = parse_yaml_documents(text)
    if len(documents) > 1:
        raise InputError("Expected one YAML document, but a second one starts here", documents[1].line)
    return documents[0] if documents else Node(None)

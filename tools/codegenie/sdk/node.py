"""One way to walk parsed YAML, JSON and TOML, whatever shape a file turns out to have."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

# id() of a dict or list -> the line of each of its keys or items.
Lines = dict[int, dict[str | int, int]]


class WrittenInt(int):
    """A number that remembers its spelling, so that 010 is still "010"."""

    text: str


class WrittenFloat(float):
    """A number that remembers its spelling, so that 1.10 is still "1.10"."""

    __slots__ = ("text",)
    text: str


def written_float(text: str, value: float | None = None) -> WrittenFloat:
    number = WrittenFloat(text if value is None else value)
    number.text = text
    return number


class Document:
    """What the nodes of one file share. Lines are found on first use, as most facts need none."""

    def __init__(
        self, find_lines: Callable[[], Lines] = dict, tags: dict[int, dict[str | int, str]] | None = None
    ) -> None:
        self._find_lines = find_lines
        self.tags = tags or {}

    @cached_property
    def lines(self) -> Lines:
        return self._find_lines()


class Node:
    """A value and its place. A missing key or a wrong type gives an empty node, never an exception.

    for container in manifest["spec"]["containers"].elements():
        image, line = container["image"].text, container["image"].line
    """

    __slots__ = ("_document", "_key", "_parent", "value")

    def __init__(
        self, value: Any, document: Document | None = None, parent: "Node | None" = None, key: str | int = 0
    ) -> None:
        self.value = value  # Plain dicts, lists and scalars.
        self._document = document or Document()
        self._parent = parent
        self._key = key

    def __getitem__(self, key: str | int) -> "Node":
        if isinstance(self.value, dict):
            value = self.value.get(key)
        else:
            in_range = isinstance(self.value, list) and isinstance(key, int) and 0 <= key < len(self.value)
            value = self.value[key] if in_range else None
        return Node(value, self._document, self, key)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __bool__(self) -> bool:
        """Whether there is a value. `false`, 0 and "" are values."""
        return self.value is not None

    __iter__ = None  # Say which is meant: elements(), keys() or items().

    def __repr__(self) -> str:
        return f"Node({self.value!r})"

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    def keys(self) -> list[str]:
        return list(self.value) if self.is_mapping else []

    def items(self) -> list[tuple[str, "Node"]]:
        return [(key, self[key]) for key in self.keys()]

    def elements(self) -> list["Node"]:
        return [self[index] for index in range(len(self.value))] if self.is_list else []

    def one_or_many(self) -> list["Node"]:
        """A list's items, or a lone value as a list of one."""
        return self.elements() if self.is_list or not self else [self]

    @property
    def text(self) -> str | None:
        """A scalar as it was written; None for anything else."""
        match self.value:
            case None | dict() | list():
                return None
            case bool():
                return "true" if self.value else "false"
            case WrittenInt() | WrittenFloat():
                return self.value.text
            case _:
                return str(self.value)

    def texts(self) -> list[str]:
        """The scalars of a list, or a lone scalar as a list of one."""
        return [text for node in self.one_or_many() if (text := node.text) is not None]

    def text_items(self) -> dict[str, str]:
        """The entries of a mapping whose values are scalars."""
        return {key: text for key, node in self.items() if (text := node.text) is not None}

    @property
    def integer(self) -> int | None:
        """A whole number, quoted or not."""
        if isinstance(self.value, str):
            return int(self.value) if self.value.isascii() and self.value.isdigit() and len(self.value) < 20 else None
        return int(self.value) if isinstance(self.value, int) and not isinstance(self.value, bool) else None

    @property
    def boolean(self) -> bool | None:
        """True or false, also as YAML 1.1 spells them."""
        spellings = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
        return spellings.get((self.text or "").lower())

    @property
    def tag(self) -> str | None:
        """An application's YAML tag, such as "!reference"."""
        return self._document.tags.get(id(self._parent.value), {}).get(self._key) if self._parent is not None else None

    @property
    def line(self) -> int | None:
        """The line of its key or list item; failing that, of what holds it."""
        if self._parent is None:
            return None
        return self._document.lines.get(id(self._parent.value), {}).get(self._key) or self._parent.line

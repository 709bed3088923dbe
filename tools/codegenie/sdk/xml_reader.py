"""The one reader of XML. It expands only entities that are plain text, and opens no other file."""

import re
from collections.abc import Iterator

from codegenie.sdk.errors import InputError
from codegenie.sdk.json_reader import too_deep
from codegenie.sdk.limits import NESTING_LEVELS
from codegenie.sdk.text import decode, with_line_feeds

_DECLARED = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']((?i:(?!utf)[\w.:-]+))["']""")
_EXPANDS_FURTHER = re.compile(r"<|&(?!(?:amp|lt|gt|quot|apos|#\w+);)")
_MOST_EXPANDED_CHARACTERS = 1_000_000


class Element:
    """An element, with any namespace prefix taken off its name."""

    __slots__ = ("_pieces", "attributes", "children", "line", "name")

    def __init__(self, name: str, attributes: dict[str, str], line: int) -> None:
        self.name, self.attributes, self.line = name.rpartition(":")[2], attributes, line
        self.children: list[Element] = []
        self._pieces: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self._pieces).strip()

    def find_all(self, path: str) -> list["Element"]:
        """The elements at a path of names, such as "dependencies/dependency"."""
        found = [self]
        for name in path.split("/"):
            found = [child for element in found for child in element.children if child.name == name]
        return found

    def find(self, path: str) -> "Element | None":
        return next(iter(self.find_all(path)), None)

    def text_of(self, path: str) -> str | None:
        element = self.find(path)
        return element.text if element else None

    def descendants(self) -> Iterator["Element"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def xml_text(data: bytes) -> str:
    """Obeys a declared encoding. expat would, but knows none with several bytes a character, such as Shift_JIS."""
    if not (declared := _DECLARED.match(data)):
        return decode(data)
    try:
        return with_line_feeds(data.decode(declared[1].decode().lower().replace("windows-31j", "cp932")))
    except (LookupError, ValueError):
        raise InputError("Invalid XML: the encoding that it declares is unknown, or is not the file's", 1) from None


def parse_xml(text: str) -> Element:
    from xml.parsers import expat  # On demand: most actions read no XML.

    parser = expat.ParserCreate("utf-8")  # The text is decoded already, whatever its declaration says.
    open_elements = [Element("", {}, 1)]

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > NESTING_LEVELS:
            raise too_deep()
        element = Element(name, attributes, parser.CurrentLineNumber)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def add_text(piece: str) -> None:
        open_elements[-1]._pieces.append(piece)

    expansions: list[int] = []

    def check_entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        expansions.append(len(value or "") * text.count(f"&{name};"))
        is_too_much = sum(expansions) > _MOST_EXPANDED_CHARACTERS or len(expansions) > 300
        if is_parameter or value is None or _EXPANDS_FURTHER.search(value) or is_too_much:
            message = "An XML entity that is external, or expands to more than plain text, is not read"
            raise InputError(message, parser.CurrentLineNumber, code="unsafe_content")

    def add_html_entity(name: str, _: bool) -> None:
        from html.entities import html5

        add_text(html5.get(f"{name};", ""))

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = add_text
    parser.EntityDeclHandler = check_entity
    parser.SkippedEntityHandler = add_html_entity
    parser.UseForeignDTD(True)  # Lets HTML's entities, which Maven accepts, be skipped rather than fatal.
    try:
        parser.Parse(text.encode(), True)
    except expat.ExpatError as error:
        raise InputError(f"Invalid XML: {expat.ErrorString(error.code)}", error.lineno) from None
    return open_elements[0].children[0]

"""A declared input, and the only way in which a probe reads one."""

import os
import stat
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from blake3 import blake3

from codegenie.sdk.errors import InputError, ParseWarning, TransientFailure
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.limits import SOURCE_BYTES
from codegenie.sdk.node import Node
from codegenie.sdk.paths import folder_of, name_of
from codegenie.sdk.text import read_text
from codegenie.sdk.toml_reader import parse_toml
from codegenie.sdk.xml_reader import Element, parse_xml, xml_text
from codegenie.sdk.yaml_reader import parse_yaml, parse_yaml_documents

T = TypeVar("T")

_UNREADABLE = {
    "outside": ("link_outside", "The link leads outside the repository, so it was not followed"),
    "dangling": ("dangling_link", "The link leads to no file"),
    "folder_link": ("folder_link", "The link leads to a folder, so it was not followed"),
    "unreadable": ("unreadable_file", "The file may not be read by this user"),
}

_real_folder = cache(os.path.realpath)


def _listed_location(staged: str) -> str | None:
    """Follows the sandbox's and the shard's links, which share one name, to the path that was listed."""
    location = staged
    while os.path.basename(location) == os.path.basename(staged):
        try:
            location = os.path.join(os.path.dirname(location), os.readlink(location))
        except OSError:
            return None  # It was copied, as in remote execution.
    return location


class SourceFile:
    """One file of the described repository. Each reader raises `InputError` if the file cannot be used."""

    def __init__(self, path: str, kind: str, staged: str, group: str = "") -> None:
        self.path = path
        self.group = group  # Empty, unless it was declared as "@GROUP".
        self.digest: str | None = None  # The BLAKE3 of its bytes, once they have been read.
        self.doubt: ParseWarning | None = None  # About how it was decoded. The step reports it.
        self._kind, self._staged = kind, staged

    def __repr__(self) -> str:
        return f"SourceFile({self.path!r})"

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def folder(self) -> str:
        return folder_of(self.path)

    @property
    def is_link(self) -> bool:
        return self._kind not in ("file", "given", "unreadable")

    def _error(self, error: InputError) -> InputError:
        error.path = error.path or self.path
        return error

    def location(self) -> str:
        """Where the action finds it, for a file that is streamed or handed to a tool."""
        if self._kind in _UNREADABLE:
            code, message = _UNREADABLE[self._kind]
            raise self._error(InputError(message, code=code))
        listed = _listed_location(self._staged) if self._kind != "given" else None
        if listed:
            folder = os.path.dirname(listed)
            try:
                unchanged = stat.S_ISREG(os.lstat(listed).st_mode) and _real_folder(folder) == folder
            except OSError:
                unchanged = False
            if not unchanged:
                raise TransientFailure("stale_listing", f"{self.path} is no longer the plain file that was listed")
        return self._staged

    def read(self, limit: int = SOURCE_BYTES) -> bytes:
        location = self.location()
        try:
            if os.path.getsize(location) > limit:
                raise self._error(InputError(f"The file is larger than {_size(limit)}", code="limit_exceeded"))
            with open(location, "rb") as file:
                data = file.read()
        except OSError as error:
            raise TransientFailure("unreadable_input", f"{self.path}: {error.strerror}") from None
        self.digest = self.digest or blake3(data).hexdigest()
        return data

    def parse(self, parser: Callable[[str], T], limit: int = SOURCE_BYTES) -> T:
        """Hands its text to `parser`, and puts its path on any `InputError`."""
        try:
            data = self.read(limit)
            text, encoding = read_text(data)
            if not encoding.startswith("utf") and not data.decode(errors="ignore").isascii():
                self.doubt = _mixed_encoding(data)
            return parser(text)
        except InputError as error:
            raise self._error(error) from None

    def text(self, limit: int = SOURCE_BYTES) -> str:
        return self.parse(str, limit)

    def text_if_readable(self, limit: int = SOURCE_BYTES) -> str:
        """For a file that may be anything, so that its faults are not this reader's to report."""
        try:
            return self.text(limit)
        except InputError:
            return ""

    def json(self, limit: int = SOURCE_BYTES) -> Node:
        return self.parse(parse_json, limit)

    def jsonc(self, limit: int = SOURCE_BYTES) -> Node:
        return self.parse(lambda text: parse_json(text, comments=True), limit)

    def yaml(self, limit: int = SOURCE_BYTES) -> Node:
        return self.parse(parse_yaml, limit)

    def yaml_documents(self, limit: int = SOURCE_BYTES) -> list[Node]:
        return self.parse(parse_yaml_documents, limit)

    def toml(self, limit: int = SOURCE_BYTES) -> Node:
        return self.parse(parse_toml, limit)

    def xml(self, limit: int = SOURCE_BYTES) -> Element:
        try:
            return parse_xml(xml_text(self.read(limit)))
        except InputError as error:
            raise self._error(error) from None


def _mixed_encoding(data: bytes) -> ParseWarning:
    """For a file of which some characters are UTF-8 and others are not."""
    line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
    message = "This line is not UTF-8, as others are, so the file was read as Windows-1252; save it as UTF-8"
    return ParseWarning(line, message, "mixed_encoding")


def _size(limit: int) -> str:
    return f"{limit // 1_000_000} MB" if limit >= 1_000_000 else f"{limit // 1000} KB"

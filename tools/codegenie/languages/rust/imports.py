"""The modules that a Rust file declares, and the paths that it uses.

It gives {modules, uses, paths, includes}. `scope` is the inline modules around an item, joined by `::`.
- modules: [scope, name, paths, inline, line], where `paths` are those of its `path` attributes,
  with an empty one after each that `cfg_attr` may leave out
- uses: [scope, path, name, line], for `use` and `extern crate`, where `name` is what it binds, or `*`
- paths: [scope, path, line], for the qualified names in code
- includes: [path, line], for `include!`, `include_str!` and `include_bytes!`
"""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.languages.ecmascript import masking
from codegenie.languages.scanning import Lines
from codegenie.languages.unit import SourceUnit

_NAME = r"(?:r\#)?[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_ITEM = re.compile(
    rf"""(?x) (?P<brace>[{{}};]) | (?<![\w$])(?:
      mod\s++(?P<module>{_NAME})\s*+(?P<body>[{{;])
    | use\b(?P<tree>[\w\s:{{}},*$\#\x80-\xff]{{1,20000}}+);
    | extern\s++crate\s++(?P<crate>{_NAME}(?:\s++as\s++{_NAME})?)
    | path\s*+(?P<attribute>=)
    | include(?:_str|_bytes)?!\s*+(?P<include>\()
    | (?<!>::)(?P<path>\$?{_NAME}(?:::{_NAME})++) )""".encode()
)
_TREE_TOKEN = re.compile(rf"{_NAME}|[{{}},*]|::".encode())
_MACRO_VARIABLE = re.compile(rb"(?<!\br)#|\$(?!crate\b)")
_STRING = re.compile(rb'\s*+r?#*+"([^"\n]++)"')
_ATTRIBUTE_BYTES = 400
_DEEPEST = 64


def _text(name: bytes) -> str:
    return name.decode(errors="replace").replace("r#", "").removeprefix("$")


def _leaves(tree: bytes) -> Iterator[tuple[str, str]]:
    """Each path of a use tree, and the name that it binds."""
    outer: list[list[str]] = [[]]
    path: list[str] = []
    alias: str | None = None
    for token in [*map(_text, _TREE_TOKEN.findall(tree)), ","]:
        if token == "{" and len(outer) < _DEEPEST:
            outer.append([*outer[-1], *path])
            path = []
        elif token in (",", "}"):
            whole = [*outer[-1], *path]
            if path and path[-1] in ("self", "*") and len(whole) > 1:
                whole.pop()
            if path:
                yield "::".join(whole), "*" if path[-1] == "*" else alias or whole[-1]
            path, alias = [], None
            if token == "}" and len(outer) > 1:
                outer.pop()
        elif token == "as" or alias is not None:
            alias = token
        elif token != "::" or not (path or outer[-1]):
            path.append(token.strip(":"))  # A leading `::` leaves an empty first name.


def _module_part(path: str) -> str:
    """Drops what follows the first type, which cannot be a module."""
    names = path.split("::")
    return "::".join(names[: 1 + next((index for index, name in enumerate(names) if name[0].isupper()), len(names))])


class _Reader:
    def __init__(self, code: bytes) -> None:
        self._original, self._code = code, masking.rust(code)
        self._depth = 0
        self._inline: list[tuple[str, int]] = []  # The open inline modules, and the depth outside each.
        self._attributes: list[str] = []
        self.modules: list[object] = []
        self.uses: list[object] = []
        self.includes: list[object] = []
        self.paths: dict[tuple[str, str], int] = {}

    @property
    def _scope(self) -> str:
        return sdk.Identifier("::".join(name for name, _ in self._inline))

    def _string_after(self, found: re.Match[bytes]) -> list[str]:
        string = _STRING.match(self._original, found.end())
        return [sdk.Identifier(string[1].decode(errors="replace"))] if string else []

    def _punctuation(self, mark: bytes) -> None:
        self._attributes = []
        self._depth += (mark == b"{") - (mark == b"}")
        if self._inline and self._inline[-1][1] >= self._depth:
            self._inline.pop()

    def _item(self, found: re.Match[bytes], line: int) -> None:
        if found["module"]:
            name: str = sdk.Identifier(_text(found["module"]))
            is_inline = found["body"] == b"{"
            self.modules.append((self._scope, name, self._attributes, is_inline, line))
            if is_inline and len(self._inline) < _DEEPEST:
                self._inline.append((name, self._depth))
            self._punctuation(found["body"])
        elif found["tree"] and _MACRO_VARIABLE.search(found["tree"]):
            return
        elif found["tree"] or found["crate"]:
            for path, name in _leaves(found["tree"] or b"::" + found["crate"]):
                self.uses.append((self._scope, sdk.Identifier(path), sdk.Identifier(name), line))
        elif found["attribute"]:
            before = self._code[max(0, found.start() - _ATTRIBUTE_BYTES) : found.start()]
            if before.rfind(b"#[") > before.rfind(b"]"):
                is_optional = b"cfg_attr" in before[before.rfind(b"#[") :]
                self._attributes = self._attributes + self._string_after(found) + [""] * is_optional
        elif found["include"]:
            self.includes += [(path, line) for path in self._string_after(found)]
        elif not found["path"][:1].isupper() and (found["path"][:1] != b"$" or found["path"].startswith(b"$crate:")):
            self.paths.setdefault((self._scope, sdk.Identifier(_module_part(_text(found["path"])))), line)

    def read(self) -> dict[str, object]:
        lines = Lines(self._code)
        for found in _ITEM.finditer(self._code):
            if found["brace"]:
                self._punctuation(found["brace"])
            else:
                self._item(found, lines.at(found.start()))
        paths = [(scope, path, line) for (scope, path), line in self.paths.items()]
        return {"modules": self.modules, "uses": self.uses, "paths": paths, "includes": self.includes}


def extract(unit: SourceUnit) -> dict[str, object]:
    return _Reader(unit.code).read()

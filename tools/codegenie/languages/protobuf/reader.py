"""Reads a `.proto` file, statement by statement.

Its tree-sitter grammar has no wheel of its own, and the tree of proto-schema-parser holds no lines.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from codegenie import sdk
from codegenie.languages import records
from codegenie.languages.protobuf.resolver import ProtoFile
from codegenie.languages.records import NO_DEFINITION, UNKNOWN, Definition, Expression, Kind, Record, Route, Router
from codegenie.languages.unit import Parsed, SourceUnit
from codegenie.sdk.limits import NESTING_LEVELS

_TOKEN = re.compile(r"""//.*+|/\*[^\0]*?(?:\*/|\Z)|\n|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|[\w.]++|\S""")
_BLOCKS: dict[str, Kind] = {"message": "struct", "enum": "enum", "service": "interface"}
_NO_TYPES = frozenset(
    """bool bytes double fixed32 fixed64 float int32 int64 map optional repeated required returns sfixed32 sfixed64 sint32
    sint64 stream string uint32 uint64""".split()  # noqa: SIM905
)
_PACKAGE_OPTIONS = ("go_package", "java_package", "csharp_namespace", "php_namespace")


class _Token(NamedTuple):
    text: str
    line: int
    col: int


class _Reader:
    def __init__(self) -> None:
        self.facts = ProtoFile(imports=[], packages=[])
        self.namespace, self.error_line = "", 0
        self.definitions: list[Definition] = []
        self.uses: dict[str, list[int]] = defaultdict(list)
        self.routes: list[Route] = []
        self.expressions: dict[Expression, int] = {(): UNKNOWN}
        # For each open brace: the definition in force, whether the brace is its own, and whether it holds only options.
        self.open: list[tuple[int, bool, bool]] = [(NO_DEFINITION, False, False)]

    def _expression(self, *expression: str | int) -> int:
        return self.expressions.setdefault(expression, len(self.expressions))

    def _define(self, name: _Token, kind: Kind, signature: str | None = None) -> int:
        parent = self.open[-1][0]
        container = self.definitions[parent].qualified if parent >= 0 else None
        place = name.line, name.col, name.line
        self.definitions.append(
            Definition(
                name.text, kind, container, *place, signature, records.EXPORTED, parent, UNKNOWN, UNKNOWN, [], []
            )
        )
        return len(self.definitions) - 1

    def _use(self, tokens: list[_Token], enclosing: int) -> None:
        for token in tokens:
            if token.text in _NO_TYPES or not re.match(r"[A-Za-z_.]", token.text):
                continue
            number = self._expression(records.ROOT) if token.text.startswith(".") else None
            for name in re.finditer(r"\w+", token.text):
                free = records.FREE, name[0], self.open[-1][0]
                number = self._expression(*(free if number is None else (records.MEMBER, number, name[0])))
                self.uses[name[0]] += (token.line, token.col + name.start(), 0, number, enclosing)

    def _rpc(self, name: _Token, rest: list[_Token]) -> int:
        signature = (
            " ".join(token.text for token in rest if token.text[0] not in "\"'").replace("( ", "(").replace(" )", ")")
        )
        number = self._define(name, "method", signature)
        self._use(rest, number)
        service = ".".join(filter(None, [self.namespace, self.definitions[number].container]))
        self.routes.append(
            Route(
                Router(UNKNOWN),
                "RPC",
                f"/{service}/{name.text}",
                self.definitions[number].qualified,
                name.line,
                name.line,
            )
        )
        return number

    def statement(self, tokens: list[_Token]) -> int | None:
        """Returns the definition that a brace after it would belong to."""
        match [token.text for token in tokens]:
            case ["package", name]:
                self.namespace = name
                self.facts["packages"].append(sdk.Identifier(name))
            case ["import", *_, path]:
                self.facts["imports"].append((sdk.Identifier(path.strip("\"'")), tokens[0].line))
            case ["option", option, "=", value] if option in _PACKAGE_OPTIONS:
                self.facts["packages"].append(sdk.Identifier(re.sub(r"\\+", ".", value.strip("\"'").partition(";")[0])))
            case [keyword, _] if keyword in _BLOCKS:
                return self._define(tokens[1], _BLOCKS[keyword])
            case ["rpc", _, "(", *_]:
                return self._rpc(tokens[1], tokens[2:])
            case ["extend", _]:
                self._use(tokens[1:], self.open[-1][0])
            case ["syntax" | "edition" | "option" | "reserved" | "extensions" | "oneof", *_] | []:
                pass
            case words if "=" in words[1:]:
                *types, name_token = tokens[: words.index("=", 1)]
                self._use(types, self._define(name_token, "field" if types else "constant"))
            case _:
                self.error_line = self.error_line or tokens[0].line
        return None

    def read(self, text: str) -> None:
        line, line_start, brackets = 1, 0, 0
        tokens: list[_Token] = []
        for found in _TOKEN.finditer(text):
            word, (holder, is_own, only_options) = found[0], self.open[-1]
            if word == "\n" or word.startswith(("//", "/*")):
                line += word.count("\n")
                line_start = found.start() + word.rfind("\n") + 1 if "\n" in word else line_start
            elif brackets or word == "[":  # A field's options.
                brackets += {"[": 1, "]": -1}.get(word, 0)
            elif word in ("{", ";"):
                number = None if only_options else self.statement(tokens)
                if word == "{":
                    is_option = only_options or bool(tokens and tokens[0].text == "option")
                    self.open.append((holder if number is None else number, number is not None, is_option))
                tokens = []
            elif word == "}" and len(self.open) > 1:
                if is_own:
                    self.definitions[holder] = self.definitions[holder]._replace(end_line=line)
                self.open.pop()
                tokens = []
            else:
                tokens.append(_Token(word, line, found.start() - line_start + 1))
            if len(self.open) > NESTING_LEVELS:
                break
        self.error_line = self.error_line or (line if tokens or brackets or len(self.open) > 1 else 0)


def read(unit: SourceUnit) -> Parsed:
    reader = _Reader()
    reader.read(unit.text)
    data = {"namespace": reader.namespace, "error_line": reader.error_line, "definitions": reader.definitions}
    data |= {"uses": reader.uses, "routes": reader.routes, "expressions": list(reader.expressions)}
    return Parsed(reader.facts, Record({key: value for key, value in data.items() if value}))

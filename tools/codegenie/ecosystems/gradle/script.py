"""What a Gradle script says literally, in Groovy or Kotlin."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codegenie.ecosystems.properties import expand
from codegenie.syntax import braced_scripts
from codegenie.syntax.braced_scripts import Token

_REFERENCE = re.compile(r"\$\{([^{}]*)\}|\$([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)")
_PROPERTY_CALL = re.compile(r"""(?:property|findProperty|extra|ext|properties|get)[(\[]["']([\w.-]+)["'][)\]]$""")
_OWNER = re.compile(r"^(?:(?:rootProject|project|ext|extra)\.)+")
_VARIABLE_BLOCKS = {"ext", "project.ext", "extra.apply", "buildscript", "allprojects", "subprojects", "dependencies"}
_UNKNOWN = "${}"  # A reference that nothing defines.


class Statement(NamedTuple):
    tokens: list[Token]
    blocks: tuple[str, ...]  # The names of the blocks around it, outermost first. `project(":a")` is "project :a".

    @property
    def word(self) -> str:
        return self.tokens[0].text

    @property
    def line(self) -> int:
        return self.tokens[0].line

    @property
    def arguments(self) -> list[Token]:
        """With or without brackets, and without a trailing block."""
        rest = [token for token in self.tokens[1:] if not token.is_group("{")]
        return rest[0].inside if rest and rest[0].is_group("(") else rest


def flatten(tokens: list[Token], blocks: tuple[str, ...] = ()) -> Iterator[Statement]:
    for parsed in braced_scripts.statements(tokens):
        yield (statement := Statement(parsed, blocks))
        path = next(braced_scripts.strings(statement.arguments), None) if statement.word == "project" else None
        name = (
            parsed[1].text if statement.word == "val" and parsed[1:] else statement.word
        )  # `val jvmTest by getting {`
        for block in (token for token in parsed if token.is_group("{")):
            yield from flatten(block.inside, (*blocks, f"project {path.text}" if path else name))


def _assignments(statement: Statement) -> Iterator[tuple[str, list[Token]]]:
    tokens = statement.tokens[1:] if statement.word in ("def", "val", "var", "String", "final") else statement.tokens
    match tokens:
        case [Token("word", name), Token("mark", "="), Token("group", "[", _, entries)]:
            yield from ((f"{name}.{key}", value) for key, value in braced_scripts.arguments(entries)[1].items())
        case (
            [Token("word", name), Token("mark", "="), *value]
            | [Token("word", name), Token("mark", ":"), _, Token("mark", "="), *value]
            | [
                Token("word", "extra" | "ext"),
                Token("group", "[", _, [Token("string", name)]),
                Token("mark", "="),
                *value,
            ]
            | [Token("word", name), Token("word", "by"), Token("word", "extra"), Token("group", "(", _, value)]
            | [
                Token("word", "set" | "ext.set" | "extra.set"),
                Token("group", "(", _, [Token("string", name), _, *value]),
            ]
        ):
            yield name, value
        case [Token("word", "group" | "version" as name), Token("string") as text]:
            yield name, [text]


def variables(statements: list[Statement]) -> dict[str, str]:
    """Each as a template."""
    return {
        name if name == "rootProject.name" else _OWNER.sub("", name): _template(value) or _UNKNOWN
        for statement in statements
        if _VARIABLE_BLOCKS.issuperset(statement.blocks)
        for name, value in _assignments(statement)
    }


def _template(tokens: list[Token]) -> str | None:
    """A string, a name or a sum of these, as one string with references."""
    pieces = []
    for index, token in enumerate(tokens):
        if token.is_mark("+") != bool(index % 2) or token.kind == "group":
            return None
        if index % 2 == 0:
            pieces.append(token.text if token.kind == "string" or token.text[:1].isdigit() else f"${{{token.text}}}")
    return "".join(pieces) or None


class Values:
    def __init__(self, known: Mapping[str, str]) -> None:
        self._known = known

    def _lookup(self, expression: str) -> str | None:
        call = _PROPERTY_CALL.search(expression)
        return self._known.get(call[1] if call else _OWNER.sub("", expression.strip().removesuffix(".get()")))

    def expand(self, text: str | None) -> str | None:
        return expand(text, _REFERENCE, self._lookup)

    def of(self, tokens: list[Token] | None) -> str | None:
        return self.expand(_template(tokens or []))

    def coordinates(self, tokens: list[Token]) -> tuple[str, str | None] | None:
        """The name and version in `group:artifact:version`. The version alone may be unknown."""
        template = _template(tokens) or (tokens[0].text + _UNKNOWN if tokens[0].kind == "string" else "")
        if len(tokens) == 1 and tokens[0].kind == "word":
            template = self._lookup(tokens[0].text) or ""
        parts = (self.expand(template) or template).partition("@")[0].split(":")
        name = self.expand(":".join(parts[:2]))
        if len(parts) < 2 or not name:
            return None
        return name, (self.expand(parts[2]) or None) if parts[2:] else None

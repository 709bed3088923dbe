"""What a Java or Kotlin file declares, imports and mentions.

It gives {package, declares, expects, facades, imports: [[name, alias, line]], uses: {name: line}}.
A type or property is `name`, a function `name()`, and an extension or a use after a dot starts with `.`.
A qualified use is given whole.
"""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.languages.ecmascript import masking
from codegenie.languages.scanning import Lines
from codegenie.languages.unit import SourceUnit

_NAME = r"(?:[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+|`\w++`)"
_HEADER = re.compile(
    rf"""(?mx) (?:^|(?<=;)) [ \t]*+ (?P<keyword>package|import) \s++ (?:static\s++)? (?!module\s)
    (?P<name>{_NAME}(?:\s*+\.\s*+(?:{_NAME}|\*))*+) (?:[ \t]++as[ \t]++(?P<alias>{_NAME}))?""".encode()
)
_TYPE = (
    rf"\b(?<![.:])(?:class|interface|object|typealias|enum(?!\s+class)|record(?=\s+\w+\s*[(<]))[ \t]++(?P<type>{_NAME})"
)
_GENERICS = r"<(?:->|[^<>{}=;]|<(?:->|[^<>{}=;]|<[^<>{}=;]*+>)*+>)*+>"
_RECEIVER = rf"(?:(?:{_NAME}(?:{_GENERICS})?|\((?:[^()\n]|\([^()\n]*+\))*+\))\??\.)*+"
_MEMBER = rf"\b(?P<keyword>fun|val|var)\b(?!\s+interface\b)\s*+(?:{_GENERICS}\s*+)?(?P<receiver>{_RECEIVER})(?P<member>{_NAME})"
_DECLARATION = {
    "java": re.compile(rf"[{{}}()]|{_TYPE}".encode()),
    "kotlin": re.compile(rf"[{{}}()]|{_TYPE}|{_MEMBER}".encode()),
}
_CHAIN = re.compile(
    rf"(?<![\w$])(?P<dot>(?<!\.)\.\s*+)?(?P<names>{_NAME}(?:\.{_NAME})*+)(?P<call>[ \t]*+[({{<])?".encode()
)
_PARAMETER = re.compile(rf"(?<![\w$])({_NAME})\s*+(?::(?!:)|->|=(?!=)|in\b)".encode())
_INFIX = re.compile(rb"\binfix\b")
_FACADE = re.compile(rb'@file:\s*JvmName\(\s*"(\w+)"')
_MODIFIER_BYTES = 200


def _text(name: bytes) -> str:
    return "".join(name.decode(errors="replace").replace("`", "").split())


def _declarations(code: bytes, grammar: str) -> Iterator[tuple[str, list[bytes] | None]]:
    """Each declared name, with the words before it if it stands at the top level."""
    depth = 0
    for found in _DECLARATION[grammar].finditer(code):
        if not found.lastgroup:
            depth = max(0, depth + (1 if found[0] in b"{(" else -1))
            continue
        before = code[max(0, found.start() - _MODIFIER_BYTES) : found.start()].rpartition(b"\n")[2]
        name = _text(found[found.lastgroup])
        if not found["type"]:
            is_infix = _INFIX.search(before)  # Its use looks like a property's.
            name = "." * bool(found["receiver"] and not is_infix) + name
            name += "()" * (found["keyword"] == b"fun" and not is_infix)
        yield name, before.split() if depth == 0 else None


def _mentions(found: re.Match[bytes], grammar: str) -> Iterator[str]:
    names = _text(found["names"]).split(".")
    if not found["dot"]:
        if names[0][0].isupper():
            yield names[0]
        elif any(name[0].isupper() for name in names):
            yield ".".join(names[: 1 + next(index for index, name in enumerate(names) if name[0].isupper())])
    if grammar == "kotlin":
        for index, name in enumerate(names):
            is_call = found["call"] and index == len(names) - 1
            yield "." * bool(index or found["dot"]) + name + "()" * bool(is_call)


def _uses(code: bytes, grammar: str, own: set[str]) -> dict[str, int]:
    lines = Lines(code)
    uses: dict[str, int] = {}
    seen = set()
    for found in _CHAIN.finditer(code):
        if found[0] not in seen:
            seen.add(found[0])
            for name in _mentions(found, grammar):
                if name not in own and name not in uses:
                    uses[name] = lines.at(found.start("names"))
    return uses


def extract(unit: SourceUnit) -> dict[str, object]:
    is_kotlin = unit.grammar == "kotlin"
    code = masking.kotlin(unit.code) if is_kotlin else masking.java(unit.code)
    lines, package, imports = Lines(code), "", []
    for found in _HEADER.finditer(code):
        name = _text(found["name"])
        if found["keyword"] == b"package":
            package = name
        else:
            alias = _text(found["alias"]) if found["alias"] else name.rpartition(".")[2]
            imports.append((sdk.Identifier(name), sdk.Identifier(alias), lines.at(found.start("keyword"))))
    body = _HEADER.sub(lambda found: b"\n" * found[0].count(b"\n"), code)
    declarations = list(_declarations(body, unit.grammar))
    visible = [(name, words) for name, words in declarations if words is not None and b"private" not in words]
    declares, own = {name for name, _ in visible}, {name for name, _ in declarations}
    stem = sdk.name_of(unit.path).rpartition(".")[0]
    facades = []
    if is_kotlin:
        own.update(_text(name) for name in _PARAMETER.findall(body) if not name[:1].isupper())
        own.update([f".{name}" for name in own if not name[0].isupper()])
        if any(not name[0].isupper() or name.endswith(")") or name.isupper() for name in declares):
            facade = _FACADE.search(unit.code)  # The class by which Java calls the file's functions.
            facades.append(_text(facade[1]) if facade else f"{stem[:1].upper()}{stem[1:]}Kt")
    elif stem.isidentifier():
        declares.add(stem)  # Even if unbalanced brackets hide that it stands at the top level.
    return {
        "package": sdk.Identifier(package),
        "declares": [] if unit.path.endswith(".kts") else [*map(sdk.Identifier, sorted({*declares, *facades}))],
        "expects": sorted({sdk.Identifier(name) for name, words in visible if b"expect" in words}),
        "facades": [*map(sdk.Identifier, facades)],
        "imports": imports,
        "uses": _uses(body, unit.grammar, own),
    }

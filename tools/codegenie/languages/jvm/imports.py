"""What a Java or Kotlin file declares, imports and mentions, for the import graph.

A type or property is `name`, a function `name()`, and an extension or a use after a dot starts with `.`.
A qualified use is given whole.
"""

import re
from collections.abc import Iterator

from codegenie.languages import records
from codegenie.languages.extraction.dialect import child_of_type
from codegenie.languages.extraction.reading import Reading
from codegenie.languages.extraction.scopes import Draft
from codegenie.languages.jvm.resolver import JvmFile
from codegenie.languages.unit import SourceUnit
from codegenie.sdk import Identifier

_FACADE = re.compile(r'@file:\s*JvmName\(\s*"(\w+)"')


def _modifiers(draft: Draft, reading: Reading) -> list[str]:
    modifiers = child_of_type(draft.node, "modifiers")
    return reading.text(modifiers).split() if modifiers else []


def _declared_name(draft: Draft) -> str:
    dot = "." if draft.flags & records.EXTENDS_OTHERS else ""
    return f"{dot}{draft.name}()" if draft.kind in records.CALLABLE_KINDS else dot + draft.name


def _mentions(reading: Reading, *, is_kotlin: bool) -> Iterator[tuple[int, str]]:
    for name, use in reading.all_uses():
        if use.flags & (records.IMPORT | records.KEY | records.INDIRECT):
            continue
        start, names = reading.expressions.chain(use.expression)
        is_free, brackets = start == records.FREE, "()" if use.flags & records.CALL else ""
        if is_free and name[0].isupper() and not any(outer[0].isupper() for outer in names[:-1]):
            yield use.line, ".".join(names)
        if is_kotlin and start != records.ROOT:
            yield use.line, f"{name}{brackets}" if is_free and len(names) == 1 else f".{name}{brackets}"


def facts_of(reading: Reading, unit: SourceUnit) -> JvmFile:
    is_kotlin, stem = unit.grammar == "kotlin", unit.name.rpartition(".")[0]
    named = [draft for draft in reading.drafts if draft.name and (is_kotlin or draft.kind in records.TYPE_KINDS)]
    visible = [
        draft for draft in named if not draft.parent and not draft.flags & (records.FILE_PRIVATE | records.LOCAL)
    ]
    declares = {_declared_name(draft) for draft in visible}
    own = {_declared_name(draft) for draft in named}
    own |= {f".{name}" for name in own if not name[0].isupper()}
    facades = []
    if is_kotlin and any(draft.kind not in (*records.TYPE_KINDS, "type") for draft in visible):
        facade = _FACADE.search(unit.text)  # The class by which Java calls the file's functions.
        facades.append(facade[1] if facade else f"{stem[:1].upper()}{stem[1:]}Kt")
    if stem.isidentifier() and (not is_kotlin or reading.root.has_error):
        declares.add(stem)  # Even if a syntax error hides it.
    uses: dict[str, int] = {}
    for line, name in sorted(_mentions(reading, is_kotlin=is_kotlin)):
        if name not in own:
            uses.setdefault(name, line)
    expected = (draft for draft in visible if "expect" in _modifiers(draft, reading))
    return JvmFile(
        package=Identifier(reading.namespace),
        declares=[] if unit.path.endswith(".kts") else [*map(Identifier, sorted({*declares, *facades}))],
        expects=sorted({Identifier(_declared_name(draft)) for draft in expected}),
        facades=[*map(Identifier, facades)],
        imports=[(Identifier(name), Identifier(alias), line) for name, alias, line in reading.imports],
        uses=uses,
    )

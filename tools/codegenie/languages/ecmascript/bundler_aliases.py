"""The `alias` setting of a Vite, webpack or similar config, as far as it is literal."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codegenie import sdk
from codegenie.languages.ecmascript.arguments import UNKNOWN, possible_texts
from codegenie.languages.unit import SourceUnit
from codegenie.sdk.paths import name_of
from codegenie.syntax.trees import text_of

_CONFIG_NAME = re.compile(r"(?:vite|vitest|webpack|rspack|rsbuild|vue|craco|svelte)(?:\.\w+)?\.config(?:\.\w+)+")
_KEY = re.compile(rb"alias\b")
_PATH = re.compile(
    r"""(?x) (?:(?:\w+\.)?(?:resolve|join)\( \s*(?:(?:__dirname|import\.meta\.dirname)\s*,\s*)?
    | (?:fileURLToPath\(\s*)?new\ URL\( )?? \s* ["'`](?P<path>[^"'`$]*)["'`]
    (?:\s*,\s*import\.meta\.url)? [\s,)]* (?:\.pathname)?"""
)


def _properties(node: Node) -> dict[str, Node]:
    pairs = ((child.child_by_field_name("key"), child.child_by_field_name("value")) for child in node.named_children)
    return {text_of(key).strip("\"'"): value for key, value in pairs if key and value}


def _entries(table: Node) -> Iterator[tuple[str, Node]]:
    if table.type == "object":
        yield from _properties(table).items()
    for entry in map(_properties, table.named_children if table.type == "array" else []):
        if "find" in entry and "replacement" in entry:
            yield from ((name, entry["replacement"]) for name in possible_texts(entry["find"]) if UNKNOWN not in name)


def _target(value: Node, config: str) -> str | None:
    """A path from the config's folder. Except to SvelteKit, a plain string that is not a path names a package."""
    computed = next(iter(possible_texts(value)), UNKNOWN)
    if value.type == "string":
        computed = computed.removesuffix("/*")
    if (computed.startswith((".", "/")) or config.startswith("svelte.")) and UNKNOWN not in computed:
        return computed.lstrip("/")
    found = _PATH.fullmatch(text_of(value)) if value.type != "string" else None
    return found["path"] if found else None


def _jest_aliases(unit: SourceUnit) -> Iterator[tuple[str, str]]:
    from codegenie.languages.ecmascript.aliases import jest_alias

    for found in re.finditer(rb"moduleNameMapper", unit.code):
        pair = unit.root.descendant_for_byte_range(*found.span())
        while pair and pair.type != "pair":
            pair = pair.parent
        table = pair.child_by_field_name("value") if pair else None
        for pattern, value in _properties(table).items() if table else ():
            if alias := jest_alias(pattern.replace("\\\\", "\\"), text_of(value).strip("[]\"'` ")):
                yield sdk.Identifier(alias[0]), sdk.Identifier(alias[1])


def extract(unit: SourceUnit) -> list[tuple[str, str]]:
    aliases = list(_jest_aliases(unit)) if name_of(unit.path).startswith("jest.") else []
    for found in _KEY.finditer(unit.code) if _CONFIG_NAME.fullmatch(name_of(unit.path)) else ():
        key = unit.root.descendant_for_byte_range(*found.span())
        table = key.parent.child_by_field_name("value") if key and key.parent and key.parent.type == "pair" else None
        for name, value in _entries(table) if table and text_of(key) == "alias" else ():
            if (target := _target(value, name_of(unit.path))) is not None:
                aliases.append(
                    (sdk.Identifier(name.removesuffix("/*").rstrip("/$")), sdk.Identifier(target.removesuffix("/*")))
                )
    return aliases

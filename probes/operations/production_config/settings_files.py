"""The files of settings that are named after production, and the examples of `.env` files."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.delivery.environments import PRODUCTION, environment_of
from codegenie.sdk.located import line_of, located
from codegenie.sdk.paths import name_of
from codegenie.syntax.dotenv import parse_dotenv
from codegenie.syntax.hcl import Evaluator, read_hcl
from codegenie_schemas.slices.production_config import ConfigSource, Kind, RequiredVariable
from probes.operations.production_config.settings import Entry, source

_EXAMPLE = re.compile(r"\.?env(?:\.\w+)?\.(?:example|sample|template|dist)|example\.env")
_PROPERTY = re.compile(r"[ \t]*+([^\s#!=:]++)[ \t]*+[=:]?[ \t]*+(.*)")


def _flattened(node: sdk.Node, name: str, path: str, line: int | None = None) -> Iterator[Entry]:
    """By dotted names. An item of a list goes by its `name` if it has one, as a variable does."""
    if node.is_mapping:
        for key, child in node.items():
            yield from _flattened(child, f"{name}.{key}".lstrip("."), path, line_of(key))
    elif node.is_list and len(node.texts()) < len(node.elements()):
        for index, child in enumerate(node.elements()):
            own = child["name"].text
            yield from _flattened(
                child["value"] or child, f"{name}.{own}" if own else f"{name}[{index}]", path, line_of(child.value)
            )
    elif node.texts():
        yield Entry(name, " ".join(node.texts()), path, line)


def _properties(file: sdk.SourceFile) -> Iterator[Entry]:
    continued = False
    for line, text in enumerate(file.text().split("\n"), start=1):
        found = None if continued else _PROPERTY.fullmatch(text)
        continued = text.endswith("\\")
        if found:
            yield Entry(found[1], None if continued else found[2].strip(), file.path, line)


def _entries(file: sdk.SourceFile) -> tuple[Kind, list[Entry]]:
    name = file.name.lower()
    if name.endswith(".tfvars"):
        return "tfvars", list(_flattened(sdk.Node(Evaluator({}).body(read_hcl(file))), "", file.path))
    if name.endswith(".properties"):
        return "application", list(_properties(file))
    if name.endswith((".json", ".yaml", ".yml")):
        documents = [file.jsonc()] if name.endswith(".json") else file.yaml_documents()
        settings = [
            sdk.Node(located(document, file.path))
            for document in documents
            if "apiVersion" not in document or "kind" not in document
        ]
        kind: Kind = (
            "application"
            if (name.startswith("app") and "values" not in name) or name_of(file.folder) == "config"
            else "values"
        )
        return kind, [entry for setting in settings for entry in _flattened(setting, "", file.path)]
    is_dotenv = ".env" in name and not name.endswith((".js", ".ts", ".enc", ".gpg", ".vault"))
    values = parse_dotenv(file.text(), file.path) if is_dotenv else {}
    return "dotenv", [Entry(key, str(value), file.path, value.line) for key, value in values.items()]


def production_settings(file: sdk.SourceFile, known: set[str]) -> list[ConfigSource]:
    if (
        environment_of(file.path) != PRODUCTION
        or _EXAMPLE.fullmatch(file.name.lower())
        or "/templates/" in f"/{file.path}"
    ):
        return []
    kind, entries = _entries(file)
    return source(file.path, kind, None, PRODUCTION, entries, known)


def example_variables(file: sdk.SourceFile) -> list[RequiredVariable]:
    is_example = _EXAMPLE.fullmatch(file.name.lower()) and environment_of(file.path) in (None, PRODUCTION)
    values = parse_dotenv(file.text(), file.path) if is_example else {}
    return [
        RequiredVariable(path=file.path, line=value.line, name=name, reason="example_file")
        for name, value in values.items()
    ]

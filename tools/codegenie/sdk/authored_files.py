"""Reads the lists in the files that users write, so that one wrong entry costs only itself."""

from collections.abc import Iterator
from typing import Literal, TypeVar

from codegenie import sdk
from codegenie_schemas.base import Model

M = TypeVar("M", bound=Model)
Tier = Literal["user", "repo", "org"]

_TIERS: tuple[Tier, ...] = ("user", "repo", "org")


def tier_of(file: sdk.SourceFile) -> Tier:
    if file.group == "policy" or file.path.startswith("@home/skills-org/"):
        return "org"
    return "user" if file.group else "repo"


def by_tier(files: list[sdk.SourceFile]) -> list[sdk.SourceFile]:
    """Those that win come first."""
    return sorted(files, key=lambda file: (_TIERS.index(tier_of(file)), not file.path.startswith(".codegenie/")))


def _nodes(file: sdk.SourceFile, key: str) -> list[sdk.Node]:
    documents = file.yaml_documents()
    for document in documents:
        if document.keys() != [key] or (document[key] and not document[key].is_list):
            raise sdk.InputError(
                f"The file must hold a list under `{key}`, and nothing else", document.line, "schema_error"
            )
    return [node for document in documents for node in document[key].elements()]


def entries(probe: sdk.Probe, file: sdk.SourceFile, key: str, model: type[M]) -> Iterator[tuple[M, int | None] | None]:
    """Each entry with its line, and None for each entry, or file, that was refused with a warning."""
    try:
        nodes = _nodes(file, key)
    except sdk.InputError as error:
        probe.warn(error.code, error.message, file.path, error.line)
        yield None
        return
    for node in nodes:
        try:
            yield sdk.validated(node, model), node.line
        except sdk.InputError as error:
            message = error.message.replace("The file", "The entry", 1)
            probe.warn(error.code, f"{message}; entry skipped", file.path, error.line)
            yield None

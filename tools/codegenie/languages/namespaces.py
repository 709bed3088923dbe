"""Imports in a language where a file is reached by the qualified name of what it declares, and not by its path."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, TypedDict

from codegenie import sdk
from codegenie.languages import records
from codegenie.sdk.paths import nearest

if TYPE_CHECKING:
    from codegenie.languages.extraction.reading import Reading


class NamedFile(TypedDict):
    declares: list[str]
    uses: list[tuple[str, str | None, int]]  # A dotted name, the namespace that it is used in or None if whole, a line.
    imports: list[tuple[str, str, int]]  # As `Reading.imports`.


def _joined(*names: str | None) -> str:
    return sdk.Identifier(".".join(filter(None, names)))


def facts_of(reading: "Reading") -> NamedFile:
    declared = (
        draft
        for draft in reading.drafts
        if not draft.flags & records.LOCAL
        and (draft.kind in (*records.TYPE_KINDS, "type") or not draft.parent or draft.parent.kind == "namespace")
    )
    uses: dict[tuple[str, str | None], int] = {}
    for _, use in reading.all_uses():
        start, names = reading.expressions.chain(use.expression)
        if start in (records.FREE, records.ROOT) and not use.flags & records.INDIRECT:
            context = reading.expressions.context_of(use.expression)
            inner = reading.drafts[context].qualified if context >= 0 else None
            key = _joined(*names), _joined(reading.namespace, inner) if start == records.FREE else None
            uses[key] = min(use.line, uses.get(key, use.line))
    return NamedFile(
        declares=sorted(
            {_joined(reading.namespace, draft.qualified) for draft in declared if draft.kind != "namespace"}
        ),
        uses=[(name, namespace, line) for (name, namespace), line in uses.items()],
        imports=[(sdk.Identifier(name), sdk.Identifier(bound), line) for name, bound, line in reading.imports],
    )


def outward(namespace: str) -> Iterator[str]:
    """It, and each namespace around it, down to the empty one."""
    while namespace:
        yield namespace
        namespace = namespace.rpartition(".")[0]
    yield ""


class Declarers:
    def __init__(self, files: Mapping[str, NamedFile], projects: frozenset[str]) -> None:
        self.projects = projects
        self._files: dict[str, list[str]] = defaultdict(list)
        for path, file in files.items():
            for name in file["declares"]:
                self._files[name].append(path)
        self.namespaces = {outer for name in self._files for outer in outward(name.rpartition(".")[0])}

    def of(self, name: str, user: str) -> list[str]:
        """Those in the user's own project, if it has any."""
        paths = self._files.get(name, [])
        project = nearest(user, self.projects) if len(paths) > 1 else None
        return [path for path in paths if project and nearest(path, self.projects) == project] or paths

    def first(self, name: str, namespaces: list[str], user: str) -> list[str]:
        """The files of the name in the first namespace that has it."""
        return next(filter(None, (self.of(f"{outer}.{name}" if outer else name, user) for outer in namespaces)), [])

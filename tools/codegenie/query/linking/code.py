"""What the linker needs of a context, and its view of one file."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from codegenie.languages.records import LOCAL, Definition, Linking, Record, linking_of
from codegenie.syntax.languages import language_of


class Definer(NamedTuple):
    file: str
    number: int
    space: str  # The file's namespace and the definition's container, joined with dots.


class Code(Protocol):
    def record(self, file: str) -> Record | None: ...

    def holders(self, name: str) -> Sequence[str]:
        """The files that have a use under this name, unless it can only be of their own definition."""

    def holders_for(self, name: str, exporters: Collection[str]) -> Sequence[str]:
        """The same, without those that only import the name from third parties, or from other modules that define and export it."""

    def definers(self, name: str) -> Sequence[Definer]:
        """Its definitions, but for those in functions."""

    def modules(self, file: str) -> Mapping[str, Sequence[str]]:
        """The files of each specifier: none if it is unresolved. A third party's is left out."""

    def imports(self, file: str) -> Collection[str]: ...

    def importers(self, file: str) -> Collection[str]: ...

    def may_import(self, file: str) -> Collection[str]:
        """The files with a computed or unresolved import that could lead to it."""


def space_of(record: Record, definition: Definition) -> str:
    return ".".join(filter(None, (record.namespace, definition.container)))


def reader_of(path: str) -> str:
    language = language_of(path)
    return (language and language.reader) or ""


def label_of(record: Record, definition: Definition, reader: str) -> str:
    """Its name after those of the types around it. A namespace that many files share is left out, as a package is."""
    linking, outer = linking_of(reader) if reader else Linking(), definition
    while outer.parent >= 0 and linking.shared_namespaces and not linking.dynamic:
        outer = record.definitions[outer.parent]
        if outer.kind == "namespace":
            return definition.qualified.removeprefix(f"{outer.qualified}.")
    return definition.qualified


class File:
    """A file that has no record is an empty one."""

    def __init__(self, path: str, code: Code) -> None:
        record = code.record(path)
        self.path, self.exists, self.record, self._code = path, record is not None, record or Record({}), code
        self.reader = reader_of(path)
        self.linking = linking_of(self.reader) if self.reader else Linking()
        self.expressions = self.record.expressions

    @cached_property
    def modules(self) -> Mapping[str, Sequence[str]]:
        return self._code.modules(self.path)

    @cached_property
    def children(self) -> dict[tuple[int, str], list[int]]:
        """The definitions by their parent and name. One that belongs to a type elsewhere is not its parent's."""
        children = defaultdict(list)
        definitions = self.record.definitions
        for number, found in enumerate(definitions):
            is_member = found.parent >= 0 and definitions[found.parent].kind not in ("namespace", "function", "method")
            if not found.owner and (is_member or not found.flags & LOCAL):
                children[found.parent, found.name].append(number)
        return dict(children)

    @cached_property
    def exports(self) -> dict[tuple[int, str], list[int]]:
        """Their expressions, by scope and name."""
        exports = defaultdict(list)
        for export in self.record.exports:
            exports[export.scope, export.name].append(export.expression)
        return dict(exports)

"""The linker's view of an index. It is made once for an index, so what one question links the next need not."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from codegenie.languages.records import Record
from codegenie.query.impact.imports import GapFinder
from codegenie.query.linking.code import Definer
from codegenie.query.linking.linker import Linker
from codegenie.query.snapshot import range_under
from codegenie.query.store.index import Index

_MOST_FILES_KEPT = 20_000


class StoredCode:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._linker = Linker(self)
        self._loaded = 0
        self._may_import: dict[str, set[str]] = {}

    @property
    def linker(self) -> Linker:
        """A new one once the old holds very many records."""
        if self._loaded > _MOST_FILES_KEPT:
            self._linker, self._loaded = Linker(self), 0
        return self._linker

    @cached_property
    def partial(self) -> dict[str, int]:
        """The files that parsed only in part, each with the first line that did not."""
        return dict(self._index.rows("SELECT file, error_line FROM records WHERE error_line > 0"))

    def record(self, file: str) -> Record | None:
        self._loaded += 1
        found = self._index.column("SELECT json FROM records WHERE file = ?", file)
        return Record(json.loads(found[0])) if found else None

    def _holders(self, name: str) -> dict[str, list[str] | None]:
        groups = self._index.column("SELECT files FROM holders WHERE name = ?", name)
        return {file: sources for files in groups for file, sources in json.loads(files).items()}

    def holders(self, name: str) -> Sequence[str]:
        return sorted(self._holders(name))

    def holders_for(self, name: str, exporters: Collection[str]) -> Sequence[str]:
        sql = "SELECT file FROM definitions WHERE name = ?1 AND qualified = ?1 AND exported"
        rivals = set(self._index.column(sql, name)).difference(exporters)

        def takes_only_rivals(file: str, sources: list[str]) -> bool:
            modules = self.modules(file)
            return all(
                source not in modules or (modules[source] and rivals.issuperset(modules[source])) for source in sources
            )

        return sorted(
            file for file, sources in self._holders(name).items() if not (sources and takes_only_rivals(file, sources))
        )

    def definers(self, name: str) -> Sequence[Definer]:
        sql = "SELECT file, number, space FROM definitions WHERE name = ? AND space NOT NULL ORDER BY file, number"
        return [*map(Definer._make, self._index.rows(sql, name))]

    def modules(self, file: str) -> Mapping[str, Sequence[str]]:
        found = self._index.column("SELECT specifiers FROM modules WHERE file = ?", file)
        return dict(json.loads(found[0])) if found else {}

    def imports(self, file: str) -> Collection[str]:
        return self._index.column("SELECT target FROM imports WHERE importer = ?", file)

    def importers(self, file: str) -> Collection[str]:
        return self._index.column("SELECT importer FROM imports WHERE target = ?", file)

    def _loaders(self, file: str) -> Iterator[str]:
        """The files that get it as a value that linking cannot follow, or that pytest gives its fixtures."""
        column, (folder, _, name) = self._index.column, file.rpartition("/")
        yield from column("SELECT importer FROM imports WHERE target = ? AND kind = 'dynamic'", file)
        yield from column("SELECT user FROM file_references WHERE place = ? AND kind IN ('names', 'loads')", file)
        is_plugin = column(
            "SELECT 1 FROM test_inputs WHERE file = ?1 UNION SELECT 1 FROM file_references WHERE place = ?1 AND kind = 'loads'",
            file,
        )
        if name == "conftest.py" or (is_plugin and name.endswith(".py")):
            below = range_under(folder if folder and not is_plugin else ".")
            sql = "SELECT path FROM files WHERE path > ? AND path < ? AND (path GLOB '*conftest.py' OR path IN (SELECT path FROM tests))"
            yield from column(sql, *below)

    def may_import(self, file: str) -> Collection[str]:
        if file not in self._may_import:
            computed = (gap.importer for gap in GapFinder(self._index).new_gaps(file) if gap.line)
            self._may_import[file] = {*computed, *self._loaders(file)}
        return self._may_import[file]

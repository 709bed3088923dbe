"""The edges between files, and the imports that could be edges but were not resolved."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from codegenie.languages.records import linking_of
from codegenie.query.impact.layout import Layout
from codegenie.query.linking.code import reader_of
from codegenie.query.snapshot import range_under
from codegenie.query.store.index import Index
from codegenie.syntax.languages import family_of

_VERBS = {"value": "imports", "dynamic": "imports at run time", "type": "imports types from"}


def importers_of(index: Index, file: str) -> Iterator[tuple[str, str, int]]:
    """Each with a verb for how, and the line."""
    for importer, kind, line in index.rows("SELECT importer, kind, line FROM imports WHERE target = ?", file):
        yield importer, _VERBS[kind], line


def embedded_importers(index: Index, file: str) -> list[str]:
    """The templates and scripts that may import it, or its folder."""
    return index.column("SELECT user FROM embedded_imports WHERE place IN (?, ?)", file, posixpath.dirname(file))


def holds_code_of(index: Index, families: Collection[str | None], file: str) -> bool:
    """Whether it is a template or script with code of one of these families, or of any."""
    found = index.column("SELECT family FROM embedded_names WHERE user = ? LIMIT 1", file)
    return any(family is None or family in families for family in found)


def runs_with(index: Index, file: str) -> Iterator[tuple[str, str]]:
    """What runs this file with no import of it: its Go package, its header, and importers under an `__init__.py`."""
    folder, name = posixpath.dirname(file) or ".", posixpath.basename(file)
    if name.endswith(".go"):
        pattern = "*_test.go" if name.endswith("_test.go") else "*.go"
        unit = index.column("SELECT path FROM files WHERE folder = ? AND path GLOB ?", folder, pattern)
        yield from ((path, "is in one Go package with") for path in unit)
    for header in index.column("SELECT header FROM headers WHERE implementation = ?", file):
        yield header, "declares what is defined in"
    if name == "__init__.py" and folder != ".":
        sql = """SELECT importer FROM imports WHERE target > ?1 AND target < ?2 AND target GLOB '*.py'
            UNION SELECT path FROM tests WHERE path > ?1 AND path < ?2 AND path GLOB '*.py'"""
        yield from ((path, "loads a module under, and so runs,") for path in index.column(sql, *range_under(folder)))


class Unfollowed(NamedTuple):
    """An import that leads somewhere unknown, or a file whose imports are not known at all."""

    importer: str
    line: int | None
    code: str
    specifier: str | None = None


class ImportGaps:
    """Tells which of them could lead to a file."""

    def __init__(self, index: Index) -> None:
        self._layout = layout = index.view(Layout)
        # By family, and then by how the paths start that they could lead to.
        self._by_prefix: dict[str | None, dict[str, list[Unfollowed]]] = defaultdict(lambda: defaultdict(list))
        self._by_package: dict[tuple[str | None, str | None], list[Unfollowed]] = defaultdict(list)
        self._unread: dict[str | None, list[Unfollowed]] = defaultdict(list)
        for importer, line, specifier, reason, prefix in index.rows("SELECT * FROM import_gaps WHERE prefix NOT NULL"):
            gap, family = Unfollowed(importer, line, f"{reason}_import", specifier), family_of(importer)
            if reason == "unread":
                self._unread[family].append(Unfollowed(importer, None, "file_not_read"))
            elif prefix:
                self._by_prefix["protobuf" if family_of(prefix) == "protobuf" else family][prefix].append(gap)
            else:
                self._by_package[family, layout.package_of(importer)].append(gap)
        for path in index.column("SELECT path FROM files WHERE imports_read = 0"):
            self._unread[family_of(path)].append(Unfollowed(path, None, "language_not_read"))
        for path in index.column("SELECT file FROM records WHERE error_line > 0"):
            if not linking_of(reader_of(path)).imports_survive_errors:
                self._unread[family_of(path)].append(Unfollowed(path, None, "parse_error"))
        self._unread_by_package: dict[tuple[str | None, str | None], list[Unfollowed]] = {}
        self._prefix_lengths = sorted({len(prefix) for found in self._by_prefix.values() for prefix in found})

    def _unread_near(self, family: str | None, package: str | None) -> list[Unfollowed]:
        """A file can import from its own package and those that it depends on, and from anywhere if it has none."""
        if (family, package) not in self._unread_by_package:
            layout, unread = self._layout, self._unread[family]
            users = {None, *layout.with_consumers({package})} if package and unread else None
            near = [gap for gap in unread if users is None or layout.package_of(gap.importer) in users]
            self._unread_by_package[family, package] = near
        return self._unread_by_package[family, package]

    def groups_reaching(self, file: str) -> Iterator[list[Unfollowed]]:
        """Many files share a group, which is always the same list, so a walk need take each only once."""
        if family := family_of(file):
            prefixes, package = self._by_prefix[family], self._layout.package_of(file)
            starts = (file[:length] for length in self._prefix_lengths if length <= len(file))
            yield from (prefixes[start] for start in starts if start in prefixes)
            yield self._by_package[family, package]
            yield self._unread_near(family, package)


class GapFinder:
    """For one walk: gives each gap once, for the first file that it could lead to."""

    def __init__(self, index: Index) -> None:
        self._gaps = index.view(ImportGaps)
        self._taken: set[int] = set()

    def new_gaps(self, file: str) -> Iterator[Unfollowed]:
        for group in self._gaps.groups_reaching(file):
            if id(group) not in self._taken:
                self._taken.add(id(group))
                yield from group

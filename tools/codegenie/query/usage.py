"""The uses of symbols, from a fresh SCIP index where that has the file and from linking elsewhere, and what could be missing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Literal, NamedTuple

from codegenie.languages import records
from codegenie.query.basis import Basis
from codegenie.query.impact.imports import GapFinder, embedded_importers, holds_code_of
from codegenie.query.impact.layout import Layout
from codegenie.query.linking.stored import StoredCode
from codegenie.query.linking.uses import Found, Search
from codegenie.query.linking.values import Missing, Symbol, Unknown, symbols_in
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import SYMBOLS, Definition, Subject, Subjects, parse_name, unknown_symbol
from codegenie.syntax.languages import ecosystem_of, family_of, language_of

Evidence = Literal["index", "linked", "name"]
PARTLY_PARSED = "the syntax of {} was understood only in part"

_OCCURRENCES = "FROM occurrences JOIN documents ON id = document"
# A call to an interface's method may reach any implementation of it.
_USES = f"""SELECT path, line, col, is_import, enclosing {_OCCURRENCES} WHERE symbol IN (
    SELECT ?1 UNION SELECT target FROM implementations JOIN symbols ON id = target
    WHERE implementations.symbol = ?1 AND kind = 'method')"""
_RESOLVED_AT = """SELECT 1 FROM occurrences AS use JOIN symbols ON id = use.symbol
    WHERE document = ? AND use.line = ? AND col = ? AND file NOT NULL"""
_CALLEES = f"SELECT symbol, path, line, col {_OCCURRENCES} WHERE NOT is_import AND enclosing = ?"


class Place(NamedTuple):
    file: str
    line: int
    col: int
    evidence: Evidence
    is_call: bool
    """SCIP does not tell a call from another use, so there a function that is passed on counts as called."""
    other: Symbol | Definition | None
    """The definition that the use lies in; for a callee, that callee."""
    is_indirect: bool = False


def _in_order(places: Iterable[Place]) -> list[Place]:
    return sorted(places, key=lambda place: (place.evidence == "name", place[:3]))


def has_records(snapshot: Snapshot) -> bool:
    return not snapshot.index.note("lacks_records")


def records_basis(snapshot: Snapshot) -> Basis:
    """For a question about all of the code."""
    basis = Basis(snapshot).needs(
        "symbol_graph", losses=lambda path: path not in snapshot.index.view(StoredCode).partial
    )
    return (
        basis
        if has_records(snapshot)
        else basis.lacks("the context has no records of code: gather again, or leave a target in its context")
    )


def unread_files(snapshot: Snapshot) -> list[str]:
    return snapshot.index.column("SELECT path FROM files WHERE imports_read = 0")


class Usage:
    """For one question. It notes what it searched, so that `basis` names only the gaps that bear on that."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._rows = snapshot, snapshot.index.rows
        self.subjects = Subjects(snapshot)
        self._code, self._linker = snapshot.index.view(StoredCode), self.subjects.linker
        self._homes: set[str] = set()  # The files that define or pass on what was asked about.
        self._searched: set[str] = set()
        self._indexed_alone: list[Subject] = []
        self._is_overruled = False
        self._embedded_users: set[str] = set()
        self._called_unnamed: set[str] = set()
        self._passed_on: set[tuple[str, int]] = set()
        self._made: set[str] = set()  # The files of the classes and constructors that were searched for.

    def subject(self, text: str) -> Subject:
        """A name that nothing here defines, such as a library's, is a subject with no definition."""
        if subject := self.subjects.find(text):
            return subject
        name = parse_name(self._snapshot, text)
        if has_records(self._snapshot) and (name.file or not self._code.holders(name.last)):
            raise unknown_symbol(self._snapshot, text)
        return Subject(str(name), (), ())

    @cached_property
    def _is_index_fresh(self) -> bool:
        """One that only leaves files out is right about those that it has."""
        freshness = self._snapshot.index.envelope["index_health"].get("scip", {}).get("freshness")
        return not freshness or freshness["kind"] == "fresh" or freshness["reason"]["kind"] == "coverage_gap"

    @cached_property
    def _documents(self) -> dict[str, tuple[int, str | None]]:
        """Each indexed file's number, and its project if the gather indexed it."""
        return {path: (number, project) for number, path, project in self._rows("SELECT * FROM documents")}

    def _prebuilt_files(self) -> set[str]:
        return {path for path, (_, project) in self._documents.items() if project is None}

    def _projects_of(self, subject: Subject) -> set[str | None]:
        return {self._documents[row.file][1] if row.file else None for row in subject.indexed}

    def _unknown_to_index(self, linked: list[Place], indexed: list[Place], subject: Subject) -> Iterator[Place]:
        """A prebuilt index has the last word on its files. A gather's indexer sees one project, with nothing
        installed, so it overrules only a guess by name, at a place that it resolved within the subject's project."""
        projects = self._projects_of(subject)
        # The two may count columns in different units.
        unmatched = Counter(place[:2] for place in {place[:3] for place in linked})
        unmatched.subtract(place[:2] for place in {place[:3] for place in indexed})
        known = {place[:3] for place in indexed}
        for place in linked:
            if place[:3] in known or unmatched[place[:2]] <= 0:
                continue
            number, project = self._documents.get(place.file, (None, ""))
            is_overruled = project in projects and (
                project is None or (place.evidence == "name" and self._rows(_RESOLVED_AT, number, *place[1:3]))
            )
            if not is_overruled:
                yield place

    def _uses_index(self, subject: Subject) -> bool:
        if subject.indexed and not subject.written:
            self._indexed_alone.append(subject)
        return bool(subject.indexed) and (self._is_index_fresh or not subject.written)

    def _definition(self, number: int | None) -> Definition | None:
        return None if number is None else Definition._make(self._rows(f"{SYMBOLS} WHERE id = ?", number)[0])

    def _by_name(self, name: str) -> Iterator[Found]:
        for path in self._code.holders(name):
            self._searched.add(path)
            self._homes.add(path)
            file = self._linker.names.file(path)
            for use in file.record.uses(name):
                if not use.flags & records.KEY and not symbols_in(self._linker.meaning(file, use.expression)):
                    yield Found(path, use, "name")

    def _linked(self, subject: Subject) -> Iterable[Found]:
        if not subject.written:
            is_foreign = not any(row.file for row in subject.indexed)
            return (
                self._by_name((subject.indexed[0].qualified if subject.indexed else subject.label).rpartition(".")[2])
                if is_foreign
                else ()
            )
        search = Search(self._linker, list(subject.written))
        found = search.uses()
        self._homes |= search.exporters
        self._searched |= search.searched
        self._called_unnamed.update([subject.written[0].file] if search.is_called_unnamed else [])
        self._passed_on |= search.passed_on
        self._made.update([subject.written[0].file] if search.is_made else [])
        self._embedded_users.update(self._embedded_users_of(search))
        return found

    def _embedded_users_of(self, search: Search) -> Iterator[str]:
        """The templates and scripts that hold its name, and could mean it."""
        index, layout = self._snapshot.index, self._snapshot.index.view(Layout)
        importers = {user for home in search.exporters for user in embedded_importers(index, home)}
        homes = {(family_of(home), layout.package_of(home)) for home in search.exporters}
        for user, family in self._rows("SELECT user, family FROM embedded_names WHERE name = ?", search.name):
            is_near = any(family in (None, own) and layout.package_of(user) in (None, at) for own, at in homes)
            if user in importers or (is_near and (search.is_member or (family and search.needs_no_import))):
                yield user

    def uses(self, subject: Subject) -> list[Place]:
        places = []
        for path, use, evidence in self._linked(subject):
            within = Symbol(path, use.enclosing) if use.enclosing >= 0 else None
            is_call, is_indirect = bool(use.flags & records.CALL), bool(use.flags & records.INDIRECT)
            places.append(Place(path, use.line, use.col, evidence, is_call, within, is_indirect))
        if self._uses_index(subject):
            self._is_overruled = self._is_overruled or None in self._projects_of(subject)
            indexed = [
                Place(path, line, col, "index", not is_import, self._definition(enclosing))
                for row in subject.indexed
                for path, line, col, is_import, enclosing in self._rows(_USES, row.number)
            ]
            places = [*indexed, *self._unknown_to_index(places, indexed, subject)]
        return _in_order({place[:3]: place for place in places}.values())

    def _linked_callees(self, symbol: Symbol) -> Iterator[Place]:
        names = self._linker.names
        file = names.file(symbol.file)
        self._searched.add(file.path)
        for name in file.record.used_names:
            for use in file.record.uses(name):
                if use.enclosing != symbol.number or not use.flags & records.CALL:
                    continue
                values = self._linker.named_by(file, use.expression)
                linked = symbols_in(values)
                yield from (Place(file.path, use.line, use.col, "linked", True, callee) for callee in linked)
                if any(
                    isinstance(value, Unknown) or (isinstance(value, Missing) and not isinstance(value.of, str))
                    for value in values
                ):
                    namesakes = (
                        Symbol(path, number)
                        for group in names.spaces(file.reader, name).values()
                        for path, number, _ in group
                    )
                    possible = (
                        other
                        for other in namesakes
                        if other not in linked and (Unknown.LOST in values or names.definition(other).kind == "method")
                    )
                    yield from (Place(file.path, use.line, use.col, "name", True, callee) for callee in possible)

    def _indexed_callees(self, subject: Subject) -> Iterator[Place]:
        for row in subject.indexed:
            for number, path, line, col in self._rows(_CALLEES, row.number):
                callee = self._definition(number)
                if callee and (callee.kind in ("method", "macro") or (callee.kind == "term" and callee.end_line)):
                    yield Place(path, line, col, "index", True, callee)

    def callees(self, subject: Subject) -> list[Place]:
        linked = (place for symbol in subject.written for place in self._linked_callees(symbol))
        if not self._uses_index(subject):
            return _in_order(linked)
        indexed = list(self._indexed_callees(subject))
        if self._projects_of(subject) == {None}:
            return _in_order(indexed)
        return _in_order([*indexed, *self._unknown_to_index(list(linked), indexed, subject)])

    def _add_index_gaps(self, basis: Basis) -> None:
        """For a symbol that only an index has, nothing fills in the files that the index leaves out."""
        basis.index("scip").needs("scip_index")
        families = {family_of(row.file) for subject in self._indexed_alone for row in subject.indexed if row.file}
        basis.any_change(lambda path: family_of(path) in families)
        for path in self._snapshot.index.column("SELECT path FROM unindexed"):
            if family_of(path) in families:
                basis.gap("not_indexed", path, "no index covers {}, which could use it")
        homes = {project for subject in self._indexed_alone for project in self._projects_of(subject)}
        apart = {project for path, (_, project) in self._documents.items() if family_of(path) in families} - homes
        for project in sorted(filter(None, apart)):
            basis.gap("not_indexed", project, "{} is indexed apart, and could use it")

    def callers_basis(self) -> Basis:
        """A call may also stand where no use does."""
        basis = self.basis()
        for path, line in sorted(self._passed_on):
            basis.gap("passed_on", path, "what is taken as a value at {} may be called through that", line)
        for path in self._code.holders(records.UNNAMED_TYPE) if "dotnet" in map(family_of, self._made) else ():
            basis.gap("implicit_use", path, "a `new()` in {} does not name its type")
        for path in sorted(path for path in self._made if family_of(path) == "c"):
            basis.gap("implicit_use", path, "C++ calls a constructor of {} for members, copies and conversions too")
        return basis

    def basis(self) -> Basis:
        snapshot, basis = self._snapshot, Basis(self._snapshot)
        if self._indexed_alone:
            self._add_index_gaps(basis)
        elif not has_records(snapshot):
            return records_basis(snapshot)
        files = self._homes | self._searched
        families, ecosystems = set(map(family_of, files)), set(map(ecosystem_of, files))
        layout = snapshot.index.view(Layout)

        def is_a_setting(path: str) -> bool:
            language = language_of(path)
            return not (language and (language.reader or language.kind == "programming")) and layout.ecosystem_of(
                path
            ) in {None, *ecosystems}

        if files:
            basis.needs("symbol_graph", where=lambda path: family_of(path) in families, losses=lambda _: False)
            basis.uses("import_graph", where=is_a_setting)
            basis.changes_to("file_references", where=partial(holds_code_of, snapshot.index, families))
        overruled = self._prebuilt_files() if self._is_overruled else set()
        near = self._searched.union(*map(self._code.importers, self._homes)) if self._code.partial else set()
        for path in sorted(near.intersection(self._code.partial) - overruled):
            basis.gap("parse_error", path, PARTLY_PARSED, self._code.partial[path])
        finder = GapFinder(snapshot.index)
        for gap in (gap for home in sorted(self._homes) for gap in finder.new_gaps(home)):
            if gap.line is None and gap.code != "parse_error" and gap.importer not in overruled:
                basis.gap(gap.code, gap.importer, "the code of {} is not read, and could use it")
        for path in sorted(self._called_unnamed):
            basis.gap("implicit_use", path, "the language's own syntax may call what {} defines, without its name")
        for user in sorted(self._embedded_users):
            basis.gap("language_not_read", user, "the code in {} is not parsed, and holds that name")
        if target := snapshot.index.envelope.get("target"):
            basis.gap(
                "outside_target", target["path"], f"what lies outside the target {target['name']} is not searched"
            )
        return basis

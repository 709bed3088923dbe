"""Finds the uses of a symbol, and says of each how it is known."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from codegenie.languages import records
from codegenie.languages.records import DEFAULT_EXPORT, TYPE_KINDS, VALUE_KINDS, WHOLE_MODULE, Use
from codegenie.query.linking.code import File, reader_of
from codegenie.query.linking.linker import Linker
from codegenie.query.linking.spellings import is_called_unnamed, spellings_elsewhere
from codegenie.query.linking.values import (
    Instance,
    Missing,
    Module,
    Outside,
    Symbol,
    Unknown,
    Values,
    merged,
    symbols_in,
)

Evidence = Literal["linked", "name"]
# `related` is for a member above or below the target in a chain of overrides, where the call cannot run the target.
_Verdict = Evidence | Literal["related"] | None
_NO_VALUE = records.CALL | records.IMPORT | records.KEY | records.EXPORT
_PARAMETER_TYPES = re.compile(r",|\b(?:[A-Z]\w*|bool|boolean|byte|char|double|float|int|long|short|string)\b")


class Found(NamedTuple):
    file: str
    use: Use
    evidence: Evidence


class Search:
    """`targets` are the declarations of one symbol, such as its overloads."""

    def __init__(self, linker: Linker, targets: list[Symbol]) -> None:
        self._linker, self._names, self._code = linker, linker.names, linker.names.code
        self._targets = set(targets)
        self._home, self._definition = self._names.file(targets[0].file), self._names.definition(targets[0])
        self.name = self._definition.name
        owners = (owner for target in targets for owner in self._names.owners(target))
        is_module = not self._home.linking.dynamic or not self._home.linking.shared_namespaces
        self._owners = [
            *dict.fromkeys(
                owner for owner in owners if not (is_module and self._names.definition(owner).kind == "namespace")
            )
        ]
        self.is_member = bool(self._owners or self._definition.owner)
        self.is_called_unnamed = is_called_unnamed(self._home.path, self._definition)
        self.is_made = self._definition.kind in ("class", "struct", "constructor")
        self.needs_no_import = self._home.linking.shared_namespaces
        self.exporters = {target.file for target in targets}
        """The files that define it or pass it on."""
        self.searched: set[str] = set()
        """The files that hold one of its names."""
        self.passed_on: set[tuple[str, int]] = set()
        """The files and lines at which it, or the class that it makes, is taken as a value."""

    @cached_property
    def _ancestors(self) -> set[Symbol]:
        return {ancestor for owner in self._owners for ancestor in self._names.ancestors(owner)}

    @cached_property
    def _overridden(self) -> set[Symbol]:
        """A call of one of these may run the target."""
        if self._definition.kind == "constructor":
            return set()
        return {member for ancestor in self._ancestors for member in self._names.own_members(ancestor, self.name)}

    @cached_property
    def _heirs(self) -> list[Symbol]:
        """The classes that inherit the target as it is."""
        names, heirs, pending = self._names, [], list(self._owners)
        seen = set(pending)
        while pending:
            base = pending.pop()
            name = names.definition(base).name
            for path in {*self._code.holders(name), base.file}:
                for number, definition in enumerate(names.file(path).record.definitions):
                    is_derived = any(
                        written.rpartition(".")[2].rpartition(":")[2] == name for _, _, written, _ in definition.bases
                    )
                    if is_derived and (heir := Symbol(path, number)) not in seen and base in names.ancestors(heir):
                        seen.add(heir)
                        if self._targets.intersection(names.inherited(heir, self.name)):
                            heirs.append(heir)
                            pending.append(heir)
        return heirs

    @cached_property
    def _in_laws(self) -> set[Symbol]:
        """The other ancestors of its heirs, through which it may be called too."""
        return (
            {ancestor for heir in self._heirs for ancestor in self._names.ancestors(heir)}
            - self._ancestors
            - {*self._heirs}
        )

    def _is_only_declared(self, member: Symbol) -> bool:
        names = self._names
        in_interface = any(names.definition(owner).kind == "interface" for owner in names.owners(member))
        return in_interface or bool(names.definition(member).flags & records.BODILESS)

    @cached_property
    def _is_abstract(self) -> bool:
        """Whether a use of what implements it is a use of it."""
        return self._definition.kind in VALUE_KINDS or all(map(self._is_only_declared, self._targets))

    def _satisfies(self, interface: Symbol) -> bool:
        names = self._names
        if not self._home.linking.structural or interface in self._ancestors:
            return False
        definition, file = names.definition(interface), names.file(interface.file)
        if definition.kind not in ("interface", "type") and not any(
            base.written.endswith("Protocol") for base in definition.bases
        ):
            return False
        wanted = [
            name
            for (parent, name), numbers in file.children.items()
            if parent == interface.number and file.record.definitions[numbers[0]].kind == "method"
        ]
        is_like = bool(wanted) and self._definition.kind == "method"
        return is_like and any(all(names.inherited(owner, name) for name in wanted) for owner in self._owners)

    def _is_overload(self, other: Symbol) -> bool:
        """Whether a subclass's method has other parameters, and so leaves the target to be called."""
        if self._home.linking.dynamic:
            return False
        theirs = _PARAMETER_TYPES.findall((self._names.definition(other).signature or "").partition(")")[0])
        signatures = (self._names.definition(target).signature or "" for target in self._targets)
        return any(_PARAMETER_TYPES.findall(signature.partition(")")[0]) != theirs for signature in signatures)

    def _by_relative(self, other: Symbol, receivers: Values) -> _Verdict:
        """For a use that is linked to another member of the same name."""
        owners = self._names.owners(other)
        if any(owner in self._names.ancestors(theirs) for theirs in owners for owner in self._owners):
            if self._definition.kind == "constructor":
                return None
            return "linked" if self._is_abstract else "name" if self._is_overload(other) else "related"
        classes = [receiver.of if isinstance(receiver, Instance) else receiver for receiver in receivers] or list(
            owners
        )
        if other in self._overridden and not self._ancestors.intersection(classes):
            return "name" if self._in_laws.intersection(classes) else "related"
        if other in self._overridden:  # If it has a body of its own, that may be the one that runs.
            return "linked" if self._is_only_declared(other) else "name"
        return "name" if any(map(self._satisfies, owners)) or self._in_laws.intersection(classes) else None

    def _by_absence(self, missing: Missing) -> bool:
        """Whether a receiver whose type lacks the member could still be the target's."""
        kinds = {self._names.definition(owner).kind for owner in self._owners}
        if self._home.linking.open_interfaces and kinds & {"interface", "extension"}:
            return True
        if isinstance(missing.of, str):
            lineages = (self._names.lineage(owner) for owner in self._owners)
            return not self._owners or any(
                isinstance(base, Outside) and base.last == missing.of for lineage in lineages for base in lineage
            )
        lineage = self._names.lineage(missing.of)
        is_known = all(isinstance(base, Symbol) for base in lineage) and self._names.definition(missing.of).kind in (
            *TYPE_KINDS,
            "namespace",
        )
        # In C++ and Rust, a pointer of the repository's own passes a call on to what it points at.
        may_forward = self._home.reader in ("c", "rust") and (
            is_known or any(isinstance(base, Outside) and base.last.startswith("Deref") for base in lineage)
        )
        if (
            missing.of in self._ancestors
            or Unknown.ANYTHING in lineage
            or may_forward
            or (is_known and self._home.linking.dynamic)
        ):
            return True
        return missing.of in self._in_laws

    def _has_module(self, file: File) -> bool:
        """Whether the file may hold the target's module as a value of unknown type."""
        if any(file.path in self._code.may_import(exporter) for exporter in self.exporters):
            return True
        values = merged(self._linker.meaning(file, use.expression) for use in file.record.uses(DEFAULT_EXPORT))
        return any(isinstance(value, Module) and value.file in self.exporters for value in values)

    def _passes_module_on(self, file: File, name: str) -> bool:
        """Whether the module, which is filed under that name, is used more often than its members are."""
        uses = [use for use in file.record.uses(name) if not use.flags & records.IMPORT]
        is_module = {
            number
            for number in {use.expression for use in uses}
            for value in self._linker.meaning(file, number)
            if isinstance(value, Module) and value.file in self.exporters
        }
        members = (
            use
            for used in (file.record.used_names if is_module else ())
            for use in file.record.uses(used)
            if (expression := file.expressions[use.expression])[0] == records.MEMBER and expression[1] in is_module
        )
        return sum(use.expression in is_module for use in uses) > sum(not use.flags & records.IMPORT for use in members)

    @cached_property
    def _is_module_passed_around(self) -> bool:
        """Then a value of unknown type may be that module in any file."""
        for exporter in sorted(self.exporters):
            importers = set(self._code.importers(exporter))
            stem = exporter.removesuffix("/__init__.py").removesuffix(".py").rpartition("/")[2]
            name = stem if exporter.endswith(".py") else DEFAULT_EXPORT
            holders = sorted(importers.intersection(self._code.holders(name)))
            if any(self._passes_module_on(self._names.file(path), name) for path in holders):
                return True
        return False

    def _evidence(self, file: File, number: int, *, is_key: bool) -> _Verdict:
        values, expression = self._linker.named_by(file, number), file.expressions[number]
        if self._targets.intersection(values):
            return "linked"
        has_receiver = expression[0] == records.MEMBER
        if self._definition.flags & records.EXTENDS_OTHERS and has_receiver and not is_key and not symbols_in(values):
            return "name"
        # In C#, a property is often named for its type, and then the name may mean either.
        if file.reader == "csharp" and self._definition.kind in TYPE_KINDS and not has_receiver:
            kinds = {self._names.definition(other).kind for other in symbols_in(values)}
            if "field" in kinds:
                return "name"
        if not self.is_member:
            is_macro = self._definition.kind == "macro" and not has_receiver and not symbols_in(values)
            is_unsure = Unknown.ANYTHING in values and not is_key and not self._definition.flags & records.LOCAL
            is_lost = Unknown.LOST in values and not self._definition.flags & (records.LOCAL | records.FILE_PRIVATE)
            may_be_module = is_unsure and (self._has_module(file) or (has_receiver and self._is_module_passed_around))
            return "name" if is_macro or is_lost or may_be_module else None
        if is_key:
            return (
                "name"
                if self._is_abstract and (self._definition.kind in VALUE_KINDS or self._home.linking.structural)
                else None
            )
        if not (has_receiver or file.linking.shared_namespaces):
            return None
        receivers = self._linker.resolve(file, expression[1]) if has_receiver else ()
        relatives = {self._by_relative(other, receivers) for other in symbols_in(values)}
        if "linked" in relatives:
            return "linked"
        is_possible = any(
            isinstance(value, Unknown) or (isinstance(value, Missing) and self._by_absence(value)) for value in values
        )
        return "name" if is_possible or "name" in relatives else "related" if "related" in relatives else None

    def _other_names(self, file: File, name: str) -> Iterator[str]:
        """Those under which the file passes the target on."""
        for export in file.record.exports:
            expression = file.expressions[export.expression]
            is_candidate = (
                export.name != "*"
                and expression
                and (name in expression or expression[0] not in (records.MEMBER, records.FREE))
            )
            if is_candidate and self._targets.intersection(self._linker.named_by(file, export.expression)):
                self.exporters.add(file.path)
                if export.name != name or name == DEFAULT_EXPORT:
                    yield DEFAULT_EXPORT if export.name == WHOLE_MODULE else export.name

    def _in_file(self, file: File, name: str) -> Iterator[Found]:
        verdicts: dict[tuple[int, int], _Verdict] = {}
        for use in file.record.uses(name):
            if use.flags & records.FIXTURE and self.is_member and file.path != self._home.path:
                continue
            key = use.expression, use.flags & records.KEY
            if key not in verdicts:
                verdicts[key] = self._evidence(file, use.expression, is_key=bool(key[1]))
            verdict = verdicts[key]
            if verdict == "related":
                yield Found(file.path, use._replace(flags=use.flags & ~records.CALL), "name")
            elif verdict:
                yield Found(file.path, use if use.flags & _NO_VALUE else self._as_value(file, use), verdict)

    def _as_value(self, file: File, use: Use) -> Use:
        """To read a property is to call it. Anything else that can be called is noted as passed on."""
        if self._definition.flags & records.GETTER:
            return use._replace(flags=use.flags | records.CALL)
        kind = self._definition.kind
        if kind in ("function", "method") or (kind == "class" and use.flags & records.VALUE):
            self.passed_on.add((file.path, use.line))
        return use

    def _files_for(self, name: str, exporter: str) -> Iterable[str]:
        if name == DEFAULT_EXPORT:
            return (exporter, *self._code.importers(exporter), *self._code.may_import(exporter))
        if self._definition.flags & records.LOCAL and not self.is_member:
            return (exporter,)
        if self._definition.parent < 0 and not (
            self.is_member or self._home.linking.imports_are_exported or self._home.linking.shared_namespaces
        ):
            return (*self.exporters, *self._code.holders_for(name, self.exporters))
        return (*self.exporters, *self._code.holders(name))

    def _constructions(self) -> Iterator[Found]:
        """To make an instance is to call the constructor."""
        for made in (*self._owners, *self._heirs) if self._definition.kind == "constructor" else ():
            search = Search(self._linker, [made])
            yield from (found for found in search.uses() if found.use.flags & records.CALL)
            self.searched |= search.searched
            self.passed_on |= search.passed_on

    def _by_other_spellings(self) -> Iterator[Found]:
        for name, ending in spellings_elsewhere(self._home.path, self._definition):
            for path in (path for path in self._code.holders(name) if path.endswith(ending)):
                file = self._names.file(path)
                if ending == ".go" and not any("C" in expression for expression in file.expressions):
                    continue
                self.searched.add(path)
                for use in file.record.uses(name):
                    if not (use.flags & records.KEY or symbols_in(self._linker.named_by(file, use.expression))):
                        yield Found(path, use, "name")

    def uses(self) -> list[Found]:
        """Each place once, with its best evidence."""
        found, pending = [*self._constructions(), *self._by_other_spellings()], [(self.name, self._home.path)]
        done: set[tuple[str, str]] = set()
        while pending:
            name, exporter = pending.pop()
            for path in self._files_for(name, exporter):
                if (name, path) in done or reader_of(path) != self._home.reader:
                    continue
                done.add((name, path))
                self.searched.add(path)
                file = self._names.file(path)
                pending += [(other, path) for other in self._other_names(file, name)]
                found += self._in_file(file, name)
        definitions = ((target.file, self._names.definition(target)) for target in self._targets)
        own = {(path, definition.line, definition.col) for path, definition in definitions}
        best = {
            (item.file, item.use.line, item.use.col): item
            for item in sorted(found, key=lambda item: item.evidence == "linked")
        }
        return [best[place] for place in sorted(best.keys() - own)]

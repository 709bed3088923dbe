"""`operations`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.documents import entries_of
from codegenie.query.errors import UnknownSubject
from codegenie.query.impact.layout import load_route
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Tool, Verb
from codegenie.syntax.roles import role_by_name
from codegenie_schemas.slices.ownership import OwnershipFacts
from codegenie_schemas.slices.production_config import ProductionConfigFacts
from codegenie_schemas.slices.slo import SloFacts


@dataclass(frozen=True)
class Operation:
    kind: Literal["slo", "alert", "runbook", "on_call", "setting"]
    name: str
    path: str
    line: int | None = None
    detail: str | None = None


class _Finder:
    """With no workload, it finds everything."""

    def __init__(self, snapshot: Snapshot, workload: str | None) -> None:
        self._snapshot, self._index, self._workload = snapshot, snapshot.index, workload
        workloads = snapshot.index.view(load_route).workloads
        self._others = {found.name.lower() for found in workloads} - {(workload or "").lower()}
        self._files = {
            path for found in workloads if found.name == workload for path in (*found.definitions, *found.mounts)
        }
        self._slo = snapshot.index.facts(SloFacts) or SloFacts(objectives=[], runbooks=[])

    def _is_named(self, *texts: str | None) -> bool:
        """As a word of its own, and not within the name of another workload, as `pay` is in `pay-admin`."""
        if self._workload is None:
            return True
        own, text = self._workload.lower(), " ".join(filter(None, texts)).lower()
        for other in (other for other in self._others if own in other):
            text = text.replace(other, " ")
        return bool(self._files.intersection(texts) or re.search(rf"(?<![a-z0-9]){re.escape(own)}(?![a-z0-9])", text))

    def _is_about(self, service: str | None, *hints: str | None) -> bool:
        return self._is_named(service) if service else self._is_named(*hints) or not self._others

    def monitoring(self) -> Iterator[Operation]:
        subjects: set[str | None] = set()
        for slo in self._slo.objectives:
            if self._is_about(slo.service, slo.name, slo.path, *slo.queries):
                subjects.add(slo.name)
                target = f"{slo.target_percent:g}%" if slo.target_percent is not None else None
                yield Operation(
                    "slo", slo.name, slo.path, slo.line, " over ".join(filter(None, [target, slo.window])) or None
                )
        for alert in self._slo.alerts:
            if self._is_about(alert.service, alert.group, alert.path, alert.query):
                subjects.add(alert.name)
                yield Operation("alert", alert.name, alert.path, alert.line, alert.severity)
        for link in self._slo.runbooks:
            if link.subject in subjects or self._is_named(link.subject):
                yield Operation("runbook", link.url, link.path, link.line, link.subject)
        for entry in entries_of(self._snapshot, None):
            if re.search("(?i)runbook|playbook", entry.path) and self._is_about(None, entry.path, entry.title):
                yield Operation("runbook", entry.title or entry.path, entry.path)

    def on_call(self) -> Iterator[Operation]:
        facts = self._index.facts(OwnershipFacts)
        for rota in facts.on_call if facts else ():
            if self._is_about(None, rota.entity, rota.path):
                yield Operation("on_call", rota.provider, rota.path, rota.line, rota.reference)

    def settings(self) -> Iterator[Operation]:
        facts = self._index.facts(ProductionConfigFacts)
        for source in facts.sources if facts else ():
            is_own = source.name == self._workload if source.kind == "workload" else source.path in self._files
            if (
                self._workload is None
                or is_own
                or (source.kind != "workload" and self._is_named(source.name, source.path))
            ):
                yield from (Operation("setting", s.name, s.path, s.line, s.value) for s in source.settings)
                yield from (Operation("setting", s.name, s.path, s.line) for s in source.withheld_at)


def operations(snapshot: Snapshot, workload: str | None = None) -> Answer[Operation]:
    """A workload's SLOs, alerts, runbooks, on-call and production settings."""
    finder, names = _Finder(snapshot, workload), {found.name for found in snapshot.index.view(load_route).workloads}
    found = list(dict.fromkeys([*finder.monitoring(), *finder.on_call(), *finder.settings()]))
    if workload is not None and workload not in names and not (found and names):
        slo = snapshot.index.facts(SloFacts)
        services = {item.service for items in ((slo.objectives, slo.alerts) if slo else ()) for item in items}
        if workload not in services:
            raise UnknownSubject("workload", workload, names | set(filter(None, services)))
    basis = Basis(snapshot).uses("slo", "production_config", "deployment")
    basis.uses("ownership", where=lambda path: role_by_name(path) == "data")
    return basis.uses("repo_docs", where=lambda path: "book" in path.lower()).answer(found)


VERB = Verb(operations, "[WORKLOAD]", [Tool("get_operations")])

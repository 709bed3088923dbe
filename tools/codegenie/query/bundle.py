"""Runs a task-class context manifest."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, assert_never

from codegenie.query.answer import Answer, answer, at_worst_degraded
from codegenie.query.errors import AmbiguousSubject, QueryError, UnknownSubject
from codegenie.query.exercising import IndexedTestInventory
from codegenie.query.imports import IndexedImportGraph
from codegenie.query.packages import IndexedDepGraph
from codegenie.query.references import IndexedScip
from codegenie.query.snapshot import Snapshot
from codegenie.query.tccm import Err, TCCMLoader
from codegenie_schemas import tccm
from codegenie_schemas.confidence import Degraded, Unavailable, meets
from codegenie_schemas.slices.skills_index import SkillsFacts

_FOLDER = ".codegenie/tccm"


@dataclass(frozen=True)
class DerivedAnswer:
    query: dict[str, str]
    answer: Answer[Any]
    meets_floor: bool


@dataclass(frozen=True)
class Bundle(Answer[DerivedAnswer]):
    task_class: str
    satisfied: bool
    """Whether every probe ran, every skill is there, and every answer meets the floor."""
    unmet_probes: dict[str, str]
    unmet_skills: list[str]
    meets_floor: bool


def load_manifest(snapshot: Snapshot, name: str | Path) -> tccm.TCCM:
    """A file, or the name of one in the repository's `.codegenie/tccm/`."""
    path = Path(name)
    if not os.path.isfile(path) and not path.suffix and snapshot.root:
        files = (snapshot.root / _FOLDER).glob("*.y*ml")
        known = {file.stem: file for file in files if Path(os.path.realpath(file)).is_relative_to(snapshot.root)}
        if str(name) not in known:
            raise UnknownSubject("task manifest", str(name), known)
        path = known[str(name)]
    loaded = TCCMLoader.load(path)
    if isinstance(loaded, Err):
        raise QueryError(loaded.message)
    return loaded.value


def _ask(snapshot: Snapshot, query: tccm.DerivedQuery) -> Answer[Any]:
    match query:
        case tccm.ConsumersOf():
            return IndexedDepGraph(snapshot).consumers(query.pkg)
        case tccm.ProducersOf():
            return IndexedDepGraph(snapshot).producers(query.pkg)
        case tccm.ReverseLookup():
            return IndexedImportGraph(snapshot).reverse_lookup(query.module)
        case tccm.RefsTo():
            return IndexedScip(snapshot).refs(query.symbol)
        case tccm.TestsExercising():
            return IndexedTestInventory(snapshot).tests_exercising(query.symbol)
        case _:
            assert_never(query)


def _derive(snapshot: Snapshot, query: tccm.DerivedQuery, manifest: tccm.TCCM, limit: int) -> DerivedAnswer:
    """A manifest is written for many repositories, so a subject that this one lacks does not end the bundle."""
    try:
        found = _ask(snapshot, query).limited(limit)
    except (UnknownSubject, AmbiguousSubject) as error:
        found = answer([], Unavailable(" ".join(str(error).replace("\nhint:", ",").split())))
    return DerivedAnswer(query.model_dump(), found, meets(found.confidence, manifest.confidence_floor))


def _unmet_probes(snapshot: Snapshot, required: tuple[str, ...]) -> dict[str, str]:
    statuses = snapshot.index.envelope["probes"]
    return {
        probe: f"{statuses[probe]['status']}: {statuses[probe]['reason']}" if probe in statuses else "not in the gather"
        for probe in required
        if not snapshot.ran(probe)
    }


def run_bundle(snapshot: Snapshot, manifest: tccm.TCCM, limit: int) -> Bundle:
    """`limit` bounds each derived answer."""
    results = [_derive(snapshot, query, manifest, limit) for query in manifest.derived_queries]
    skills = snapshot.index.facts(SkillsFacts)
    available = {skill.name for skill in skills.skills} if skills else set()
    unmet_probes = _unmet_probes(snapshot, manifest.required_probes)
    unmet_skills = [name for name in manifest.required_skills if name not in available]
    floor_met = all(each.meets_floor for each in results) and meets(snapshot.confidence(), manifest.confidence_floor)
    lacks = [Degraded(f"it lacks {', '.join([*unmet_probes, *unmet_skills])}")] if unmet_probes or unmet_skills else []
    return Bundle(
        results=results,
        total=len(results),
        truncated=any(each.answer.truncated for each in results),
        confidence=at_worst_degraded(snapshot.confidence(), *lacks, *(each.answer.confidence for each in results)),
        task_class=manifest.task_class,
        satisfied=floor_met and not lacks,
        unmet_probes=unmet_probes,
        unmet_skills=unmet_skills,
        meets_floor=floor_met,
    )

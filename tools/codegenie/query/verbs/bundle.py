"""`bundle`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.errors import AmbiguousSubject, UnknownSubject
from codegenie.query.snapshot import Snapshot
from codegenie.query.tccm import TCCMLoader
from codegenie.query.verb import Limit, Verb
from codegenie.query.verbs import verb_named
from codegenie_schemas import tccm
from codegenie_schemas.confidence import meets
from codegenie_schemas.slices.skills_index import SkillsFacts

_FOLDER = ".codegenie/tccm"
_VERBS = {
    "consumers_of": "consumers",
    "producers_of": "producers",
    "reverse_lookup": "reverse-lookup",
    "refs_to": "refs",
    "tests_exercising": "tests-exercising",
}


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


def stored_manifests(snapshot: Snapshot) -> dict[str, Path]:
    """The repository's own, by name."""
    root = snapshot.root
    files = sorted((root / _FOLDER).glob("*.y*ml")) if root else []
    return {file.stem: file for file in files if root and Path(os.path.realpath(file)).is_relative_to(root)}


def load_manifest(snapshot: Snapshot, name: str | Path) -> tccm.TCCM:
    """A file, or the name of one in the repository's `.codegenie/tccm/`."""
    path = Path(name)
    if not os.path.isfile(path) and not path.suffix and snapshot.root:
        known = stored_manifests(snapshot)
        if str(name) not in known:
            raise UnknownSubject("task manifest", str(name), known)
        path = known[str(name)]
    return TCCMLoader.load(path).unwrap()


def _ask(snapshot: Snapshot, query: tccm.DerivedQuery, limit: int) -> Answer[object]:
    return verb_named(_VERBS[query.compute]).ask(snapshot, **query.model_dump(exclude={"compute"}), limit=limit)


def _derive(snapshot: Snapshot, query: tccm.DerivedQuery, manifest: tccm.TCCM, limit: int) -> DerivedAnswer:
    """A manifest is written for many repositories, so a subject that this one lacks does not end the bundle."""
    try:
        found = _ask(snapshot, query, limit)
    except (UnknownSubject, AmbiguousSubject) as error:
        found = Basis(snapshot).lacks(" ".join(str(error).replace("\nhint:", ",").split())).answer([])
    return DerivedAnswer(query.model_dump(), found, meets(found.confidence, manifest.confidence_floor))


def _unmet_probes(snapshot: Snapshot, required: tuple[str, ...]) -> dict[str, str]:
    statuses = snapshot.index.envelope["probes"]
    return {
        probe: f"{statuses[probe]['status']}: {statuses[probe]['reason']}" if probe in statuses else "not in the gather"
        for probe in required
        if not snapshot.ran(probe)
    }


def bundle(snapshot: Snapshot, manifest: tccm.TCCM | str | Path, *, limit: Limit) -> Bundle:
    """The answers to a task-class context manifest.

    `limit` bounds each of them.
    """
    manifest = load_manifest(snapshot, manifest) if isinstance(manifest, (str, Path)) else manifest
    results = [_derive(snapshot, query, manifest, limit) for query in manifest.derived_queries]
    skills = snapshot.index.facts(SkillsFacts)
    available = {skill.name for skill in skills.skills} if skills else set()
    unmet_probes = _unmet_probes(snapshot, manifest.required_probes)
    unmet_skills = [name for name in manifest.required_skills if name not in available]
    basis = Basis(snapshot).any_change()
    floor_met = meets(basis.confidence(), manifest.confidence_floor) and all(found.meets_floor for found in results)
    if lacks := [*unmet_probes, *unmet_skills]:
        basis.gap("requirement_unmet", ".", f"it lacks {', '.join(lacks)}")
    for found in results:
        basis.including(found.answer.confidence)
    return Bundle(
        results=results,
        total=len(results),
        truncated=any(result.answer.truncated for result in results),
        confidence=basis.confidence(),
        task_class=manifest.task_class,
        satisfied=floor_met and not lacks,
        unmet_probes=unmet_probes,
        unmet_skills=unmet_skills,
        meets_floor=floor_met,
    )


VERB = Verb(bundle, "TCCM")

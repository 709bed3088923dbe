"""`blast-radius`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from codegenie.query.answer import Answer, a_few, at_worst_degraded, not_negative, weakest
from codegenie.query.blast.changes import changed_files
from codegenie.query.blast.code import CodeRadius
from codegenie.query.blast.effects import KINDS, Affected, ByPlace, Effect, Effects, Kind
from codegenie.query.blast.images import follow_images, follow_workloads
from codegenie.query.blast.jobs import follow_jobs
from codegenie.query.blast.route import Route, load_route
from codegenie.query.owners import owners_of
from codegenie.query.snapshot import Snapshot
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted


@dataclass(frozen=True)
class BlastRadius(Answer[Affected]):
    counts: dict[Kind, int]
    """Of each kind, before the limit."""


def _follow_owners(snapshot: Snapshot, effects: Effects) -> None:
    for effect in effects.of("file", "test", "image"):
        for each in owners_of(snapshot, effect.path):
            effects.add("owner", each.owner, each.source, f"{each.owner} owns {effect.path}", effect)


def _data_confidence(code: CodeRadius, route: Route) -> AdapterConfidence:
    definitions = {path for each in route.workloads for path in each.definitions}
    definitions |= {path for each in route.jobs for path in each.definitions}
    files = [path for path in code.unimported_data() if path not in definitions]
    return Degraded(f"imports do not show what reads {a_few(files)}") if files else Trusted()


def _target_confidence(snapshot: Snapshot) -> AdapterConfidence:
    target = snapshot.index.envelope.get("target")
    return Degraded(f"what lies outside the target {target['name']} is not followed") if target else Trusted()


def trace(snapshot: Snapshot, files: Sequence[str], since: str | None) -> tuple[Effects, AdapterConfidence]:
    effects, route = Effects(), load_route(snapshot.index.note("delivery"))
    code = CodeRadius(snapshot, changed_files(snapshot, files, since), effects)

    # A test that only imports the change is the same file as before, and is not what an image runs.
    sources = [*code.changes, *effects.of("file"), *code.whole_packages]
    packages = {package.path: package for package in effects.of("package")}
    compiled = (each.path for each in sources if each.kind != "test" and code.ecosystem_of(each.path))
    built = {folder: packages[folder] for folder in map(code.package_of, compiled) if folder and folder in packages}
    rebuilt = follow_images(snapshot.root, route, ByPlace(sources), built, effects)
    unknown_images = follow_workloads(route, ByPlace(code.changes), rebuilt, effects)
    follow_jobs(route, code, rebuilt, effects)
    _follow_owners(snapshot, effects)

    probes = ["test_inventory", "dep_graph", "manifests", "dockerfile", "ci", "ownership"]
    probes += ["deployment"] if effects.of("image", "workload") else []
    probes += ["service_topology"] if effects.of("workload") else []
    imports = snapshot.confidence("import_graph", "deployment", heed_warnings=False)
    return effects, weakest(
        at_worst_degraded(imports, snapshot.confidence(*probes)),
        *code.doubts,
        unknown_images,
        _target_confidence(snapshot),
        _data_confidence(code, route),
    )


def _is_listed(effect: Effect) -> bool:
    return effect.kind != "file" or effect.cause is not None


def blast_radius(snapshot: Snapshot, files: Sequence[str], since: str | None, limit: int) -> BlastRadius:
    """The limit is shared out among the kinds, so that many files never hide one workload."""
    effects, confidence = trace(snapshot, files, since)
    groups = [list(filter(_is_listed, effects.of(kind))) for kind in KINDS]
    in_turn = filter(None, chain.from_iterable(zip_longest(*groups)))
    kept = sorted(islice(in_turn, not_negative("limit", limit) or None), key=lambda effect: KINDS.index(effect.kind))
    counts = Counter(effect.kind for group in groups for effect in group)
    results = [Affected(effect.kind, effect.name, effect.path, effect.reasons()) for effect in kept]
    return BlastRadius(results, counts.total(), len(kept) < counts.total(), confidence, dict(counts))

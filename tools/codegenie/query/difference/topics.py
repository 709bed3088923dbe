"""What a context says on each topic, as things that can be told to be added, removed or changed."""

import json
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from codegenie.languages.records import EXPORTED, LOCAL
from codegenie.query.impact.layout import Layout, load_route
from codegenie.query.impact.routes import all_routes
from codegenie.query.linking.code import label_of, reader_of
from codegenie.query.linking.stored import StoredCode
from codegenie.query.snapshot import Snapshot
from codegenie.query.supply.sources import load_supply
from codegenie_schemas.slices.conventions import ConventionsFacts
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.dockerfile import Command, DockerfileFacts
from codegenie_schemas.slices.secret_scan import SecretFacts

Topic = Literal[
    "dependency",
    "vulnerability",
    "base_image",
    "image_setting",
    "workload",
    "route",
    "symbol",
    "ci_job",
    "owner",
    "convention",
    "secret",
]


class Fact(NamedTuple):
    """Those with one name and path are one thing, which has all their values."""

    name: str
    path: str | None
    value: str
    unshown: str = ""  # More that makes it another thing than it was.


def _dependencies(snapshot: Snapshot) -> Iterator[Fact]:
    supply = snapshot.index.view(load_supply)
    constraints = {(folder, name): text for folder, name, text in snapshot.index.note("constraints")}
    for source in supply.sources:
        yield from (
            Fact(node.name, source.path, node.version or constraints.get((source.folder, node.name)) or "any")
            for node in source.nodes
        )


def _base_images(snapshot: Snapshot) -> Iterator[Fact]:
    facts = snapshot.index.facts(DockerfileFacts)
    return (Fact(file.path, file.path, file.stages[-1].base_image) for file in (facts.dockerfiles if facts else ()))


def _written(command: Command | None) -> str | None:
    if command is None:
        return None
    return json.dumps(command.command) if command.form == "exec" else " ".join(command.command)


def _image_settings(snapshot: Snapshot) -> Iterator[Fact]:
    facts = snapshot.index.facts(DockerfileFacts)
    for file in facts.dockerfiles if facts else ():
        final = file.stages[-1]
        settings = {
            "USER": final.user,
            "WORKDIR": final.workdir,
            "ENTRYPOINT": _written(final.entrypoint),
            "CMD": _written(final.cmd),
            "HEALTHCHECK": _written(final.healthcheck.test if final.healthcheck else None),
            "EXPOSE": " ".join(final.expose),
            "VOLUME": " ".join(final.volumes),
            **{f"ENV {name}": value for name, value in final.env.items()},
        }
        yield from (Fact(f"{file.path} {key}", file.path, value) for key, value in settings.items() if value)


def _workloads(snapshot: Snapshot) -> Iterator[Fact]:
    facts, joined = snapshot.index.facts(DeploymentFacts), snapshot.index.view(load_route).workloads
    for workload, route in zip(facts.workloads if facts else (), joined, strict=True):
        if not route.is_base:
            images = [container.image or container.dockerfile or "" for container in workload.containers]
            shown = " ".join([*images, *([] if workload.replicas is None else [f"replicas={workload.replicas}"])])
            settings = [
                (
                    found.command,
                    found.ports,
                    found.resources,
                    found.security,
                    found.health_checks,
                    [(v.name, v.value, v.reference) for v in found.variables],
                )
                for found in workload.containers
            ]
            yield Fact(route.name, workload.path, shown, repr(settings))


def _routes(snapshot: Snapshot) -> Iterator[Fact]:
    layout = snapshot.index.view(Layout)
    for route in snapshot.index.view(all_routes):
        yield Fact(f"{route.method} {route.path}", layout.package_of(route.file), route.handler or route.file)


def _jobs(snapshot: Snapshot) -> Iterator[Fact]:
    for job in snapshot.index.view(load_route).jobs:
        yield Fact(job.name, job.path, "; ".join(job.commands), repr((job.starts, job.needs)))


def _conventions(snapshot: Snapshot) -> Iterator[Fact]:
    facts = snapshot.index.facts(ConventionsFacts)
    for rule in facts.conventions if facts else ():
        yield Fact(rule.id, None, rule.outcome + (f" ({len(rule.violations)})" if rule.violations else ""))


def _secrets(snapshot: Snapshot) -> Iterator[Fact]:
    facts = snapshot.index.facts(SecretFacts)
    return (Fact(found.rule, found.path, found.fingerprint) for found in (facts.findings if facts else ()))


def exported_symbols(snapshot: Snapshot, files: set[str]) -> Iterator[Fact]:
    layout, code = snapshot.index.view(Layout), snapshot.index.view(StoredCode)
    for file in sorted(files):
        record = None if layout.is_only_a_test(file) else code.record(file)
        for found in record.definitions if record else ():
            if record and found.name and found.flags & EXPORTED and not found.flags & LOCAL:
                yield Fact(label_of(record, found, reader_of(file)), file, found.signature or found.kind)


def owners(snapshot: Snapshot, files: set[str]) -> Iterator[Fact]:
    for file, owner in snapshot.index.rows("SELECT file, owner FROM owners"):
        yield from [Fact(file, file, owner)] if file in files else []


# Each with the probes that it rests on.
TOPICS: dict[Topic, tuple[Callable[[Snapshot], Iterator[Fact]], tuple[str, ...]]] = {
    "dependency": (_dependencies, ("manifests",)),
    "base_image": (_base_images, ("dockerfile",)),
    "image_setting": (_image_settings, ("dockerfile",)),
    "workload": (_workloads, ("deployment",)),
    "route": (_routes, ("symbol_graph",)),
    "ci_job": (_jobs, ("ci",)),
    "convention": (_conventions, ("conventions",)),
    "secret": (_secrets, ("secret_scan",)),
}

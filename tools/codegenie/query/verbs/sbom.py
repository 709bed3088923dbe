"""`sbom`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

from codegenie.query.answer import Answer
from codegenie.query.snapshot import Snapshot
from codegenie.query.supply.holdings import supply_basis
from codegenie.query.supply.sources import load_supply
from codegenie.query.verb import Verb
from codegenie.query.verbs.vulnerabilities import SCANNED_TYPES


@dataclass(frozen=True, kw_only=True)
class Component:
    name: str
    version: str | None = None
    ecosystem: str
    purl: str
    license: str | None = None
    """Absent unless a lockfile records it, as npm's and Composer's do, or a scan found it."""
    found_in: list[str]
    needs: list[str] | None = None
    """By their package URLs. Absent where no file records that."""


def _purl(ecosystem: str, name: str, version: str | None) -> str:
    from packageurl import PackageURL

    namespace, _, last = name.rpartition(":" if ecosystem == "maven" else "/")
    return PackageURL(
        "golang" if ecosystem == "go" else ecosystem, namespace or None, last or name, version
    ).to_string()


def _locked(snapshot: Snapshot) -> Iterator[Component]:
    for source in snapshot.index.view(load_supply).sources:
        purls = [_purl(source.ecosystem, node.name, node.version) for node in source.nodes]
        for node, purl in zip(source.nodes, purls, strict=True):
            yield Component(
                name=node.name,
                version=node.version,
                ecosystem=source.ecosystem,
                purl=purl,
                license=node.license,
                found_in=[source.path],
                needs=[purls[position] for position in node.needs]
                if source.is_lockfile and source.extent == "graph"
                else None,
            )


def _scanned(snapshot: Snapshot) -> Iterator[Component]:
    from codegenie_schemas.slices.sbom import SbomFacts

    scan = snapshot.index.facts(SbomFacts)
    for package in scan.packages if scan else ():
        yield Component(
            name=package.name,
            version=package.version,
            ecosystem=SCANNED_TYPES.get(package.type, package.type),
            purl=package.purl or _purl("generic", package.name, package.version),
            license=" AND ".join(package.licenses) or None,
            found_in=package.locations,
        )


def _joined(old: Component, new: Component) -> Component:
    needs = (
        None
        if old.needs is None and new.needs is None
        else sorted({*(old.needs or ()), *(new.needs or ())} - {old.purl})
    )
    return replace(
        old, license=old.license or new.license, found_in=sorted({*old.found_in, *new.found_in}), needs=needs
    )


def sbom(snapshot: Snapshot, word: str | None = None) -> Answer[Component]:
    """Every third party's package, or those whose name or licence has a word."""
    components: dict[str, Component] = {}
    for found in (*_locked(snapshot), *(_scanned(snapshot) if snapshot.ran("sbom") else ())):
        components[found.purl] = _joined(components.get(found.purl, found), found)
    basis, wanted = supply_basis(snapshot).index("sbom"), (word or "").lower()
    every = [components[purl] for purl in sorted(components)]
    chosen = [found for found in every if wanted in f"{found.name} {found.license or ''}".lower()]
    if word and not any(wanted in found.name.lower() for found in chosen):
        for path in sorted({found.found_in[0] for found in every if not found.license and found.found_in}):
            basis.gap("license_unknown", path, "not every package in {} has a recorded licence")
    return basis.answer(chosen)


def _cyclonedx(answer: Answer[Component]) -> str:
    """It has no time and no serial number, so the same lockfiles give the same bytes."""
    listed = {found.purl for found in answer.results}
    is_whole = answer.confidence.kind == "trusted" and len(answer.results) == answer.total
    document = {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "components": [
            {"type": "library", "bom-ref": found.purl, "name": found.name, "purl": found.purl}
            | ({"version": found.version} if found.version else {})
            | ({"licenses": [{"license": {"name": found.license}}]} if found.license else {})
            for found in answer.results
        ],
        "dependencies": [
            {"ref": found.purl, "dependsOn": [purl for purl in found.needs if purl in listed]}
            for found in answer.results
            if found.needs is not None
        ],
        **({} if is_whole else {"compositions": [{"aggregate": "incomplete"}]}),
    }
    return json.dumps(document, indent=2) + "\n"


VERB = Verb(sbom, "[WORD]", limit=0, drawings={"cyclonedx": _cyclonedx})

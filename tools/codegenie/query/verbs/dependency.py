"""`dependency`."""

from dataclasses import dataclass

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.errors import UnknownSubject
from codegenie.query.impact.build_context import holds
from codegenie.query.impact.layout import Layout, load_route
from codegenie.query.snapshot import Snapshot
from codegenie.query.supply import undeclared
from codegenie.query.supply.holdings import NOT_FOUND, SHIPPED, Holding, Holdings, heed_missing_chains, supply_basis
from codegenie.query.supply.importers import importers_of_package
from codegenie.query.verb import Tool, Verb
from codegenie.syntax.languages import ecosystem_of

_MOST_IMPORTERS = 20


@dataclass(frozen=True, kw_only=True)
class HeldDependency:
    name: str
    version: str | None = None
    """Absent if only a range is declared, and no lockfile settles it."""
    ecosystem: str
    package: str | None = None
    """The repository's package that has it. Absent for one that a scan found in an image."""
    path: str | None = None
    lockfile: str | None = None
    direct: bool
    scope: str | None = None
    chain: list[str] | None = None
    """The shortest list of names from a declared dependency to it. Absent where no file records that."""
    importers: list[str]
    importers_total: int | None = None
    """Only if `importers` was cut."""
    images: list[str]
    """The Dockerfiles whose final stage holds it."""


def _importers(snapshot: Snapshot, holding: Holding) -> list[str]:
    layout = snapshot.index.view(Layout)
    names = {holding.name, holding.alias or holding.name}
    files = {file for name in names for file in importers_of_package(snapshot.index, holding.source.ecosystem, name)}
    return sorted(file for file in files if (layout.package_of(file) or holding.folder) == holding.folder)


def described(snapshot: Snapshot, holding: Holding) -> HeldDependency:
    holdings, source = snapshot.index.view(Holdings), holding.source
    is_shadowed = not holding.is_direct and source.ecosystem in ("npm", "cargo")
    is_shadowed = is_shadowed and holdings.declares(source, holding.folder, holding.name)
    importers = [] if is_shadowed else _importers(snapshot, holding)
    is_shipped = holding.scope is None or holding.scope in SHIPPED
    images = snapshot.index.view(load_route).images
    return HeldDependency(
        name=holding.name,
        version=holding.version,
        ecosystem=source.ecosystem,
        package=holdings.package_name(holding.folder),
        path=holding.folder,
        lockfile=source.path if source.is_lockfile else None,
        direct=holding.is_direct,
        scope=holding.scope,
        chain=holding.chain,
        importers=importers[:_MOST_IMPORTERS],
        importers_total=len(importers) if len(importers) > _MOST_IMPORTERS else None,
        images=sorted(
            {
                image.name
                for image in images
                if holds(image, source.ecosystem, holding.manifest or source.path, is_shipped)
            }
        ),
    )


def heed_details(basis: Basis, found: list[Holding]) -> Basis:
    """What could change the importers and images of these."""
    ecosystems = {holding.source.ecosystem for holding in found}
    if found:
        basis.changes_to("import_graph", where=lambda path: ecosystem_of(path) in ecosystems).uses("dockerfile")
    return basis


def split_version(subject: str) -> tuple[str, str | None]:
    name, at, version = subject[1:].rpartition("@")
    return (subject[0] + name, version) if at else (subject, None)


def is_version(holding: Holding, version: str | None) -> bool:
    return not version or holding.version is None or holding.version.removeprefix("v") == version.removeprefix("v")


def dependency(snapshot: Snapshot, name: str) -> Answer[HeldDependency]:
    """A third party's package: its versions, why it is here, and the images that hold it."""
    name, version = split_version(name)
    holdings = snapshot.index.view(Holdings)
    every = holdings.named(name)
    basis = supply_basis(snapshot, holdings.ecosystems_of(name, every) or {NOT_FOUND})
    undeclared.heed_importers(snapshot, basis, name, {holding.folder for holding in every})
    undeclared.heed_installs(snapshot, basis, name)
    if not every and basis.confidence().kind == "trusted":
        raise UnknownSubject("dependency", name, holdings.all_names())
    found = [holding for holding in every if is_version(holding, version)]
    heed_missing_chains(snapshot, basis, found)
    return heed_details(basis, found).answer(described(snapshot, holding) for holding in found)


VERB = Verb(dependency, "NAME[@VERSION]", [Tool("get_dependency", spans_repositories=True)])

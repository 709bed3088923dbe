"""Reports who owns each file, and who is on call."""

from collections import defaultdict

from codegenie import sdk
from codegenie.sdk.limits import SOURCE_BYTES
from codegenie_schemas.codeowners import Dialect
from codegenie_schemas.slices.ownership import CatalogEntity, Codeowners, OnCall, OwnedFiles, OwnershipFacts
from probes.operations.ownership.catalog import read_catalog
from probes.operations.ownership.codeowners import has_gitlab_owners, has_sections, parse_github, parse_gitlab

# Each host reads the first of its places that has a file, and no other.
_PLACES: dict[Dialect, tuple[str, ...]] = {
    "github": (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"),
    "gitlab": ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"),
}
_GITHUB_BYTES = 3_000_000


def _dialect(probe: sdk.Probe, files: list[sdk.SourceFile]) -> Dialect:
    """A probe does not see the remote, so the files must tell the host."""
    paths = [file.path for file in files]
    if ".github/CODEOWNERS" in paths:
        return "github"
    if ".gitlab/CODEOWNERS" in paths or has_sections(files[0].text()):
        return "gitlab"
    hosts = {name[:7] for name in probe.names if name.startswith((".github/", ".gitlab/", ".gitlab-ci."))}
    return "gitlab" if hosts == {".gitlab"} or (not hosts and has_gitlab_owners(files[0].text())) else "github"


def _codeowners(probe: sdk.Probe, files: list[sdk.SourceFile]) -> Codeowners:
    dialect = _dialect(probe, files)
    used = next(probe.by_path[path] for path in _PLACES[dialect] if path in probe.by_path)
    for file in files:
        if file is not used:
            probe.warn("codeowners_ignored", f"{used.path} comes first, so this file has no effect", file.path)
    parse, limit = (parse_github, _GITHUB_BYTES) if dialect == "github" else (parse_gitlab, SOURCE_BYTES)
    sections = parse(used.text(limit), lambda warning: probe.report(used.path, warning))
    return Codeowners(path=used.path, dialect=dialect, sections=sections)


def gather(probe: sdk.Probe) -> OwnershipFacts | sdk.Skip:
    codeowners = None
    probe.warn_of_letter_case("CODEOWNERS")
    if files := [file for file in probe.files if any(file.path in places for places in _PLACES.values())]:
        with probe.reading(files[0]):
            codeowners = _codeowners(probe, files)
    found: list[CatalogEntity | OnCall] = []
    for file in probe.matching("**/*.y*ml"):
        with probe.reading(file):
            found += read_catalog(file)
    if not (codeowners or found):
        return sdk.Skip()
    facts = OwnershipFacts(
        codeowners=codeowners,
        entities=[entity for entity in found if isinstance(entity, CatalogEntity)],
        on_call=[entity for entity in found if isinstance(entity, OnCall)],
        files=[],
    )
    groups = defaultdict(list)
    for path in probe.names:
        groups[tuple(claim.owner for claim in facts.owners_of(path))].append(path)
    return facts.model_copy(
        update={"files": [OwnedFiles(owners=list(owners), files=groups[owners]) for owners in sorted(groups)]}
    )


if __name__ == "__main__":
    sdk.run(gather)

"""`vulnerabilities`."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.errors import UnknownSubject
from codegenie.query.snapshot import Snapshot
from codegenie.query.supply.holdings import NOT_FOUND, Holding, Holdings, supply_basis
from codegenie.query.supply.sources import comparable
from codegenie.query.verb import Tool, Verb
from codegenie.query.verbs.dependency import HeldDependency, described, heed_details, is_version, split_version

if TYPE_CHECKING:
    from codegenie.query.supply.advisories import Advisories

_HOW_TO_GET = "run `codegenie tools install advisories`, or name OSV records under `advisories` in the config"
SCANNED_TYPES = {
    "python": "pypi",
    "go-module": "go",
    "java-archive": "maven",
    "rust-crate": "cargo",
    "dotnet": "nuget",
    "php-composer": "composer",
}
"""Where syft's name for an ecosystem is not ours."""


@dataclass(frozen=True, kw_only=True)
class Vulnerability(HeldDependency):
    id: str
    aliases: list[str]
    severity: str
    fixed: str | None = None
    """The nearest version that is not affected."""
    summary: str | None = None


@dataclass(frozen=True)
class Vulnerabilities(Answer[Vulnerability]):
    advisories_date: str | None = None
    """Nothing that became known after this day is found. Of several ecosystems' records, it is the oldest's."""


def _from_records(
    snapshot: Snapshot, advisories: "Advisories", held: list[Holding], basis: Basis, only: str | None
) -> Iterator[Vulnerability]:
    from codegenie.query.supply.matching import Verdict, judge, severity_of

    for holding in held:
        ecosystem, detail = holding.source.ecosystem, None
        for advisory in advisories.about(ecosystem, holding.name):
            if only and only.upper() not in map(str.upper, (advisory.id, *advisory.aliases)):
                continue
            verdict = judge(ecosystem, holding.version, advisory) if holding.version else Verdict(None)
            if verdict.is_affected is None:
                sentence = f"{holding.name} has advisories, but its version in {{}} cannot be compared with them"
                basis.gap("version_unknown", holding.source.path, sentence)
            elif verdict.is_affected:
                detail = detail or described(snapshot, holding)
                yield Vulnerability(
                    **vars(detail),
                    id=advisory.id,
                    aliases=advisory.aliases,
                    severity=severity_of(advisory),
                    fixed=verdict.fixed,
                    summary=advisory.summary,
                )


def _from_scan(snapshot: Snapshot) -> Iterator[Vulnerability]:
    from codegenie_schemas.slices.cve import CveFacts

    scan, holdings = snapshot.index.facts(CveFacts), snapshot.index.view(Holdings)
    named = cache(holdings.named)
    for finding in scan.findings if scan else ():
        ecosystem = SCANNED_TYPES.get(finding.type, finding.type)
        same = [
            way
            for way in named(finding.package)
            if way.source.ecosystem == ecosystem and way.version == finding.version
        ]
        apart = HeldDependency(
            name=finding.package,
            version=finding.version,
            ecosystem=ecosystem,
            package=None,
            path=None,
            direct=False,
            importers=[],
            images=[],
        )
        for detail in [described(snapshot, way) for way in same] or [apart]:
            fixed = next(iter(finding.fix_versions), None)
            yield Vulnerability(
                **vars(detail), id=finding.id, aliases=finding.aliases, severity=finding.severity, fixed=fixed
            )


def _each_once(found: Iterable[Vulnerability]) -> list[Vulnerability]:
    """Several databases may tell of one flaw. The most severe come first."""
    from codegenie.query.supply.matching import SEVERITIES

    by_copy: dict[tuple[str | None, ...], list[Vulnerability]] = {}
    for new in sorted(found, key=lambda flaw: flaw.id):
        known = by_copy.setdefault((new.ecosystem, new.name, new.version, new.path), [])
        names = {new.id, *new.aliases}
        same = [old for old in known if not names.isdisjoint([old.id, *old.aliases])]
        group = [*same, new]
        merged = replace(
            group[0],
            aliases=sorted({name for flaw in group for name in (flaw.id, *flaw.aliases)} - {group[0].id}),
            severity=min((flaw.severity for flaw in group), key=SEVERITIES.index),
            fixed=next(filter(None, (flaw.fixed for flaw in group)), None),
        )
        known[:] = [*(old for old in known if old not in same), merged]
    flaws = (flaw for known in by_copy.values() for flaw in known)
    return sorted(flaws, key=lambda flaw: (SEVERITIES.index(flaw.severity), flaw.name, flaw.id, flaw.path or ""))


def _scan_date(snapshot: Snapshot) -> tuple[str | None, bool]:
    """That of its database, and whether it was the lockfiles that it scanned."""
    if not snapshot.ran("cve"):
        return None, False
    from codegenie_schemas.slices.cve import CveFacts

    scan = snapshot.index.facts(CveFacts)
    return (scan.database_built, scan.subject.kind == "sources") if scan else (None, False)


def _is_about(flaw: Vulnerability, name: str, version: str | None) -> bool:
    is_named = comparable(flaw.ecosystem, flaw.name) == comparable(flaw.ecosystem, name) and version in (
        None,
        flaw.version,
    )
    return is_named or name.upper() in map(str.upper, (flaw.id, *flaw.aliases))


def _shown(path: str, root: Path | None) -> str:
    return path.removeprefix(f"{root}/")


def find_vulnerabilities(
    snapshot: Snapshot, advisories: "Advisories", subject: str | None = None, *, with_scan: bool = True
) -> Vulnerabilities:
    holdings, (scanned_on, has_scanned_sources) = (
        snapshot.index.view(Holdings),
        _scan_date(snapshot) if with_scan else (None, False),
    )
    name, version = split_version(subject) if subject else (None, None)
    named = holdings.named(name) if name else []
    is_id = bool(name and not named and advisories.knows(name))
    ecosystems = holdings.ecosystems_of(name, named) or {NOT_FOUND} if name and not is_id else None
    basis = supply_basis(snapshot, ecosystems)
    for file, reason in advisories.problems:
        basis.gap("parse_error", _shown(file, snapshot.root), f"the advisories in {{}} could not be read ({reason})")
    if not (advisories.dates or scanned_on):
        unread = "".join(
            f"; {_shown(file, snapshot.root)} could not be read ({why})" for file, why in advisories.problems[:3]
        )
        return Vulnerabilities(
            [], 0, False, basis.lacks(f"there are no advisories: {_HOW_TO_GET}{unread}").confidence()
        )
    if name and not is_id:
        held = [way for way in named if is_version(way, version)]
    else:
        held = holdings.where(lambda source, node: bool(advisories.about(source.ecosystem, node.name)))
    found = list(_from_records(snapshot, advisories, held, basis, name if is_id else None))
    if scanned_on:
        found += [flaw for flaw in _from_scan(snapshot) if not name or _is_about(flaw, name, version)]
        basis.uses("cve").index("sbom")
    if name and not (named or is_id or found):
        if not name.upper().startswith(("CVE-", "GHSA-")) and basis.confidence().kind == "trusted":
            raise UnknownSubject("dependency or advisory", name, holdings.all_names())
        basis.gap("advisory_unknown", ".", f"neither the advisories nor the lockfiles name {name}")
    used = [
        source
        for source in holdings.supply.sources
        if source.nodes and source.ecosystem in (ecosystems or [source.ecosystem])
    ]
    for source in () if has_scanned_sources or is_id else used:
        if source.ecosystem not in advisories.dates:
            basis.gap("no_advisories", source.path, f"there are no advisories for {source.ecosystem}, as in {{}}")
    dates = [*(advisories.dates.get(source.ecosystem) for source in used), scanned_on]
    date = min(filter(None, dates), default=max(advisories.dates.values(), default=""))
    results = _each_once(found)
    return Vulnerabilities(
        results, len(results), False, heed_details(basis, held if found else []).confidence(), date[:10] or None
    )


def vulnerabilities(snapshot: Snapshot, name: str | None = None) -> Vulnerabilities:
    """Known flaws in the dependencies: all, one package's, or one advisory's by its id."""
    from codegenie.query.supply.advisories import Advisories

    with closing(Advisories(snapshot.root)) as advisories:
        return find_vulnerabilities(snapshot, advisories, name)


VERB = Verb(vulnerabilities, "[NAME|ID]", [Tool("get_vulnerabilities")])

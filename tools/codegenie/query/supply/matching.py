"""Whether an advisory affects a version, as OSV's schema defines that, and how severe it is."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from codegenie.indexes.osv import Advisory

SEVERITIES = ("critical", "high", "medium", "low", "negligible", "unknown")
_ORDERS = {
    "npm": "SemverVersion",
    "pypi": "PypiVersion",
    "go": "GolangVersion",
    "cargo": "SemverVersion",
    "maven": "MavenVersion",
    "nuget": "NugetVersion",
    "gem": "RubygemsVersion",
    "composer": "MavenVersion",  # Like Composer, and unlike semver, it counts a fourth number and puts `-p1` after.
}


class Verdict(NamedTuple):
    is_affected: bool | None  # None if a version cannot be put in order.
    fixed: str | None = None


@lru_cache(maxsize=65536)
def _ordered(ecosystem: str, text: str) -> Any:
    from univers import versions  # On demand: it is slow to import.

    plain = text.removeprefix("v")
    if not plain[:1].isdigit():  # A branch, an address or a commit.
        return None
    if _ORDERS[ecosystem] in ("SemverVersion", "GolangVersion"):
        plain = plain.partition("+")[0]  # A build has no place in the order.
    try:
        return getattr(versions, _ORDERS[ecosystem])(plain)
    except Exception:  # Each of its parsers has errors of its own.
        return None


def _in_range(ecosystem: str, version: Any, events: list[Any]) -> Verdict:
    is_affected = any(kind == "introduced" and text == "0" for kind, text in events)
    bounds = [(_ordered(ecosystem, text), kind, text) for kind, text in events if text not in ("0", "*")]
    if any(bound is None for bound, _, _ in bounds):
        return Verdict(None)
    limits = [bound for bound, kind, _ in bounds if kind == "limit"]
    if limits and not any(version < limit for limit in limits):
        return Verdict(False)
    # Where one range ends at the version at which the next starts, that version is affected.
    bounds.sort(key=lambda event: (event[0], event[1] != "fixed"))
    for bound, kind, _ in bounds:
        if kind == "introduced" and version >= bound:
            is_affected = True
        elif (kind == "fixed" and version >= bound) or (kind == "last_affected" and version > bound):
            is_affected = False
    fixes = (text for bound, kind, text in bounds if kind == "fixed" and bound > version)
    return Verdict(is_affected, next(fixes, None) if is_affected else None)


def judge(ecosystem: str, text: str, advisory: Advisory) -> Verdict:
    version = _ordered(ecosystem, text)
    is_listed = text.removeprefix("v") in (listed.removeprefix("v") for listed in advisory.versions)
    if version is None:
        return Verdict(is_listed or None)
    verdicts = [_in_range(ecosystem, version, events) for events in advisory.ranges]
    if affecting := [verdict for verdict in verdicts if verdict.is_affected]:
        return next((verdict for verdict in affecting if verdict.fixed), affecting[0])
    # Where there are ranges, the list was made from them. Elsewhere it may spell 1.0 as 1.0.0.
    others = (_ordered(ecosystem, listed) for listed in ([] if advisory.ranges else advisory.versions))
    if is_listed or any(other is not None and other == version for other in others):
        return Verdict(True)
    has_only_commits = advisory.has_commit_ranges and not (advisory.ranges or advisory.versions)
    return Verdict(None if has_only_commits or Verdict(None) in verdicts else False)


def severity_of(advisory: Advisory) -> str:
    """Its database's own rating; else that of its newest CVSS vector."""
    rating = (advisory.rating or "").lower().replace("moderate", "medium")
    if rating in SEVERITIES:
        return rating
    for vector in sorted(advisory.vectors, reverse=True):
        import cvss  # type: ignore[import-untyped]

        scoring = {"CVSS:4": cvss.CVSS4, "CVSS:3": cvss.CVSS3}.get(vector[:6], cvss.CVSS2)
        with suppress(cvss.CVSSError):
            return str(scoring(vector).severities()[0]).lower().replace("none", "negligible")
    return "unknown"

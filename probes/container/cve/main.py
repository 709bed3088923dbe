"""Matches the SBOM's packages against grype's database."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from codegenie import sdk
from codegenie.indexes.grype_archive import named_for_grype
from codegenie_schemas.slices.cve import SEVERITIES, CveFacts, Finding
from codegenie_schemas.slices.sbom import SbomFacts

# The database is an input, and its date is reported. A gather has no clock to judge its age by.
_OFFLINE = {
    "GRYPE_CHECK_FOR_APP_UPDATE": "false",
    "GRYPE_DB_AUTO_UPDATE": "false",
    "GRYPE_DB_VALIDATE_AGE": "false",
    "GRYPE_EXTERNAL_SOURCES_ENABLE": "false",
}
_SYSTEM_PACKAGES = ("deb", "rpm", "apk", "alpm", "portage")


def _scan(grype: sdk.Tool, database: str, sbom: SbomFacts) -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        is_imported = os.path.isdir(database)
        settings = {**_OFFLINE, "GRYPE_DB_CACHE_DIR": database if is_imported else f"{scratch}/database"}
        if not is_imported:
            grype.run(["db", "import", named_for_grype(Path(database), Path(scratch))], env=settings)
        Path(scratch, "sbom.json").write_text(json.dumps(sbom.for_grype))
        return grype.run([f"sbom:{scratch}/sbom.json", "--quiet", "--output", "json"], env=settings).json()


def _finding(match: Any, sbom: SbomFacts) -> Finding:
    vulnerability, package = match["vulnerability"], sbom.packages[int(match["artifact"]["id"].partition("-")[0])]
    fix = vulnerability.get("fix") or {}
    return Finding(
        id=vulnerability["id"],
        aliases=sorted(
            {related["id"] for related in match.get("relatedVulnerabilities") or []} - {vulnerability["id"]}
        ),
        severity=next(
            (severity for severity in SEVERITIES if severity == vulnerability.get("severity", "").lower()), "unknown"
        ),
        package=package.name,
        version=package.version,
        type=package.type,
        fix_state=fix.get("state") or "unknown",
        fix_versions=fix.get("versions") or [],
        locations=package.locations,
    )


def _worst_first(finding: Finding) -> tuple[int, bool, str, str, str, str]:
    rank = SEVERITIES.index(finding.severity)
    return (
        rank,
        finding.fix_state != "fixed",
        finding.id,
        finding.package,
        finding.version or "",
        finding.model_dump_json(),
    )


def _without_sbom(outcome: dict[str, Any]) -> sdk.Skip:
    if outcome["status"] == "failed":
        raise sdk.ProbeFailure("dependency_failed", "The probe sbom failed, so there was nothing to scan")
    if outcome.get("reason") == "tool_missing":
        return sdk.Skip("tool_missing", outcome.get("message"))
    return sdk.Skip(message="The SBOM lists no package with a version, so there was nothing to scan")


def gather(probe: sdk.Probe) -> CveFacts | sdk.Skip:
    outcome, sbom = probe.outcome_of("sbom"), probe.facts_of("sbom", SbomFacts)
    versioned = [package for package in sbom.packages if package.version] if sbom else []
    if not sbom or not versioned:
        return _without_sbom(outcome)
    scanned = sum(bool(sbom.distribution) or package.type not in _SYSTEM_PACKAGES for package in versioned)
    if scanned < len(versioned):
        message = f"No os-release names the distribution, so its packages were not scanned: {len(versioned) - scanned}"
        probe.warn("distribution_unknown", message)
        probe.lower_confidence("low")
    if not scanned:
        return sdk.Skip()
    if outcome["warnings"]:
        probe.warn("incomplete_sbom", "The SBOM is incomplete, as its warnings say, so findings may be missing")
    if unversioned := len(sbom.packages) - len(versioned):
        probe.warn("version_unknown", f"Packages that have no version were not scanned: {unversioned}")
    report = _scan(probe.tools["grype"], probe.tools["grype-db"].location, sbom)
    with sdk.understanding("grype"):
        findings = {
            _worst_first(finding): finding for finding in (_finding(match, sbom) for match in report["matches"])
        }
        return CveFacts(
            subject=sbom.subject,
            tool=f"grype {report['descriptor']['version']}",
            database_built=report["descriptor"]["db"]["status"]["built"],
            packages_scanned=scanned,
            findings=[findings[key] for key in sorted(findings)],
        )


if __name__ == "__main__":
    sdk.run(gather)

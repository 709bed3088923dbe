"""Writes the SBOM's facts as CycloneDX, in which grype takes source packages and Maven groups from each purl."""

from codegenie_schemas.slices.sbom import Distribution, Package, SbomFacts


def _properties(*pairs: tuple[str, str | None]) -> list[dict[str, str]]:
    return [{"name": f"syft:{name}", "value": value} for name, value in pairs if value]


def _library(index: int, package: Package) -> dict[str, object]:
    return {
        "bom-ref": str(index),
        "type": "library",
        "name": package.name,
        "version": package.version or "",
        "purl": package.purl or "",
        "properties": _properties(("package:type", package.type), *(("cpe23", cpe) for cpe in package.cpes)),
    }


def _system(distribution: Distribution) -> dict[str, object]:
    like = ((f"distro:idLike:{index}", name) for index, name in enumerate(distribution.like))
    return {
        "type": "operating-system",
        "name": distribution.id,
        "version": distribution.version or "",
        "properties": _properties(("distro:id", distribution.id), ("distro:versionID", distribution.version), *like),
    }


def document(sbom: SbomFacts) -> dict[str, object]:
    """Each package's id is its index among the facts."""
    components = [_library(index, package) for index, package in enumerate(sbom.packages) if package.version]
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "components": components + ([_system(sbom.distribution)] if sbom.distribution else []),
    }

"""Runs syft, and reads its JSON."""

from collections.abc import Callable
from typing import Any

from codegenie import sdk
from codegenie_schemas.image import ImageIdentity
from codegenie_schemas.slices.sbom import Distribution, Package, SbomFacts, Subject

_SETTINGS = {
    "SYFT_CHECK_FOR_APP_UPDATE": "false",
    "SYFT_FILE_METADATA_SELECTION": "none",
    "SYFT_GOLANG_USE_PACKAGES_LIB": "false",  # It would run the Go toolchain that the repository names.
    "SYFT_JAVASCRIPT_INCLUDE_DEV_DEPENDENCIES": "true",
}


def scan(tool: sdk.Tool, source: str) -> Any:
    return tool.run(["scan", source, "--quiet", "--output", "syft-json"], env=_SETTINGS).json()


def _package(artifact: Any, place: Callable[[str], str]) -> Package:
    locations = artifact.get("locations") or []
    primary = [each for each in locations if each.get("annotations", {}).get("evidence") != "supporting"]
    return Package(
        name=artifact["name"],
        version=None if artifact.get("version") in (None, "", "UNKNOWN") else artifact["version"],
        type=artifact["type"],
        purl=artifact.get("purl") or None,
        cpes=sorted({cpe if isinstance(cpe, str) else cpe["cpe"] for cpe in artifact.get("cpes") or []}),
        locations=sorted({place(each["path"]) for each in primary or locations}),
    )


def facts_of(document: Any, subject: Subject) -> SbomFacts:
    """Leaves out what differs between machines and runs. The same package in several places is one entry."""
    is_image = document["source"]["type"] == "image"
    packages: dict[tuple[str, ...], Package] = {}
    for artifact in document["artifacts"]:
        package = _package(artifact, str if is_image else lambda path: path.lstrip("/"))
        key = (package.type, package.name, package.version or "", package.purl or "")
        earlier = packages.get(key, package)
        merged = {
            field: sorted({*getattr(earlier, field), *getattr(package, field)}) for field in ("locations", "cpes")
        }
        packages[key] = package.model_copy(update=merged)
    system = document.get("distro") or {}
    return SbomFacts(
        subject=subject,
        tool=f"{document['descriptor']['name']} {document['descriptor']['version']}",
        distribution=Distribution(id=system["id"], version=system.get("versionID"), like=system.get("idLike") or [])
        if system.get("id")
        else None,
        packages=[packages[key] for key in sorted(packages)],
    )


def described_image(document: Any) -> ImageIdentity | None:
    details = document["source"].get("metadata") or document["source"].get("target")
    if document["source"]["type"] != "image" or not details.get("imageID"):
        return None
    has_platform = details.get("os") and details.get("architecture")
    return ImageIdentity(
        id=details["imageID"], platform=f"{details['os']}/{details['architecture']}" if has_platform else None
    )


def troubled_files(document: Any) -> list[str]:
    """Those that syft tried to parse and could not read in full."""
    return [file["location"]["path"].lstrip("/") for file in document.get("files") or [] if file.get("unknowns")]

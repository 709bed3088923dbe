"""Runs syft, and reads its JSON."""

from collections.abc import Callable
from typing import Any

from codegenie import sdk
from codegenie_schemas.image import ImageIdentity
from codegenie_schemas.slices.sbom import Distribution, Package, SbomFacts, Subject

_LONGEST_LICENSE = 100
_SETTINGS = {
    "SYFT_CHECK_FOR_APP_UPDATE": "false",
    "SYFT_FILE_METADATA_SELECTION": "none",
    "SYFT_GOLANG_USE_PACKAGES_LIB": "false",  # It would run the Go toolchain that the repository names.
    "SYFT_JAVASCRIPT_INCLUDE_DEV_DEPENDENCIES": "true",
}
# What grype reads of a package. The rest may quote anything, such as a Go binary's linker flags.
_MATCHED_BY = ("name", "version", "type", "language", "purl", "cpes", "metadataType")
_METADATA_MATCHED_BY = (
    *("name", "package", "version", "architecture", "source", "sourceVersion", "originPackage"),
    *("epoch", "release", "sourceRpm", "modularityLabel", "mainModule", "goCompiledVersion", "h1Digest", "virtualPath"),
)
_SYSTEM_MATCHED_BY = (
    "name",
    "prettyName",
    "id",
    "idLike",
    "version",
    "versionID",
    "versionCodename",
    "extendedSupport",
)


def scan(tool: sdk.Tool, source: str) -> Any:
    return tool.run(["scan", source, "--quiet", "--output", "syft-json"], env=_SETTINGS).json()


def _license(entry: Any) -> str:
    """Some packages give a licence's whole text as its name."""
    name: str = entry if isinstance(entry, str) else entry.get("spdxExpression") or entry.get("value") or ""
    return name.partition("\n")[0][:_LONGEST_LICENSE]


def _package(artifact: Any, place: Callable[[str], str]) -> Package:
    locations = artifact.get("locations") or []
    primary = [location for location in locations if location.get("annotations", {}).get("evidence") != "supporting"]
    return Package(
        name=artifact["name"],
        version=None if artifact.get("version") in (None, "", "UNKNOWN") else artifact["version"],
        type=artifact["type"],
        purl=artifact.get("purl") or None,
        cpes=sorted({cpe if isinstance(cpe, str) else cpe["cpe"] for cpe in artifact.get("cpes") or []}),
        licenses=sorted(set(filter(None, map(_license, artifact.get("licenses") or [])))),
        locations=sorted({place(location["path"]) for location in primary or locations}),
    )


def _only(fields: Any, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: fields[name] for name in names if name in (fields or {})}


def _as_grype_reads(artifact: Any) -> dict[str, Any]:
    given = artifact.get("metadata") or {}
    metadata = _only(given, _METADATA_MATCHED_BY)
    if "pomProperties" in given:
        metadata["pomProperties"] = _only(given["pomProperties"], ("groupId", "artifactId", "version"))
    if artifact["type"] == "apk":  # Its fixes count for the packages that own these files.
        metadata["files"] = [_only(file, ("path",)) for file in given.get("files") or []]
    locations = [_only(location, ("path", "annotations")) for location in artifact.get("locations") or []]
    return _only(artifact, _MATCHED_BY) | {"locations": locations} | ({"metadata": metadata} if given else {})


def _for_grype(document: Any, index_of: dict[int, int]) -> dict[str, Any]:
    """`index_of` leads from an artifact's position to its package's among the facts."""
    artifacts = [(index_of[n], _as_grype_reads(artifact), artifact) for n, artifact in enumerate(document["artifacts"])]
    artifacts.sort(key=lambda entry: (entry[0], repr(entry[1])))
    kept = {artifact.get("id", n): {"id": f"{index}-{n}", **cut} for n, (index, cut, artifact) in enumerate(artifacts)}
    owners = {
        (kept[link["parent"]]["id"], kept[link["child"]]["id"])
        for link in document.get("artifactRelationships") or []
        if link["type"] == "ownership-by-file-overlap" and link["parent"] in kept and link["child"] in kept
    }
    return {
        "artifacts": list(kept.values()),
        "artifactRelationships": [
            {"parent": parent, "child": child, "type": "ownership-by-file-overlap"} for parent, child in sorted(owners)
        ],
        "source": {"type": "directory", "metadata": {"path": "."}},
        "distro": _only(document.get("distro"), _SYSTEM_MATCHED_BY),
        "descriptor": _only(document["descriptor"], ("name", "version")),
        "schema": document.get("schema") or {},
    }


def facts_of(document: Any, subject: Subject) -> SbomFacts:
    """Leaves out what differs between machines and runs. The same package in several places is one entry."""
    is_image = document["source"]["type"] == "image"
    packages: dict[tuple[str, ...], Package] = {}
    keys = []
    for artifact in document["artifacts"]:
        package = _package(artifact, str if is_image else lambda path: path.lstrip("/"))
        key = (package.type, package.name, package.version or "", package.purl or "")
        keys.append(key)
        earlier = packages.get(key, package)
        merged = {
            field: sorted({*getattr(earlier, field), *getattr(package, field)}) for field in ("locations", "cpes")
        }
        packages[key] = package.model_copy(update=merged)
    index_of = {key: index for index, key in enumerate(sorted(packages))}
    system = document.get("distro") or {}
    return SbomFacts(
        subject=subject,
        tool=f"{document['descriptor']['name']} {document['descriptor']['version']}",
        distribution=Distribution(id=system["id"], version=system.get("versionID"), like=system.get("idLike") or [])
        if system.get("id")
        else None,
        packages=[packages[key] for key in sorted(packages)],
        for_grype=_for_grype(document, {position: index_of[key] for position, key in enumerate(keys)}),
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

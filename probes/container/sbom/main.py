"""Lists the packages of the image or, if none is given, of the repository's lockfiles."""

import json
import tempfile
from pathlib import Path

from codegenie import sdk
from codegenie.delivery.images.image_files import File, ImageFiles
from codegenie.delivery.images.image_layout import given_identity, image_parts, open_image, write_layout
from codegenie.sdk.limits import LOCKFILE_BYTES
from codegenie.sdk.paths import matches, nearest
from codegenie_schemas.slices.sbom import OfImage, OfSources, Prebuilt, SbomFacts
from probes.container.sbom import syft

_PYTHON_LOCKS = ("poetry.lock", "uv.lock", "pdm.lock", "pipfile.lock", "*requirements*.txt")
_LOCKS_OF_MANIFEST = {
    "*.csproj": ("packages.lock.json",),
    "build.gradle*": ("*gradle.lockfile",),
    "cargo.toml": ("cargo.lock",),
    "composer.json": ("composer.lock",),
    "gemfile": ("gemfile.lock",),
    "package.json": ("package-lock.json", "pnpm-lock.yaml", "yarn.lock"),
    "pipfile": _PYTHON_LOCKS,
    "pyproject.toml": _PYTHON_LOCKS,
}


def _prebuilt(probe: sdk.Probe, files: list[sdk.SourceFile]) -> SbomFacts:
    given = given_identity(probe.files)
    try:
        (file,) = files
        document = json.loads(file.text(LOCKFILE_BYTES))
        return syft.facts_of(document, Prebuilt(image=syft.described_image(document), given_image=given))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise sdk.ProbeFailure(
            "bad_sbom", "A prebuilt SBOM must be one file, as `syft -o syft-json` writes it"
        ) from None


def _of_image(tool: sdk.Tool, parts: list[sdk.SourceFile]) -> SbomFacts:
    with open_image(parts) as image, tempfile.TemporaryDirectory() as layout:
        files = sum(isinstance(node, File) for _, node in ImageFiles(image, lambda *_: None).walk())
        write_layout(image, Path(layout))
        document = syft.scan(tool, f"oci-dir:{layout}")
    with sdk.understanding("syft"):
        return syft.facts_of(document, OfImage(image=image.identity, files_scanned=files))


def _warn_of_unlocked_manifests(probe: sdk.Probe) -> None:
    for manifest, locks in _LOCKS_OF_MANIFEST.items():
        locked = {file.folder for file in probe.matching(*(f"**/{lock}" for lock in locks))}
        for path in probe.names:
            if matches(f"**/{manifest}", path.lower()) and not nearest(path, locked):
                probe.warn("no_lockfile", "It has no lockfile that syft reads, so its dependencies are missing", path)


def _of_sources(probe: sdk.Probe, tool: sdk.Tool) -> SbomFacts | sdk.Skip:
    _warn_of_unlocked_manifests(probe)
    # Decoded first, since syft silently finds nothing in UTF-16.
    with sdk.staged(probe, probe.files, lambda file: file.text(LOCKFILE_BYTES).encode()) as tree:
        if not tree.paths:
            return sdk.Skip()
        document = syft.scan(tool, f"dir:{tree.root}")
    with sdk.understanding("syft"):
        for path in syft.troubled_files(document):
            probe.warn("partly_read", "syft could not read all of it, or it leaves versions open", path)
        return syft.facts_of(document, OfSources(files_scanned=len(tree.paths)))


def gather(probe: sdk.Probe) -> SbomFacts | sdk.Skip:
    if prebuilt := [file for file in probe.files if file.group == "sbom"]:
        return _prebuilt(probe, prebuilt)
    if not (tool := probe.tools.get("syft")):
        return sdk.Skip("tool_missing", "It needs syft: run `codegenie tools install syft`.")
    parts = image_parts(probe.files)
    return _of_image(tool, parts) if parts else _of_sources(probe, tool)


if __name__ == "__main__":
    sdk.run(gather)

"""Opens a container image: an OCI layout, or an archive of one, or what `docker save` writes."""

import hashlib
import json
import os
import platform
import posixpath
import re
import shutil
import tarfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from codegenie import sdk
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.limits import SOURCE_BYTES
from codegenie.sdk.paths import folder_of, name_of
from codegenie.sdk.text import decode
from codegenie_schemas.image import ImageIdentity

Opener = Callable[[], IO[bytes]]

GZIP_MAGIC, ZSTD_MAGIC = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
ARCHIVE_ERRORS = (tarfile.TarError, EOFError, zlib.error)

_DIGEST = re.compile(r"(sha256|sha512):([0-9a-f]{64,128})")
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
_DEEPEST_INDEX = 4
_MEDIA_TYPE = "application/vnd.oci.image"
_IMAGE_CONFIGS = (f"{_MEDIA_TYPE}.config.v1+json", "application/vnd.docker.container.image.v1+json")
_MOST_ENTRIES = 16


def bad_image(message: str) -> sdk.InputError:
    error = sdk.InputError(message, code="bad_image")
    error.path = "@image"
    return error


class Image(NamedTuple):
    identity: ImageIdentity
    config: sdk.Node
    config_bytes: bytes
    layers: list[Opener]  # Lowest first, each a tar file that may be compressed.


def host_platform() -> str:
    return f"linux/{_ARCHITECTURES.get(platform.machine(), platform.machine())}"


def _platform_of(node: sdk.Node) -> str | None:
    return f"{node['os'].text}/{node['architecture'].text}" if node["os"].text and node["architecture"].text else None


class _Store:
    """The image's files, by their paths from its root."""

    def __init__(self, files: Mapping[str, Opener]) -> None:
        marks = [path for path in files if name_of(path) in ("index.json", "manifest.json")]
        roots = sorted({folder_of(path) for path in marks})
        if len(roots) != 1:
            raise bad_image(
                "Several images were given" if roots else "This is no OCI layout, OCI archive or Docker archive"
            )
        self.files = {posixpath.relpath(f"/{path}", f"/{roots[0]}"): opener for path, opener in files.items()}

    def opener(self, path: str | None) -> Opener:
        if path not in self.files:
            raise bad_image("The image lacks a blob that its manifest names, as when layers were not pulled")
        return self.files[path]

    def read(self, path: str | None) -> bytes:
        with self.opener(path)() as file:
            data = file.read(SOURCE_BYTES + 1)
        if len(data) > SOURCE_BYTES:
            raise bad_image("The image's manifest or configuration is larger than 10 MB")
        return data

    def json(self, path: str | None) -> sdk.Node:
        try:
            return parse_json(decode(self.read(path)))
        except sdk.InputError as error:
            raise (
                error if error.path else bad_image("The image's index, manifest or configuration is no JSON")
            ) from None


def _blob(descriptor: sdk.Node) -> str | None:
    found = _DIGEST.fullmatch(descriptor["digest"].text or "")
    return f"blobs/{found[1]}/{found[2]}" if found else None


def _is_attachment(store: _Store, entry: sdk.Node, depth: int = 0) -> bool:
    """An SBOM, signature or attestation, or an index of only those (OCI image spec, "Guidelines for Artifact Usage")."""
    if entry["platform"]["os"].text == "unknown":
        return True
    if _blob(entry) not in store.files or depth == _DEEPEST_INDEX:
        return entry["artifactType"].text not in (None, *_IMAGE_CONFIGS)
    manifest = store.json(_blob(entry))
    if "manifests" in manifest:
        return all(
            _is_attachment(store, inner, depth + 1) for inner in manifest["manifests"].elements()[:_MOST_ENTRIES]
        )
    # cosign's have an image's configuration, and layers that are no file systems.
    has_files = all("tar" in (layer["mediaType"].text or "tar") for layer in manifest["layers"].elements())
    return not has_files or manifest["config"]["mediaType"].text not in (None, *_IMAGE_CONFIGS)


def _oci_manifest(store: _Store) -> sdk.Node:
    """Of several platforms, this machine's is taken, or else the first that is there."""
    node = store.json("index.json")
    for _ in range(_DEEPEST_INDEX):
        if "manifests" not in node:
            return node
        entries = [entry for entry in node["manifests"].elements() if not _is_attachment(store, entry)]
        present = [entry for entry in entries if _blob(entry) in store.files] or entries
        if not present:
            break
        if len({_blob(candidate) for candidate in present if not candidate["platform"]}) > 1:
            raise bad_image("Several images were given")
        node = store.json(
            _blob(min(present, key=lambda candidate: _platform_of(candidate["platform"]) != host_platform()))
        )
    raise bad_image("The image's index names no manifest")


def _image_in(store: _Store) -> Image:
    if "index.json" in store.files:
        manifest = _oci_manifest(store)
        config, layers = _blob(manifest["config"]), [_blob(layer) for layer in manifest["layers"].elements()]
    else:
        manifests = store.json("manifest.json").elements()
        if len(manifests) != 1:
            raise bad_image("Several images were given" if manifests else "The archive's manifest names no image")
        config, layers = manifests[0]["Config"].text, [*manifests[0]["Layers"].texts()]
    data, parsed = store.read(config), store.json(config)
    if len(parsed["rootfs"]["diff_ids"].texts()) != len(layers):
        raise bad_image("The image's configuration and manifest disagree about its layers")
    identity = ImageIdentity(id=f"sha256:{hashlib.sha256(data).hexdigest()}", platform=_platform_of(parsed))
    return Image(identity, parsed, data, [store.opener(layer) for layer in layers])


def _member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    try:
        if file := archive.extractfile(member):
            return file
    except (KeyError, RecursionError):
        pass
    raise bad_image("The archive has a link that leads to no file")


def _locations(files: list[sdk.SourceFile]) -> dict[str, str]:
    """A Bazel target may give a whole folder as one file."""
    locations = {}
    for file in files:
        if not os.path.isdir(location := file.location()):
            locations[file.path] = location
        for folder, _, names in os.walk(location, followlinks=True):
            locations |= {f"{file.path}{folder[len(location) :]}/{name}": f"{folder}/{name}" for name in names}
    return locations


def image_parts(files: list[sdk.SourceFile]) -> list[sdk.SourceFile]:
    return [file for file in files if file.group == "image"]


@contextmanager
def open_image(files: list[sdk.SourceFile]) -> Iterator[Image]:
    """Takes `image_parts`. Raises an `InputError` if they are no image, or a damaged one."""
    locations = _locations(files)
    with ExitStack() as stack:
        try:
            openers: dict[str, Opener] = {path: partial(open, location, "rb") for path, location in locations.items()}  # type: ignore[misc]
            if len(locations) == 1:
                archive = stack.enter_context(tarfile.open(next(iter(locations.values()))))
                members = [member for member in archive if not member.isdir()]
                openers = {posixpath.normpath(member.name): partial(_member, archive, member) for member in members}
            yield _image_in(_Store(openers))
        except ARCHIVE_ERRORS:
            raise bad_image("The image is no tar archive, or is damaged or cut short") from None


def given_identity(files: list[sdk.SourceFile]) -> ImageIdentity | None:
    """That of the image among a probe's files, if there is one."""
    if not (parts := image_parts(files)):
        return None
    with open_image(parts) as image:
        return image.identity


def write_layout(image: Image, folder: Path) -> None:
    """Writes a plain OCI layout of this one image, so that a tool reads just what was chosen here."""
    blobs = folder / "blobs/sha256"
    blobs.mkdir(parents=True)

    def described(kind: str) -> dict[str, object]:
        with (blobs / "new").open("rb") as file:
            suffix = {GZIP_MAGIC: "+gzip", ZSTD_MAGIC[:2]: "+zstd"}.get(file.read(2), "")
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        size = (blobs / "new").replace(blobs / digest).stat().st_size
        return {"mediaType": f"{_MEDIA_TYPE}.{kind}{suffix}", "digest": f"sha256:{digest}", "size": size}

    layers = []
    for layer in image.layers:
        with layer() as source, (blobs / "new").open("wb") as target:
            shutil.copyfileobj(source, target)
        layers.append(described("layer.v1.tar"))
    (blobs / "new").write_bytes(image.config_bytes)
    (blobs / "new").write_text(
        json.dumps({"schemaVersion": 2, "config": described("config.v1+json"), "layers": layers})
    )
    (folder / "index.json").write_text(json.dumps({"schemaVersion": 2, "manifests": [described("manifest.v1+json")]}))
    (folder / "oci-layout").write_text('{"imageLayoutVersion": "1.0.0"}')

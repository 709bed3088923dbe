"""Finds an image's trust stores, and the certificates that were added to it."""

from typing import IO

from codegenie.delivery.docker.build_context import absolute
from codegenie.delivery.images import certificate_places as places
from codegenie.delivery.images import x509
from codegenie.delivery.images.image_files import File, ImageFiles
from codegenie.delivery.images.image_layout import Image
from codegenie.sdk.limits import SOURCE_BYTES
from codegenie.sdk.paths import folder_of, name_of
from codegenie_schemas.slices.certificate import (
    Certificate,
    CertificateFile,
    ImageCertificate,
    ImageCertificates,
    TrustStore,
)

# Libraries carry certificates for their own tests and servers.
_LIBRARY_FOLDERS = (
    "/node_modules/",
    "/site-packages/",
    "/dist-packages/",
    "/gems/",
    "/test/",
    "/testdata/",
    "/usr/share/doc/",
)


def _named_places(image: Image) -> dict[str, str]:
    """The variables that point at certificates, with the path that each names."""
    settings = image.config["config"]
    pairs = [entry.partition("=") for entry in settings["Env"].texts()]
    named = {name: places.named_by(name, value) for name, _, value in pairs}
    return {name: absolute(settings["WorkingDir"].text, path) for name, path in named.items() if path}


def _is_at(path: str, place: str | None) -> bool:
    return place is not None and f"{path}/".startswith(f"{place}/")


def image_certificates(image: Image, repository_files: list[CertificateFile]) -> ImageCertificates:
    named = _named_places(image)

    def keep(path: str, size: int, content: IO[bytes]) -> x509.Contents | None:
        is_candidate = (
            places.FILE_NAME.fullmatch(path) or places.BUNDLE.fullmatch(path) or places.ANCHORS.fullmatch(path)
        )
        is_named = any(_is_at(path, place) for place in named.values())
        return x509.read_certificates(content.read()) if (is_candidate or is_named) and size <= SOURCE_BYTES else None

    tree = ImageFiles(image, keep)
    found = {path: node.content for path, node in sorted(tree.walk()) if isinstance(node, File) and node.content}
    holders: dict[Certificate, list[str]] = {}
    for path, contents in found.items():
        for certificate in dict.fromkeys(contents.certificates or []):
            holders.setdefault(certificate, []).append(path)
    in_repository: dict[str, list[str]] = {}
    for file in repository_files:
        for digest in {certificate.sha256 for certificate in file.certificates or []}:
            in_repository.setdefault(digest, []).append(file.path)

    has_own_list = any(places.DISTRIBUTION.fullmatch(path) for path in found)
    targets = {name: tree.real_path(place) for name, place in named.items()}
    custom = []
    for certificate, paths in holders.items():
        stores = [path for path in paths if places.BUNDLE.fullmatch(path)]
        variables = [name for name, target in targets.items() if any(_is_at(path, target) for path in paths)]
        is_loose = any(path not in stores and not any(part in path for part in _LIBRARY_FOLDERS) for path in paths)
        is_appended = has_own_list and any(path.startswith("/etc/ssl/") and "/java/" not in path for path in stores)
        is_ours = certificate.sha256 in in_repository and stores
        is_named = any(_is_at(path, target) for path in paths if path not in stores for target in targets.values())
        if (is_loose or is_appended or is_ours or is_named) and not any(map(places.DISTRIBUTION.fullmatch, paths)):
            files = in_repository.get(certificate.sha256, [])
            custom.append(
                ImageCertificate(
                    certificate=certificate, locations=paths, trusted_by=stores + sorted(variables), files=files
                )
            )
    return ImageCertificates(
        image=image.identity,
        trust_stores=[
            TrustStore(
                location=path, format=kind, certificate_count=None if certificates is None else len(certificates)
            )
            for path, (kind, certificates, _) in found.items()
            if places.BUNDLE.fullmatch(path)
        ],
        programs=sorted(
            {name_of(path) for path, _ in tree.walk() if name_of(folder_of(path)) in ("bin", "sbin", "busybox")}
        ),
        custom=sorted(
            custom, key=lambda installed: (not installed.trusted_by, installed.locations, installed.certificate.sha256)
        ),
    )

"""Makes small container images and certificates, with no container engine."""

import gzip
import hashlib
import io
import json
import subprocess
import tarfile
from typing import NamedTuple

from codegenie.delivery.images.image_layout import host_platform
from tests.support.repository import Link, write_files


class HardLink(NamedTuple):
    target: str


def tar_of(files):
    """A value is text, bytes, a `Link` or a `HardLink`. A name that ends in / is a folder. All can be executed."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items() if isinstance(files, dict) else files:
            member, data = tarfile.TarInfo(name), b""
            member.mode = 0o755
            if isinstance(content, Link | HardLink):
                member.type = tarfile.SYMTYPE if isinstance(content, Link) else tarfile.LNKTYPE
                member.linkname = content.target
            elif name.endswith("/"):
                member.type = tarfile.DIRTYPE
            else:
                data = content if isinstance(content, bytes) else content.encode()
                member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def _digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


class ImageOf:
    """`ImageOf({"bin/app": ...}, Cmd=["app"])`: layers, lowest first, and the settings of its configuration."""

    def __init__(self, *layers, platform=None, **settings):
        self.layers = [tar_of(layer) for layer in layers]
        system, architecture = (platform or host_platform()).split("/")
        self.platform = {"os": system, "architecture": architecture}
        rootfs = {"type": "layers", "diff_ids": list(map(_digest, self.layers))}
        self.config = json.dumps({**self.platform, "config": settings, "rootfs": rootfs}).encode()
        self.id = _digest(self.config)

    def manifest(self, files):
        """Adds its blobs to `files`, and returns what an index says of it."""
        layers = [blob(files, "layer.v1.tar+gzip", gzip.compress(layer, 1, mtime=0)) for layer in self.layers]
        manifest = {"schemaVersion": 2, "config": blob(files, "config.v1+json", self.config), "layers": layers}
        return blob(files, "manifest.v1+json", json.dumps(manifest).encode())

    def oci_files(self):
        files = {"oci-layout": '{"imageLayoutVersion": "1.0.0"}'}
        files["index.json"] = json.dumps({"schemaVersion": 2, "manifests": [self.manifest(files)]})
        return files

    def docker_files(self):
        layers = {f"{number}/layer.tar": layer for number, layer in enumerate(self.layers)}
        manifest = json.dumps([{"Config": "config.json", "Layers": list(layers)}])
        return {"manifest.json": manifest, "config.json": self.config, **layers}

    def layout(self, parent):
        return write_files(parent / self.id[7:19], self.oci_files())


def blob(files, kind, data):
    files[f"blobs/{_digest(data).replace(':', '/')}"] = data
    return {"mediaType": f"application/vnd.oci.image.{kind}", "digest": _digest(data), "size": len(data)}


def openssl(*arguments, given=b""):
    return subprocess.run(["openssl", *map(str, arguments)], input=given, capture_output=True, check=True).stdout


def new_certificate(name, is_ca=True, days=30):
    """Self-signed, as PEM. Its key is thrown away."""
    options = [
        "req",
        "-x509",
        "-utf8",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-keyout",
        "/dev/null",
    ]
    constraint = f"basicConstraints=critical,CA:{'TRUE' if is_ca else 'FALSE'}"
    return openssl(*options, "-days", days, "-subj", f"/O=Example/CN={name}", "-addext", constraint).decode()

"""Published projects, fetched once into the cache and checked against their hashes."""

import hashlib
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from codegenie.bazel.locations import cache_folder

NPM_PACK = ["npm", "pack", "--silent", "--ignore-scripts"]
PIP_DOWNLOAD = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary=django"]
ARCHIVES = {
    "typescript": ([*NPM_PACK, "typescript@5.9.3"], "10e108c9cf7d5f2879053dff18515fb405abf2ccef63eaaf017d9c571687a1d3"),
    "rxjs": ([*NPM_PACK, "rxjs@7.8.1"], "c532167725ab7d085123209156c93cef22f2479cb9c8527060f1cd903aa9d149"),
    "django": ([*PIP_DOWNLOAD, "django==5.2"], "1a47f7a7a3d43ce64570d350e008d2949abe8c7e21737b351b6a1611277c6d89"),
}


def archive(name):
    command, digest = ARCHIVES[name]
    kept = cache_folder() / "test-archives" / f"{name}-{digest[:16]}.tar.gz"
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
            subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
            (downloaded,) = Path(folder).iterdir()
            assert hashlib.sha256(downloaded.read_bytes()).hexdigest() == digest
            downloaded.rename(kept)
    return kept


def unpack(name, folder, wanted=lambda path: True):
    with tarfile.open(archive(name)) as tar:
        for member in tar:
            member.name = member.name.partition("/")[2]
            if member.isfile() and wanted(member.name):
                tar.extract(member, folder, filter="data")
    return folder

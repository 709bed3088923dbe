"""Fetches OSV's exports into the user's home, where `vulnerabilities` finds them."""

import os
import shutil
import tempfile
import urllib.request
import zipfile
from http.client import HTTPException
from pathlib import Path

from codegenie.bazel.locations import home_folder
from codegenie.indexes.osv import ECOSYSTEMS
from codegenie.sources.listing import ADVISORIES_FOLDER
from codegenie.toolbox.errors import InstallError

EXPORTS = {f"{ADVISORIES_FOLDER}-{ours}": theirs for theirs, ours in ECOSYSTEMS.items()}
"""OSV's name of each, by the name that installs it."""
_BUCKET = "https://osv-vulnerabilities.storage.googleapis.com"
_TIMEOUT_SECONDS = 60


def install_export(ecosystem: str) -> Path:
    """The one that is there stays until the new one has arrived whole."""
    folder = home_folder() / ADVISORIES_FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    url = f"{(os.environ.get('CODEGENIE_OSV_MIRROR') or _BUCKET).rstrip('/')}/{ecosystem}/all.zip"
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
        unfinished = Path(scratch, "download")
        try:
            with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response, unfinished.open("wb") as file:
                shutil.copyfileobj(response, file)
            zipfile.ZipFile(unfinished).close()
        except (OSError, ValueError, HTTPException, zipfile.BadZipFile) as error:
            hint = f"set CODEGENIE_OSV_MIRROR, or put OSV's {ecosystem}/all.zip into {folder} yourself"
            raise InstallError(f"the export could not be fetched ({type(error).__name__})", hint) from None
        return unfinished.replace(folder / f"osv-{ecosystem}.zip")

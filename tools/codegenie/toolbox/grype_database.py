"""grype's vulnerability database. Only the user's command changes it, never a gather."""

import hashlib
import json
import os
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from codegenie.indexes.grype_archive import named_for_grype
from codegenie.toolbox.catalog import GRYPE_DATABASE, tools_folder
from codegenie.toolbox.errors import InstallError, run_installer

_IMPORT_HINT = "give a database or archive for grype's schema 6: `codegenie tools install grype-db --from FILE`"


class Database(NamedTuple):
    built: str
    digest: str
    folder: Path  # For GRYPE_DB_CACHE_DIR.


def _home() -> Path:
    return tools_folder() / GRYPE_DATABASE


def current() -> Database | None:
    try:
        built, digest = json.loads((_home() / "current.json").read_bytes())
    except (OSError, ValueError):
        return None
    return Database(built, digest, _home() / digest) if (_home() / digest).is_dir() else None


def _describe(folder: Path) -> tuple[str, str]:
    try:
        (file,) = folder.glob("*/vulnerability.db")
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as database:
            (built,) = database.execute("SELECT build_timestamp FROM db_metadata").fetchone()
    except (ValueError, TypeError, sqlite3.Error):
        raise InstallError("grype left no database that says when it was built", _IMPORT_HINT) from None
    with file.open("rb") as content:
        return str(built)[:10], hashlib.file_digest(content, "sha256").hexdigest()


def install(grype: str, source: Path | None) -> Database:
    """Downloads the newest database, or imports `source`. If that fails, the previous one stays."""
    _home().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_home()) as scratch:
        fresh = Path(scratch) / "database"
        environment = {**os.environ, "GRYPE_DB_CACHE_DIR": str(fresh), "GRYPE_CHECK_FOR_APP_UPDATE": "false"}
        arguments = ["import", str(named_for_grype(source, Path(scratch)))] if source else ["update"]
        run_installer([grype, "db", *arguments], Path(scratch), _IMPORT_HINT, environment)
        built, digest = _describe(fresh)
        if not (_home() / digest).exists():
            fresh.rename(_home() / digest)
        (Path(scratch) / "current.json").write_text(json.dumps([built, digest]))
        (Path(scratch) / "current.json").replace(_home() / "current.json")
    for other in _home().iterdir():
        if re.fullmatch("[0-9a-f]{64}", other.name) and other.name != digest:
            shutil.rmtree(other, ignore_errors=True)
    return Database(built, digest, _home() / digest)

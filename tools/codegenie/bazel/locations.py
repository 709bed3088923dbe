"""Where codegenie keeps things."""

import hashlib
import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("CODEGENIE_CACHE"):
        return Path(chosen).expanduser().resolve()
    return (Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "codegenie").resolve()


def path_digest(path: Path) -> str:
    """Names what the cache holds for a folder."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def home_folder() -> Path:
    return Path(os.environ.get("CODEGENIE_HOME") or Path.home() / ".codegenie").expanduser().absolute()


def ruleset_folder() -> Path:
    """The Bazel module: the copy that the wheel carries, or else the checkout that this file is in."""
    import_root = Path(__file__).resolve().parents[2]
    carried = import_root / "codegenie_ruleset"
    return carried if carried.is_dir() else import_root.parent

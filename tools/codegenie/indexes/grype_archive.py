"""grype tells a database's format by the end of its name, which a download often lacks."""

from pathlib import Path

_ENDINGS = {
    b"SQLite format 3\0": ".db",
    b"\x28\xb5\x2f\xfd": ".tar.zst",
    b"\x1f\x8b": ".tar.gz",
    b"\xfd7zXZ\0": ".tar.xz",
}


def named_for_grype(database: Path, scratch: Path) -> Path:
    """A link to it in `scratch`."""
    with database.open("rb") as file:
        start = file.read(16)
    link = scratch / ("given" + next((end for magic, end in _ENDINGS.items() if start.startswith(magic)), ".tar"))
    link.symlink_to(database.resolve())
    return link

"""The targets of a monorepo share one `raw/code/`, since most of each one's code is that of its dependencies."""

import json
from collections.abc import Iterator
from pathlib import Path

_DECODER = json.JSONDecoder()
_LONGEST_KEY = 8192


def _path_of(line: bytes) -> str:
    return str(_DECODER.raw_decode(line[:_LONGEST_KEY].decode(errors="replace"))[0])


def _own_parts(folder: Path, paths: set[str]) -> Iterator[tuple[str, bytes]]:
    yield "code/00.json", b"{}"  # Even a target with no code has found the folder.
    for part in sorted(folder.glob("*.json")):
        lines = (line.rstrip(b",") for line in part.read_bytes().split(b"\n") if line.startswith(b'"'))
        if own := [line for line in lines if _path_of(line) in paths]:
            yield f"code/{part.name}", b"{%b}" % b",".join(own)


def shared_parts(context: Path, files: dict[str, bytes]) -> dict[str, bytes]:
    """The lines of the whole repository's parts that are about a target's files. `files` are its own raw ones."""
    folder = context.resolve().parent.parent / "raw/code"
    if context.resolve().parent.name != "targets" or not folder.is_dir():
        return {}
    try:
        if not json.loads(files["envelope.json"])["target"].get("shares_code"):
            return {}
        return dict(_own_parts(folder, {file["path"] for file in json.loads(files["files.json"])["files"]}))
    except (AttributeError, LookupError, TypeError, ValueError):
        return {}  # The store then tells of the damage, or of the lack of records.

"""Opens a context's index, and first brings it up to date if the cache has no sound one.

An index is never changed in place. So an open one stays whole, and its name can hold its checksum.
"""

import os
import sqlite3
import time
from functools import cache
from pathlib import Path

from blake3 import blake3

import codegenie_schemas
from codegenie.bazel.locations import path_digest
from codegenie.query.errors import NoContext
from codegenie.query.store.cache import keep
from codegenie.query.store.index import Index, Stamps, digest_of, open_read_only, sound_file, stamps_of
from codegenie.query.store.shared_code import shared_parts

_ATTEMPTS = 5
_RETRY_SECONDS = 0.05


def _read_whole(folder: Path) -> tuple[dict[str, bytes], Stamps]:
    """A gather may replace the files as they are read, so the read counts only if none has changed by its end."""
    problem = "it keeps changing"
    for attempt in range(_ATTEMPTS):
        time.sleep(attempt * _RETRY_SECONDS)
        try:
            stamps = stamps_of(folder / "raw")
            files = {name: (folder / "raw" / name).read_bytes() for name in sorted(stamps)}
            files |= shared_parts(folder, files)
            if stamps_of(folder / "raw") == stamps:
                return files, stamps
        except OSError as error:
            problem = f"{error.filename}: {error.strerror}"
    raise NoContext(f"the context in {folder} cannot be read: {problem}", "run `codegenie gather`")


@cache
def _program_version() -> str:
    """Tells this code from any other, since any module may shape an index."""
    roots = (Path(__file__).parents[2], Path(codegenie_schemas.__file__).parent)
    files = (f"{folder}/{name}" for root in roots for folder, _, names in os.walk(root) for name in names)
    statuses = ((file, os.stat(file)) for file in sorted(files) if file.endswith(".py"))
    return digest_of(f"{file} {status.st_size} {status.st_mtime_ns}" for file, status in statuses)


def open_index(folder: Path) -> Index:
    files, stamps = _read_whole(folder)
    digests = {name: blake3(content).hexdigest() for name, content in files.items()}
    key = digest_of([_program_version(), *digests, *digests.values()])
    if database := open_read_only(file := sound_file(rf"\w+-{key}")):
        return Index(database, file, stamps)

    from codegenie.query.store.build import update
    from codegenie.query.store.raw import RawFiles

    database, place = sqlite3.connect(":memory:", check_same_thread=False), path_digest(folder / _program_version())
    if earlier := open_read_only(replaced := sound_file(rf"{place}-\w+")):
        earlier.backup(database)
        earlier.close()
    update(database, RawFiles(folder, files, digests))
    content = database.serialize()
    if on_disk := open_read_only(file := keep(f"{place}-{key}-{blake3(content).hexdigest()[:32]}.sqlite", content)):
        database.close()
        if replaced and replaced != file:
            replaced.unlink(missing_ok=True)
        return Index(on_disk, file, stamps)
    return Index(database, None, stamps)

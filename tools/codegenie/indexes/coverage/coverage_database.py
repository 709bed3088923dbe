"""Reads `.coverage`, the SQLite file of coverage.py, which holds the lines that ran and under which test."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

from codegenie import sdk
from codegenie.indexes.coverage.measurement import Measurements, new_measurements

_TABLES = {"file", "context", "line_bits", "arc"}
_MOST_BITMAP_BYTES = 125_000


def _lines_run(database: sqlite3.Connection) -> Iterator[tuple[int, int, list[int]]]:
    for file, context, bitmap in database.execute("SELECT file_id, context_id, numbits FROM line_bits"):
        used = ((index, byte) for index, byte in enumerate(bitmap[:_MOST_BITMAP_BYTES]) if byte)
        yield file, context, [8 * index + bit for index, byte in used for bit in range(8) if byte >> bit & 1]
    for file, context, *ends in database.execute("SELECT file_id, context_id, fromno, tono FROM arc"):
        yield file, context, [int(end) for end in ends]


def _read(database: sqlite3.Connection) -> Measurements:
    # A view or a virtual table in its place would have SQLite run what the file says.
    plain = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE 'CREATE TABLE%'")
    if not {name for (name,) in plain} >= _TABLES:
        raise sdk.InputError("The database is not in the format of coverage.py 5 or later")
    paths = dict(database.execute("SELECT id, path FROM file"))
    contexts = dict(database.execute("SELECT id, context FROM context"))
    files = new_measurements()
    for file, context, numbers in _lines_run(database):
        source, lines = files[str(paths[file])], [number for number in numbers if number > 0]
        source.hit.update(lines)
        if contexts[context]:
            source.by_test[str(contexts[context])].update(lines)
    return files


def read_database(data: bytes) -> Measurements:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.deserialize(data)
            database.execute("PRAGMA trusted_schema = OFF")
            return _read(database)
        except (sqlite3.Error, KeyError, TypeError, ValueError):
            raise sdk.InputError("The database is damaged") from None

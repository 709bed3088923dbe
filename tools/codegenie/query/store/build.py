"""Brings an index up to date, by replacing the parts whose raw files have changed."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from codegenie.query.answer import to_data
from codegenie.query.store.part import Note, Part, PiecedPart, Row
from codegenie.query.store.parts import NOTES, PARTS
from codegenie.query.store.raw import RawFiles

_OWN_TABLES = {
    "pieces": "(id INTEGER PRIMARY KEY, name UNIQUE, made_from)",
    "notes": "(name PRIMARY KEY, json)",
}


class _Piece(NamedTuple):
    name: str
    make: Callable[[int], None]  # Takes its number, and replaces its rows.


def _insert(database: sqlite3.Connection, table: str, rows: Iterable[Row]) -> None:
    columns = len(database.execute(f"PRAGMA table_info({table})").fetchall())
    database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * columns)})", rows)


def _make_note(database: sqlite3.Connection, raw: RawFiles, name: str, note: Note, _: int) -> None:
    database.execute("DELETE FROM notes WHERE name = ?", [name])
    if (value := note(raw)) is not None:
        _insert(database, "notes", [(name, json.dumps(to_data(value)))])


def _make_part(database: sqlite3.Connection, raw: RawFiles, part: Part, _: int) -> None:
    for table in part.tables:
        database.execute(f"DELETE FROM {table}")
    for table, rows in part.rows(raw).items():
        _insert(database, table, rows)


def _make_piece(database: sqlite3.Connection, raw: RawFiles, part: PiecedPart, name: str, number: int) -> None:
    for table, rows in part.rows(raw, name).items():
        _insert(database, table, ((number, *row) for row in rows))


def _pieces(database: sqlite3.Connection, raw: RawFiles) -> Iterator[_Piece]:
    for name, note in NOTES.items():
        yield _Piece(f"note {name}", partial(_make_note, database, raw, name, note))
    for part in PARTS:
        if isinstance(part, Part):
            yield _Piece(f"tables {' '.join(part.tables)}", partial(_make_part, database, raw, part))
        else:
            for name in raw.names_in(part.folder):
                yield _Piece(f"{next(iter(part.tables))} of {name}", partial(_make_piece, database, raw, part, name))


def _drop_outdated(database: sqlite3.Connection, raw: RawFiles) -> set[str]:
    """Returns the names of the pieces that still hold."""
    held = set()
    pieced = [table for part in PARTS if isinstance(part, PiecedPart) for table in part.tables]
    for number, name, made_from in database.execute("SELECT * FROM pieces").fetchall():
        if all(raw.digest(file) == digest for file, digest in json.loads(made_from).items()):
            held.add(name)
            continue
        database.execute("DELETE FROM pieces WHERE id = ?", [number])
        for table in pieced if " of " in name else ():
            database.execute(f"DELETE FROM {table} WHERE piece = ?", [number])
    return held


def update(database: sqlite3.Connection, raw: RawFiles) -> None:
    for tables in (_OWN_TABLES, *(part.tables for part in PARTS)):
        for table, definition in tables.items():
            database.execute(f"CREATE TABLE IF NOT EXISTS {table} {definition}")
    held = _drop_outdated(database, raw)
    for piece in _pieces(database, raw):
        if piece.name not in held:
            number = database.execute("INSERT INTO pieces (name) VALUES (?)", [piece.name]).lastrowid or 0
            raw.read.clear()
            piece.make(number)
            made_from = json.dumps({file: raw.digest(file) for file in sorted(raw.read)})
            database.execute("UPDATE pieces SET made_from = ? WHERE id = ?", [made_from, number])
    # Last, since filling a table is quicker without them.
    for number, lookup in enumerate(lookup for part in PARTS for lookup in part.lookups):
        database.execute(f"CREATE INDEX IF NOT EXISTS lookup_{number} ON {lookup}")
    database.commit()

"""The OSV records on this machine. Each file, folder or zip is indexed once, and again only when it changes."""

import json
import os
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from blake3 import blake3

from codegenie import sdk
from codegenie.bazel.locations import home_folder, path_digest
from codegenie.indexes.osv import ECOSYSTEMS, Advisory, advisories_in
from codegenie.query.errors import QueryError
from codegenie.query.store.cache import keep
from codegenie.query.store.index import digest_of, open_read_only, sound_file
from codegenie.query.supply.sources import comparable
from codegenie.sdk.limits import SOURCE_BYTES
from codegenie.sdk.text import decode
from codegenie.sources.config import load_config
from codegenie.sources.errors import ConfigError
from codegenie.sources.listing import ADVISORIES_FOLDER

_SCHEMA = """
CREATE TABLE advisories (ecosystem, name, json);
CREATE TABLE ids (id PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE dates (ecosystem PRIMARY KEY, modified);
CREATE TABLE problems (file, reason);
"""
_MOST_UNPACKED_BYTES = 20_000_000_000


def _files(place: Path, boundary: Path | None) -> list[Path]:
    """A repository's links are not followed out of it."""
    inside = (Path(folder, name) for folder, _, names in os.walk(place) for name in names)
    files = sorted(file for file in inside if file.suffix.lower() in (".json", ".zip")) if place.is_dir() else [place]
    return [file for file in files if file.is_file() and (not boundary or file.resolve().is_relative_to(boundary))]


def _contents(file: Path) -> Iterator[tuple[str, bytes]]:
    """Each document, cut just past the limit."""
    if file.suffix.lower() != ".zip":
        with file.open("rb") as stream:
            yield "", stream.read(SOURCE_BYTES + 1)
        return
    with zipfile.ZipFile(file) as archive:
        members = [member for member in archive.infolist() if member.filename.lower().endswith(".json")]
        if sum(member.file_size for member in members) > _MOST_UNPACKED_BYTES:
            raise zipfile.BadZipFile("it unpacks to more than 20 GB")
        for member in members:
            with archive.open(member) as stream:
                yield f"{member.filename}: ", stream.read(SOURCE_BYTES + 1)


def _records(content: bytes) -> list[sdk.Node]:
    """One record, a list of them, or an answer of OSV's API."""
    if len(content) > SOURCE_BYTES:
        raise ValueError("it is larger than 10 MB")
    document = sdk.Node(json.loads(decode(content)))
    records = (document["vulns"] or document).one_or_many()
    if not all(record["id"].text for record in records):
        raise ValueError("it is no OSV record, as it has no `id`")
    return records


def _add(database: sqlite3.Connection, record: sdk.Node) -> None:
    names = [*record["id"].texts(), *record["aliases"].texts()]
    database.executemany("INSERT OR IGNORE INTO ids VALUES (?)", ([name.upper()] for name in names))
    for ecosystem, name, advisory in advisories_in(record):
        row = ecosystem, comparable(ecosystem, name), json.dumps(advisory)
        database.execute("INSERT INTO advisories VALUES (?, ?, ?)", row)
    for affected in record["affected"].elements():
        if ours := ECOSYSTEMS.get((affected["package"]["ecosystem"].text or "").partition(":")[0]):
            sql = "INSERT INTO dates VALUES (?1, ?2) ON CONFLICT DO UPDATE SET modified = max(modified, ?2)"
            database.execute(sql, (ours, record["modified"].text or ""))


def _build(files: list[Path]) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    database.executescript(_SCHEMA)
    problems = []
    for file in files:
        try:
            for member, content in _contents(file):
                try:
                    for record in _records(content):
                        _add(database, record)
                except (ValueError, RecursionError, sdk.InputError) as error:
                    problems.append((ascii(str(file))[1:-1], ascii(f"{member}{error}")[1:-1]))
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            problems.append((ascii(str(file))[1:-1], ascii(str(error))[1:-1]))
    database.executemany("INSERT INTO problems VALUES (?, ?)", problems)
    database.execute("CREATE INDEX by_package ON advisories (name, ecosystem)")
    database.commit()
    return database


def _open(place: Path, files: list[Path]) -> sqlite3.Connection:
    stamps = ((file, file.stat()) for file in (Path(__file__), *files))
    key = digest_of(f"{file} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}" for file, status in stamps)
    if kept := open_read_only(sound_file(f"{path_digest(place)}-{key}")):
        return kept
    outdated, database = sound_file(rf"{path_digest(place)}-\w+"), _build(files)
    content = database.serialize()
    if keep(f"{path_digest(place)}-{key}-{blake3(content).hexdigest()[:32]}.sqlite", content) and outdated:
        outdated.unlink(missing_ok=True)
    return database


class Advisories:
    """Those that the repository's config names, and the user's own."""

    def __init__(self, root: Path | None) -> None:
        try:
            config = load_config(root) if root else None
        except ConfigError as error:
            raise QueryError(error.message, error.hint) from None
        named = [root / path for path in config.advisories] if root and config else []
        own = home_folder() / ADVISORIES_FOLDER
        places = {place: _files(place, root) for place in named} | {own: _files(own, None)}
        self._databases = [_open(place, files) for place, files in places.items() if files]
        self.problems = [(str(place), "it holds no records") for place in named if not places[place]]
        self.problems += self._rows("SELECT file, reason FROM problems")
        self.dates: dict[str, str] = dict(sorted(self._rows("SELECT ecosystem, modified FROM dates")))
        """For each ecosystem that has records, when the newest was changed."""

    def _rows(self, sql: str, *values: str) -> list[tuple[str, str]]:
        return [row for database in self._databases for row in database.execute(sql, values)]

    def close(self) -> None:
        for database in self._databases:
            database.close()

    def knows(self, identifier: str) -> bool:
        return identifier.isprintable() and bool(self._rows("SELECT id, id FROM ids WHERE id = ?", identifier.upper()))

    def about(self, ecosystem: str, name: str) -> list[Advisory]:
        sql = "SELECT name, json FROM advisories WHERE name = ? AND ecosystem = ?"
        return [Advisory(*json.loads(text)) for _, text in self._rows(sql, comparable(ecosystem, name), ecosystem)]

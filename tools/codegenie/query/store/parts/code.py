"""The records of `raw/code/`, and the tables that lead from a name to the few that hold it."""

import json
from collections import defaultdict

from codegenie.languages.records import LOCAL, Record
from codegenie.query.linking.code import label_of, reader_of, space_of
from codegenie.query.store.part import PiecedPart, Row, Tables
from codegenie.query.store.raw import RawFiles


def _tables(raw: RawFiles, name: str) -> Tables:
    records: list[Row] = []
    definitions: list[Row] = []
    holders: dict[str, list[str]] = defaultdict(list)
    try:
        for file, data in raw.json_once(name).items():
            record, reader = Record(data), reader_of(file)
            records.append((file, record.error_line, bool(record.routes or record.mounts), record.to_json()))
            for used in record.used_names:
                holders[used].append(file)
            for number, found in enumerate(record.definitions):
                place = file, found.line, found.col, found.end_line, number
                if found.name:
                    space = None if found.flags & LOCAL else space_of(record, found)
                    definitions.append((found.name, label_of(record, found, reader), found.kind, *place, space))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise raw.damaged(name) from None
    files = ((used, json.dumps(paths)) for used, paths in holders.items())
    return {"records": records, "holders": files, "definitions": definitions}


CODE = PiecedPart(
    "code",
    {
        "records": "(piece, file PRIMARY KEY, error_line, has_routes, json)",
        "holders": "(piece, name, files)",
        # A definition in a function has no space.
        "definitions": "(piece, name, qualified, kind, file, line, col, end_line, number, space)",
    },
    _tables,
    [
        *("records (piece)", "records (error_line)", "records (has_routes)", "holders (piece)", "holders (name)"),
        *("definitions (piece)", "definitions (name)"),
    ],
)

"""The records of `raw/code/`, and the tables that lead from a name to the few that hold it."""

import json
from collections import defaultdict

from codegenie.languages.records import EXPORTED, FREE, LOCAL, MEMBER, MODULE, Record, linking_of
from codegenie.query.linking.code import label_of, reader_of, space_of
from codegenie.query.store.part import PiecedPart, Row, Tables
from codegenie.query.store.raw import RawFiles


def _sources(record: Record, name: str, own: set[str]) -> list[str] | None:
    """The modules that all of a file's uses of a name are imported from. None unless that is all there is to them.

    `own` are the names that can only mean the file's own definitions.
    """
    sources = set()
    for number in {use.expression for use in record.uses(name)}:
        tag, operand, *_ = record.expressions[number]
        receiver = record.expressions[operand] if tag == MEMBER else ()
        if receiver and receiver[0] == MODULE:
            sources.add(receiver[1])
        elif not (tag == FREE and name in own):
            return None
    return sorted(sources)


def _tables(raw: RawFiles, name: str) -> Tables:
    records: list[Row] = []
    definitions: list[Row] = []
    holders: dict[str, dict[str, list[str] | None]] = defaultdict(dict)
    try:
        for file, data in raw.json_once(name).items():
            record, reader = Record(data), reader_of(file)
            records.append((file, record.error_line, bool(record.routes or record.mounts), record.to_json()))
            is_shared = not reader or linking_of(reader).shared_namespaces
            own = {
                found.name
                for found in record.definitions
                if found.parent < 0
                and not (is_shared or found.flags & LOCAL or found.owner or found.kind == "extension")
            }
            for used in record.used_names:
                # A search always looks in the defining file, so one that uses only its own need not be listed.
                if (sources := _sources(record, used, own)) != []:
                    holders[used][file] = sources
            for number, found in enumerate(record.definitions):
                place = file, found.line, found.col, found.end_line, number
                if found.name:
                    space = None if found.flags & LOCAL else space_of(record, found)
                    definitions.append(
                        (
                            found.name,
                            label_of(record, found, reader),
                            found.kind,
                            *place,
                            space,
                            bool(found.flags & EXPORTED),
                        )
                    )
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
        "definitions": "(piece, name, qualified, kind, file, line, col, end_line, number, space, exported)",
    },
    _tables,
    [
        *("records (piece)", "records (error_line)", "records (has_routes)", "holders (piece)", "holders (name)"),
        *("definitions (piece)", "definitions (name)"),
    ],
)

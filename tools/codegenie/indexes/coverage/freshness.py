"""Holds what a coverage report says of a file against that file as it is now."""

from typing import TypedDict

from codegenie import sdk
from codegenie.indexes.blob_ids import blob_ids
from codegenie.indexes.coverage.measurement import Measurement


class SourceState(TypedDict):
    blob_ids: list[str]
    lines: int
    without_code: list[int]


def state_of(file: sdk.SourceFile) -> SourceState:
    lines = file.text().removesuffix("\n").split("\n")
    comment = "#" if file.name.endswith((".py", ".rb")) else "//"
    empty = [number for number, line in enumerate(lines, start=1) if line.lstrip()[: len(comment)] in ("", comment)]
    return {"blob_ids": blob_ids(file.read()), "lines": len(lines), "without_code": empty}


def contradiction(path: str, measured: Measurement, state: SourceState) -> str | None:
    """Why the report cannot be of this version of the file."""
    listed = measured.found | measured.hit
    if (last := max(listed, default=0)) > state["lines"] + (state["lines"] in listed):  # V8 counts the end of the file.
        return f"It names line {last} of {path}, which has {state['lines']}"
    for line in sorted(listed.intersection(state["without_code"])):
        # Some tools list every line of a block or a file, but none lists an empty one at the edge of a block.
        if 1 < line < state["lines"] and not {line - 1, line + 1} <= listed:
            return f"It names line {line} of {path}, which holds no code"
    return None

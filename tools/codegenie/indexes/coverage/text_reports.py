"""Reads lcov tracefiles and Go's cover profiles."""

import re

from codegenie import sdk
from codegenie.indexes.coverage.measurement import Measurements, new_measurements

_LCOV_LINE = re.compile(r"(\d{1,9}),(-?[\d.]+)(?:[eE,].*)?")
_GO_BLOCK = re.compile(r"(.+):(\d{1,9})\.\d+,(\d{1,9})\.\d+ (\d+) (\d+)")


def read_lcov(text: str) -> Measurements:
    files, test, source = new_measurements(), "", None
    for number, line in enumerate(text.split("\n"), start=1):
        key, _, value = line.strip().partition(":")
        if key == "TN":
            test = value.strip()
        elif key in ("SF", "end_of_record"):
            source = files[value.strip()] if key == "SF" else None
        elif key == "DA":
            if not (source and (found := _LCOV_LINE.fullmatch(value))):
                raise sdk.InputError("Expected DA:LINE,COUNT within a file's record", number)
            source.add(int(found[1]), int(found[1]), bool(found[2].strip("0.")), test)
    if source:
        raise sdk.InputError("The report ends within a file's record, so it was cut short")
    return files


def read_go(text: str) -> Measurements:
    files = new_measurements()
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if not line or line.startswith("mode:"):  # Profiles are often joined with cat.
            continue
        if not (found := _GO_BLOCK.fullmatch(line)):
            raise sdk.InputError("Expected FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT", number)
        if found[4] != "0":
            files[found[1]].add(int(found[2]), int(found[3]), bool(found[5].strip("0")))
    return files

"""Loads a task-class context manifest."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, get_args

from codegenie import sdk
from codegenie.query.errors import QueryError
from codegenie.sdk.redaction import redact
from codegenie.sdk.text import decode
from codegenie.sdk.yaml_reader import parse_yaml
from codegenie_schemas.tccm import TCCM, DerivedQuery

_MOST_BYTES = 64 * 1024
_PRIMITIVES = [query.model_fields["compute"].default for query in get_args(get_args(DerivedQuery)[0])]


@dataclass(frozen=True)
class Ok:
    value: TCCM

    def is_ok(self) -> bool:
        return True

    def unwrap(self) -> TCCM:
        return self.value


@dataclass(frozen=True)
class Err:
    message: str
    """It starts with `parse:`, `schema:` or `unknown_query_primitive:`."""

    def is_ok(self) -> bool:
        return False

    def unwrap(self) -> NoReturn:
        raise QueryError(self.message)


def _failure(prefix: str, path: Path, message: str, line: int | None = None) -> Err:
    place = f"{path}:{line}" if line else path
    return Err(f"{prefix}: {place}: {redact(message)}")


def _read(path: Path) -> sdk.Node:
    if not os.path.isfile(path):
        raise sdk.InputError("There is no such file")
    with open(path, "rb") as file:
        data = file.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise sdk.InputError("The file is larger than 64 KB")
    return parse_yaml(decode(data))


class TCCMLoader:
    @staticmethod
    def load(path: str | os.PathLike[str]) -> Ok | Err:
        """Never raises for what the file holds or lacks."""
        path = Path(path)
        try:
            document = _read(path)
        except OSError as error:
            return _failure("parse", path, str(error.strerror))
        except sdk.InputError as error:
            return _failure("parse", path, error.message, error.line)
        for query in document["derived_queries"].elements():
            compute = query["compute"]
            if compute.text is not None and compute.text not in _PRIMITIVES:
                message = f"`{compute.text[:60]}` is not one of {', '.join(_PRIMITIVES)}"
                return _failure("unknown_query_primitive", path, message, compute.line)
        try:
            return Ok(sdk.validated(document, TCCM))
        except sdk.InputError as error:
            return _failure("schema", path, error.message, error.line)

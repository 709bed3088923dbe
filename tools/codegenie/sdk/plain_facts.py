"""A shortcut past redaction for large facts that are all names, paths and numbers, such as a graph."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from codegenie.sdk.redaction import WITHHELD
from codegenie_schemas.marks import VERBATIM

_FEWEST_BYTES = 20_000  # Below that, loading the search costs more than it saves.


def _is_plain(annotation: Any) -> bool:
    """Whether redaction would do no more to it than search each string for tokens."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return arguments == (str, VERBATIM)
    if origin in (list, Union, UnionType):
        return all(map(_is_plain, arguments))
    if origin is dict:
        return arguments[0] is str and _is_plain(arguments[1])
    return origin is Literal or annotation in (int, bool, NoneType) or _is_plain_model(annotation)


@cache
def _is_plain_model(kind: Any) -> bool:
    fields = kind.model_fields if getattr(kind, "__module__", "").startswith("codegenie_schemas.slices.") else {}
    return bool(fields) and all(
        name != "value" and (VERBATIM in field.metadata or _is_plain(field.annotation))
        for name, field in fields.items()
    )


def plain_document(facts: Any) -> bytes | None:
    """Just what `write_json` would write of `redacted(facts)`. None unless that surely has nothing to take out."""
    kind: Any = type(facts)
    if not _is_plain_model(kind):
        return None
    try:
        document: bytes = facts.__pydantic_serializer__.to_json(facts)
    except ValueError:  # A lone surrogate.
        return None
    # RE2's classes of letters are ASCII's alone.
    if len(document) < _FEWEST_BYTES or not document.isascii() or WITHHELD.encode() in document:
        return None
    from codegenie.sdk.token_search import may_hold_token

    strings = document.decode("unicode_escape").encode() if b"\\" in document else document
    return None if may_hold_token(strings) else document + b"\n"

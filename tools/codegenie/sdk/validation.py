"""Checks a file that a user wrote against its model, and says where it is wrong."""

from typing import TYPE_CHECKING, Any, TypeVar

from codegenie.sdk.errors import InputError
from codegenie.sdk.node import Node

if TYPE_CHECKING:
    from pydantic import BaseModel
    from pydantic_core import ErrorDetails

M = TypeVar("M", bound="BaseModel")

_KINDS = {dict: "a mapping", list: "a list", str: "a string", bool: "true or false", type(None): "empty"}
_EXPECTED = {"list_type": "a list", "string_type": "a string", "model_type": "a mapping", "dict_type": "a mapping"}


def _without_empty_settings(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_empty_settings(item) for key, item in value.items() if item is not None}
    return [_without_empty_settings(item) for item in value] if isinstance(value, list) else value


def _locate(root: Node, problem: "ErrorDetails") -> tuple[Node, list[str | int]]:
    """The deepest node on the error's path, which also names union members that are not in the file."""
    node, keys = root, []
    for key in problem["loc"]:
        if node[key] or (isinstance(key, str) and key in node):
            node = node[key]
            keys.append(key)
    return node, keys


def _explain(root: Node, problem: "ErrorDetails", model: type["BaseModel"]) -> InputError:
    node, keys = _locate(root, problem)
    setting = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")
    subject = f"`{setting}`" if setting else "The file"
    if problem["type"] == "extra_forbidden":
        import difflib

        close = difflib.get_close_matches(str(keys[-1]).lower(), model.model_fields, 1) if len(keys) == 1 else []
        message = f"{subject} is not a known setting" + (f"; did you mean `{close[0]}`?" if close else "")
    elif problem["type"] == "missing":
        message = f"{subject} lacks `{problem['loc'][-1]}`"
    elif problem["type"] in _EXPECTED:
        message = f"{subject} must be {_EXPECTED[problem['type']]}, but is {_KINDS.get(type(node.value), 'a number')}"
    else:
        message = f"{subject}: {problem['msg'].removeprefix('Value error, ')}"
    return InputError(message, node.line, code="schema_error")


def validated(node: Node, model: type[M]) -> M:
    """Raises an `InputError` that names the first wrong setting and its line.

    A setting that is left empty counts as absent. An unquoted `1.10` serves where a string is wanted.
    """
    from pydantic import ValidationError

    data = _without_empty_settings(node.value) if node else {}
    while True:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            for problem in error.errors():
                scalar, keys = _locate(node, problem)
                if problem["type"] != "string_type" or scalar.text is None or not keys:
                    raise _explain(node, problem, model) from None
                parent = data
                for key in keys[:-1]:
                    parent = parent[key]
                parent[keys[-1]] = scalar.text

"""Checks a file that a user wrote against its model, and says where it is wrong."""

from functools import reduce
from typing import TYPE_CHECKING, Any, TypeVar

from codegenie.sdk.errors import InputError
from codegenie.sdk.node import Node

if TYPE_CHECKING:
    from pydantic import BaseModel
    from pydantic_core import ErrorDetails

M = TypeVar("M", bound="BaseModel")

_KINDS = {dict: "a mapping", list: "a list", str: "a string", bool: "true or false", type(None): "empty"}
_EXPECTED = {"list_type": "a list", "string_type": "a string", "model_type": "a mapping", "dict_type": "a mapping"}


def _copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return [_copied(item) for item in value] if isinstance(value, list) else value


def _locate(root: Node, problem: "ErrorDetails") -> tuple[Node, list[str | int]]:
    """The deepest node on the error's path, which also names union members that are not in the file."""
    node, keys = root, []
    for key in problem["loc"][: -1 if problem["type"] == "missing" else None]:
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


def _mend(data: Any, root: Node, problem: "ErrorDetails") -> bool:
    node, keys = _locate(root, problem)
    parent = reduce(Node.__getitem__, keys[:-1], Node(data)).value
    if not keys or problem["type"] in ("extra_forbidden", "missing"):
        return False
    if not node and isinstance(parent, dict) and keys[-1] in parent:
        del parent[keys[-1]]
        return True
    if problem["type"] == "string_type" and node.text is not None and parent[keys[-1]] != node.text:
        parent[keys[-1]] = node.text
        return True
    return False


def validated(node: Node, model: type[M]) -> M:
    """Raises an `InputError` that names the first wrong setting and its line.

    A setting that is left empty counts as absent. An unquoted `1.10` serves where a string is wanted.
    """
    from pydantic import ValidationError

    data = _copied(node.value) if node else {}
    while True:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            problems = error.errors()
            if not any([_mend(data, node, problem) for problem in problems]):  # noqa: C419 - every one is tried.
                raise _explain(node, problems[0], model) from None

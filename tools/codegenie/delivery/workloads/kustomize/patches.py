"""Strategic merge patches and JSON patches. Neither changes what it is given."""

from typing import Any

from codegenie import sdk

# The lists that Kubernetes merges, by the key that tells their items apart. Any other is replaced.
_MERGE_KEYS = {
    **dict.fromkeys(("containers", "initContainers", "env", "volumes", "imagePullSecrets"), ("name",)),
    "ports": ("containerPort", "port"),
    "volumeMounts": ("mountPath",),
}


def _directive(value: object) -> str | None:
    return sdk.Node(value)["$patch"].text


def _merged_list(below: list[Any], patch: list[Any], keys: tuple[str, ...], has_schema: bool) -> list[object]:
    def identity(item: object) -> str | None:
        return next(filter(None, (sdk.Node(item)[key].text for key in keys)), None)

    if any(_directive(item) == "replace" and len(item) == 1 for item in patch):
        return [item for item in patch if not _directive(item)]
    originals, patched = {identity(item): item for item in below}, set(map(identity, patch))
    # Kustomize puts the patch's items first.
    first = [
        strategic_merge(originals.get(identity(item)), item, has_schema)
        for item in patch
        if _directive(item) != "delete"
    ]
    return first + [item for item in below if identity(item) not in patched]


def strategic_merge(below: object, patch: object, has_schema: bool, key: str = "") -> Any:
    """Lists are merged only in built-in kinds, whose schema says how."""
    if isinstance(patch, list) and key in _MERGE_KEYS and has_schema:
        return _merged_list(below if isinstance(below, list) else [], patch, _MERGE_KEYS[key], has_schema)
    if not isinstance(patch, dict):
        return patch
    result = dict(below) if isinstance(below, dict) and _directive(patch) != "replace" else {}
    for name, value in patch.items():
        if value is None or _directive(value) == "delete":
            result.pop(name, None)
        elif not name.startswith("$"):
            result[name] = strategic_merge(result.get(name), value, has_schema, name)
    return result


def _steps(pointer: str | None) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in (pointer or "").split("/")[1:]]


def _edited(value: Any, steps: list[str], operation: str, new: Any) -> Any:
    if not steps:
        return new
    copy = value.copy()
    key = steps[0] if isinstance(copy, dict) else len(copy) if steps[0] == "-" else int(steps[0])
    if steps[1:]:
        copy[key] = _edited(copy[key], steps[1:], operation, new)
    elif operation == "remove":
        del copy[key]
    elif operation == "add" and isinstance(copy, list):
        copy.insert(int(key), new)
    else:
        copy[key] = new
    return copy


def json_patch(document: Any, operations: list[Any], line: int | None) -> Any:
    try:
        for entry in map(sdk.Node, operations):
            operation, value = entry["op"].text or "", entry["value"].value
            if operation in ("copy", "move"):
                value, source = document, _steps(entry["from"].text)
                for step in source:
                    value = value[int(step) if isinstance(value, list) else step]
                document, operation = (
                    _edited(document, source, "remove", None) if operation == "move" else document,
                    "add",
                )
            if operation != "test":
                document = _edited(document, _steps(entry["path"].text), operation, value)
    except (AttributeError, LookupError, TypeError, ValueError):
        raise sdk.InputError("A JSON patch names a path that its target does not have", line) from None
    return document

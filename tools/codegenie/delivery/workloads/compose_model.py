"""Loads Compose files: variables, `extends`, and one file laid over another."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from codegenie import sdk
from codegenie.sdk.located import Located, converted
from codegenie.sdk.paths import join
from codegenie.sdk.redaction import is_secret_name
from codegenie.syntax.dotenv import parse_dotenv
from codegenie_schemas.slices.deployment import RequiredInput

_VARIABLE = re.compile(
    r"\$(?:\$|([A-Za-z_]\w*+)|\{([A-Za-z_]\w*+)(?:(:?[-+?])((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+))?\})"
)
_REPLACED = {"command", "entrypoint", "test"}
_MAPPINGS_AS_LISTS = {"environment": "=", "labels": "=", "depends_on": "\0", "networks": "\0"}
_LONGEST_VALUE = 1000
_DEEPEST_EXTENDS = 20


def _as_mapping(items: list[Any], separator: str) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for item in items:
        if isinstance(item, Located):
            name, has_value, value = item.partition(separator)
            mapping[Located(name, item.path, item.line)] = Located(value, item.path, item.line) if has_value else None
    return mapping


class _Fields(dict[str, Any]):
    """A mapping, and those of its keys that `!reset` or `!override` keeps from being merged."""

    replaced: frozenset[str] = frozenset()


def _with_tags(value: object, node: sdk.Node) -> Any:
    if not isinstance(value, dict):
        return value
    children = [child for _, child in node.items()]
    if len(children) != len(value):  # Variables made two keys the same.
        return _Fields(value)
    tags = {key: child.tag for key, child in zip(value, children, strict=True)}
    fields = _Fields(
        {
            key: _with_tags(value[key], child)
            for key, child in zip(value, children, strict=True)
            if tags[key] != "!reset"
        }
    )
    fields.replaced = frozenset(key for key, tag in tags.items() if tag in ("!reset", "!override"))
    return fields


def merged(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    result = {key: value for key, value in base.items() if key not in getattr(top, "replaced", ())}
    for key, value in top.items():
        below = None if key in _REPLACED else result.get(key)
        if isinstance(below, dict) and isinstance(value, dict):
            value = merged(below, value)  # noqa: PLW2901
        result[key] = below + value if isinstance(below, list) and isinstance(value, list) else value
    return result


class Project:
    """The files that take their variables from the same `.env` files."""

    def __init__(self, probe: sdk.Probe, env_files: Iterable[str]) -> None:
        self._probe = probe
        self._loaded: dict[str, dict[str, dict[str, Any]]] = {}
        self._extends: dict[tuple[str, str], list[str]] = {}
        self.values: dict[str, Located] = {}
        self.required: list[RequiredInput] = []
        self.env_files = [path for path in env_files if path in probe.by_path]
        for file in (probe.by_path[path] for path in self.env_files):
            with probe.reading(file):
                for name, value in parse_dotenv(file.text(), file.path).items():
                    self.values[name] = (
                        self._interpolated(value, value.path, value.line) if len(value) < _LONGEST_VALUE else value
                    )
        self.required.clear()  # A `$` in a value need not start a variable.

    def _interpolated(self, text: str, path: str, line: int | None) -> Located:
        def value(found: re.Match[str]) -> str:
            name, operator = found[1] or found[2], found[3] or ""
            if not name:
                return "$"
            known = self.values.get(name)
            is_set = bool(known) if operator.startswith(":") else known is not None
            if not is_set and operator[-1:] in ("", "?"):
                self.required.append(RequiredInput(path=path, line=line, source="compose", name=name))
            if is_secret_name(name) or (not is_set and operator[-1:] in ("", "?")):
                return f"${{{name}}}"
            if is_set == operator.endswith("+"):
                return self._interpolated(found[4], path, line)
            return (known or "")[: 10 * _LONGEST_VALUE]  # Each A=$A$A of a .env doubles a value.

        return Located(_VARIABLE.sub(value, text) if "$" in text else text, path, line)

    def _service(self, node: sdk.Node, file: sdk.SourceFile) -> dict[str, Any]:
        plain = converted(node, lambda text, line: self._interpolated(text, file.path, line))
        service: dict[str, Any] = _with_tags(plain, node)
        for key, separator in _MAPPINGS_AS_LISTS.items():
            if isinstance(service.get(key), list):
                service[key] = _as_mapping(service[key], separator)
        if isinstance(service.get("build"), str):
            service["build"] = {"context": service["build"]}
        for key in ("args", "additional_contexts"):
            if sdk.Node(service)["build"][key].is_list:
                service["build"][key] = _as_mapping(service["build"][key], "=")
        return service

    def _written(self, file: sdk.SourceFile) -> dict[str, dict[str, object]]:
        if file.path not in self._loaded:
            documents = file.yaml_documents()
            # The first version of the format had its services at the top.
            holders = [
                document["services"] if "services" in document or "include" in document else document
                for document in documents
            ]
            self._loaded[file.path] = {
                Located(name, file.path, node.line): self._service(node, file)
                for holder in holders
                for name, node in holder.items()
                if node.is_mapping
                and (holder not in documents or "image" in node or "build" in node or "extends" in node)
            }
        return self._loaded[file.path]

    def _extended(self, file: sdk.SourceFile, name: str, depth: int = 0) -> dict[str, object]:
        service = self._written(file)[name]
        extends = sdk.Node(service)["extends"]
        if not extends:
            return service
        line = getattr(extends.value if extends.text else extends["service"].value, "line", None)
        other = extends["file"].text
        holder = self._probe.referenced(join(file.folder, other), file, line) if other else file
        parent = extends.text or extends["service"].text or ""
        if parent not in self._written(holder) or depth > _DEEPEST_EXTENDS:
            raise sdk.InputError("`extends` names no service, or goes round in a circle", line)
        below = self._extended(holder, parent, depth + 1)
        self._extends[file.path, name] = [holder.path, *self._extends.get((holder.path, parent), ())]
        return merged(below, service)

    def files_of(self, name: str, service: sdk.Node, defined_in: list[str]) -> Iterator[str]:
        """The other files that it extends, and those of the configs and secrets that it is given."""
        extended = [path for holder in defined_in for path in self._extends.get((holder, name), ())]
        yield from (path for path in extended if path not in defined_in)
        for section in ("configs", "secrets"):
            used = [entry.text or entry["source"].text or "" for entry in service[section].elements()]
            for file in (self._probe.by_path[path] for path in (defined_in if used else ())):
                declared = file.yaml_documents()[0][section]
                written = (
                    self._interpolated(text, file.path, None) for key in used for text in declared[key]["file"].texts()
                )
                yield from filter(None, (join(file.folder, text) for text in written))

    def services(self, file: sdk.SourceFile) -> dict[str, dict[str, Any]]:
        services = dict(self._written(file))
        for name in services:
            with self._probe.reading(file):
                services[name] = self._extended(file, name)
        return services

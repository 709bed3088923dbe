"""Loads Compose files: variables, `extends`, and one file laid over another."""

import re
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
_DEEPEST_EXTENDS = 20


def _as_mapping(items: list[Any], separator: str) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for item in items:
        if isinstance(item, Located):
            name, has_value, value = item.partition(separator)
            mapping[Located(name, item.path, item.line)] = Located(value, item.path, item.line) if has_value else None
    return mapping


class _Service(dict[str, Any]):
    """A service's fields, and those of them that `!reset` or `!override` keeps from being merged."""

    replaced: frozenset[str] = frozenset()


def merged(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in top.items():
        below = None if key in _REPLACED or key in getattr(top, "replaced", ()) else base.get(key)
        if isinstance(below, dict) and isinstance(value, dict):
            value = merged(below, value)  # noqa: PLW2901
        result[key] = below + value if isinstance(below, list) and isinstance(value, list) else value
    return result


class Project:
    """The files of one folder, which share its `.env`."""

    def __init__(self, probe: sdk.Probe, folder: str) -> None:
        self._probe = probe
        self._loaded: dict[str, dict[str, dict[str, Any]]] = {}
        self.values: dict[str, Located] = {}
        self.required: list[RequiredInput] = []
        self.dotenv = probe.by_path.get(join(folder, ".env") or "")
        if self.dotenv:
            with probe.reading(self.dotenv):
                self.values = parse_dotenv(self.dotenv.text(), self.dotenv.path)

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
            return known or ""

        return Located(_VARIABLE.sub(value, text) if "$" in text else text, path, line)

    def _service(self, node: sdk.Node, file: sdk.SourceFile) -> dict[str, Any]:
        service = _Service(converted(node, lambda text, line: self._interpolated(text, file.path, line)))
        service.replaced = frozenset(key for key, child in node.items() if child.tag in ("!reset", "!override"))
        service.update({key: None for key, child in node.items() if child.tag == "!reset"})
        for key, separator in _MAPPINGS_AS_LISTS.items():
            if isinstance(service.get(key), list):
                service[key] = _as_mapping(service[key], separator)
        if isinstance(service.get("build"), str):
            service["build"] = {"context": service["build"]}
        return service

    def _written(self, file: sdk.SourceFile) -> dict[str, dict[str, Any]]:
        if file.path not in self._loaded:
            documents = file.yaml_documents()
            # The first version of the format had its services at the top.
            holders = [each["services"] if "services" in each or "include" in each else each for each in documents]
            self._loaded[file.path] = {
                Located(name, file.path, node.line): self._service(node, file)
                for holder in holders
                for name, node in holder.items()
                if node.is_mapping
                and (holder not in documents or "image" in node or "build" in node or "extends" in node)
            }
        return self._loaded[file.path]

    def _extended(self, file: sdk.SourceFile, name: str, depth: int = 0) -> dict[str, Any]:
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
        return merged(self._extended(holder, parent, depth + 1), service)

    def services(self, file: sdk.SourceFile) -> dict[str, dict[str, Any]]:
        services = dict(self._written(file))
        for name in services:
            with self._probe.reading(file):
                services[name] = self._extended(file, name)
        return services

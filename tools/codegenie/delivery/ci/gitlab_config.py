"""Assembles a GitLab configuration: `include`, `extends` and `!reference`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codegenie import sdk
from codegenie.sdk.paths import ROOT, join
from codegenie.sdk.yaml_reader import parse_yaml_documents
from codegenie_schemas.slices.ci import Include

_DEEPEST_EXTENDS = 11  # GitLab's own limits.
_DEEPEST_REFERENCE = 10
_MOST_VALUES = 10_000
_INPUT = re.compile(r"\$\[\[\s*inputs\.([\w-]+)\s*\]\]")


class Written(NamedTuple):
    path: str
    node: sdk.Node


class Merged:
    """Mappings laid over each other, the last on top. Anything else replaces what is below it."""

    def __init__(self, layers: list[Written]) -> None:
        start = max((index for index, layer in enumerate(layers) if not layer.node.is_mapping), default=0)
        self.layers = layers[start:]

    def __getitem__(self, key: str) -> "Merged":
        return Merged([Written(path, node[key]) for path, node in self.layers if key in node])

    @property
    def node(self) -> sdk.Node:
        return self.layers[-1].node if self.layers else sdk.Node(None)

    def names(self) -> list[str]:
        return list(dict.fromkeys(key for layer in self.layers for key in layer.node.keys()))  # noqa: SIM118


class Configuration:
    def __init__(self, probe: sdk.Probe, file: sdk.SourceFile) -> None:
        self._probe = probe
        self._extended: dict[str, Merged] = {}
        self._seen: set[tuple[str, str]] = {(file.path, "{}")}
        self.includes: list[Include] = []
        self.top = Merged(list(self._load(file, {})))

    def _load(self, file: sdk.SourceFile, inputs: dict[str, str]) -> Iterator[Written]:
        documents = file.yaml_documents()
        if len(documents) > 1 and "spec" in documents[0]:
            declared = documents[0]["spec"]["inputs"].items()
            values = {
                name: text for name, variable in declared if (text := variable["default"].text) is not None
            } | inputs
            filled = file.parse(lambda text: parse_yaml_documents(_INPUT.sub(lambda m: values.get(m[1], m[0]), text)))
            documents = filled[1:]
        for document in documents[-1:]:
            if not document.is_mapping:
                raise sdk.InputError("A GitLab configuration must be a mapping", document.line)
            for entry in document["include"].one_or_many():
                with self._probe.reading(file):
                    yield from list(self._include(file, entry))
            yield Written(file.path, document)

    def _include(self, by: sdk.SourceFile, entry: sdk.Node) -> Iterator[Written]:
        local = entry["local"].text or entry.text
        if not local or "://" in local or "$" in local:
            parts = [
                text for key in ("remote", "template", "component", "project", "file") for text in entry[key].texts()
            ]
            self.includes.append(Include(reference=local or " ".join(parts), path=None, line=entry.line))
            message = "It includes a file from outside the repository, whose jobs and templates are unknown"
            self._probe.warn("remote_include", message, by.path, entry.line)
            return
        pattern = join(ROOT, local.lstrip("/")) or ""
        regex = re.escape(pattern).replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
        wild = 0 < pattern.count("*") <= 6
        paths = [path for path in self._probe.by_path if re.fullmatch(regex, path)] if wild else [pattern]
        inputs = entry["inputs"].text_items()
        for path in paths:
            file = self._probe.referenced(path or None, by, entry.line)
            if (path, repr(inputs)) not in self._seen and len(self._seen) <= 150:
                self._seen.add((path, repr(inputs)))
                self.includes.append(Include(reference=local, path=path, line=entry.line))
                yield from self._load(file, inputs)

    def extended(self, name: str, depth: int = 0) -> Merged:
        if name not in self._extended:
            own = self.top[name]
            if depth > _DEEPEST_EXTENDS:
                raise sdk.InputError("`extends` goes round in a circle, or is nested too deep", own.node.line)
            layers = [
                layer for parent in own["extends"].node.texts() for layer in self.extended(parent, depth + 1).layers
            ]
            last_uses = {id(layer.node.value): layer for layer in reversed(layers + own.layers)}
            self._extended[name] = Merged(list(reversed(last_uses.values())))
        return self._extended[name]

    def dereferenced(self, value: Merged) -> Merged:
        for _ in range(_DEEPEST_REFERENCE):
            if value.node.tag != "!reference":
                return value
            name, *keys = value.node.texts() or [""]
            value = self.extended(name)
            for key in keys:
                value = value[key]
        raise sdk.InputError("`!reference` goes round in a circle, or is nested too deep", value.node.line)

    def flattened(self, value: Merged) -> list[Written]:
        """The items of a list, with references followed and nested lists spread."""
        items: list[Written] = []
        pending = value.layers[-1:]
        for _ in range(_MOST_VALUES):
            if not pending:
                return items
            for path, node in self.dereferenced(Merged([pending.pop()])).layers[-1:]:
                pending += [Written(path, element) for element in reversed(node.elements())]
                items += [Written(path, node)] if node and not node.is_list else []
        raise sdk.InputError(
            f"`!reference` expands to more than {_MOST_VALUES:,} values", value.node.line, "limit_exceeded"
        )

"""A context's raw files, as their models."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from codegenie import sdk
from codegenie.query.errors import NoContext
from codegenie_schemas import SCHEMA_VERSION
from codegenie_schemas.base import Facts, Model
from codegenie_schemas.catalog import raw_file_name
from codegenie_schemas.envelope import Envelope
from codegenie_schemas.slices.dep_graph import DepGraphFacts, Package

F = TypeVar("F", bound=Facts)
M = TypeVar("M", bound=Model)


class _ReadFile(Model):
    path: str
    digest: str


class _Files(Model):
    files: list[_ReadFile]
    unread: list[str]


def probe_of(model: type[Facts]) -> str:
    return model.__module__.rpartition(".")[2]


class Gathered:
    def __init__(self, folder: Path, raw: dict[str, bytes]) -> None:
        self._folder, self._raw = folder, raw
        self._facts: dict[type[Facts], Any] = {}
        self.envelope = self._load("envelope.json", Envelope)
        files = self._load("files.json", _Files)
        self.digests: dict[str, str | None] = dict.fromkeys(files.unread) | {f.path: f.digest for f in files.files}

    def _load(self, name: str, model: type[M]) -> M:
        try:
            return model.model_validate_json(self._raw[name], extra="ignore")  # A later release may add fields.
        except KeyError:
            problem = "is missing"
        except ValidationError:
            problem = f"is damaged, or is not of schema {SCHEMA_VERSION}"
        raise NoContext(f"{self._folder / 'raw' / name} {problem}", "run `codegenie gather`")

    def _has_facts(self, probe: str) -> bool:
        status = self.envelope.probes.get(probe)
        if status is None or status.status != "ran":
            return False
        # One that could read none of its inputs leaves only its warnings.
        return raw_file_name(probe) in self._raw or status.confidence != "low" or not status.warnings

    def facts(self, model: type[F]) -> F | None:
        """None unless its probe ran, and could read something."""
        if model not in self._facts:
            probe = probe_of(model)
            self._facts[model] = self._load(raw_file_name(probe), model) if self._has_facts(probe) else None
        facts: F | None = self._facts[model]
        return facts

    def envelope_data(self) -> Any:
        return json.loads(self._raw["envelope.json"])

    @cached_property
    def folders(self) -> set[str]:
        return {
            folder for parent in set(map(sdk.folder_of, self.digests)) for folder in (parent, *sdk.ancestors(parent))
        }

    @cached_property
    def packages(self) -> dict[str, Package]:
        """By folder."""
        graph = self.facts(DepGraphFacts)
        return {package.path: package for package in graph.packages} if graph else {}

    def known_folder(self, path: str | None) -> str | None:
        return path if path in self.folders else None

    def existing(self, pattern: str) -> list[str]:
        """The files and folders that a path or a glob names."""
        if pattern in self.digests or pattern in self.folders:
            return [pattern]
        if not any(sign in pattern for sign in "*?["):
            return []
        return sorted(filter(sdk.glob_regex(pattern).fullmatch, (*self.digests, *self.folders)))

"""A context's raw files, as their models. It notes what each part of the index reads, to know when to make it again."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from codegenie.query.errors import NoContext
from codegenie.query.store.index import digest_of
from codegenie_schemas import SCHEMA_VERSION

if TYPE_CHECKING:
    from codegenie_schemas.base import Facts, Model

F = TypeVar("F", bound="Facts")
M = TypeVar("M", bound="Model")

_PATHS = "the paths in files.json"  # An edit changes that file, but not these.


def probe_of(model: type["Facts"]) -> str:
    return model.__module__.rpartition(".")[2]


class RawFiles:
    """Names are from `raw/`."""

    def __init__(self, folder: Path, files: dict[str, bytes], digests: dict[str, str]) -> None:
        self._folder, self._files, self._digests = folder, files, digests
        self._loaded: dict[tuple[str, object], Any] = {}
        self.read: set[str] = set()

    def digest(self, name: str) -> str:
        return self._paths_digest if name == _PATHS else self._digests.get(name, "")

    def has(self, name: str) -> bool:
        self.read.add(name)
        return name in self._files

    def names_in(self, folder: str) -> list[str]:
        return [name for name in self._files if name.startswith(f"{folder}/")]

    def damaged(self, name: str) -> NoContext:
        problem = f"is damaged, or is not of schema {SCHEMA_VERSION}" if name in self._files else "is missing"
        return NoContext(f"{self._folder / 'raw' / name} {problem}", "run `codegenie gather`")

    def _load(self, name: str, model: type["Model"] | None) -> Any:
        if (name, model) not in self._loaded:
            try:
                # A later release may add fields.
                content = self._files[name]
                self._loaded[name, model] = (
                    model.model_validate_json(content, extra="ignore") if model else json.loads(content)
                )
            except (KeyError, ValueError):
                raise self.damaged(name) from None
        return self._loaded[name, model]

    def json(self, name: str) -> Any:
        self.read.add(name)
        return self._load(name, None)

    def json_once(self, name: str) -> Any:
        """For a large file that one part alone reads, so that it is not kept."""
        loaded = self.json(name)
        del self._loaded[name, None]
        return loaded

    def model(self, name: str, model: type[M]) -> M:
        self.read.add(name)
        loaded: M = self._load(name, model)
        return loaded

    def facts(self, model: type[F]) -> F | None:
        """None unless its probe ran, and could read something."""
        name = probe_of(model).replace("_", "-") + ".json"
        if self.has(name):
            return self.model(name, model)
        status = self._load("envelope.json", None)["probes"].get(probe_of(model), {})
        # One that could read none of its inputs leaves only its warnings.
        if status.get("status") == "ran" and not (status["confidence"] == "low" and status["warnings"]):
            raise self.damaged(name)
        return None

    @cached_property
    def _listed(self) -> dict[str, str | None]:
        listing = self._load("files.json", None)
        try:
            return dict.fromkeys(listing["unread"]) | {file["path"]: file["digest"] for file in listing["files"]}
        except (KeyError, TypeError):
            raise self.damaged("files.json") from None

    @cached_property
    def _paths_digest(self) -> str:
        return digest_of(f"{path} {digest is None}" for path, digest in self._listed.items())

    def digests(self) -> dict[str, str | None]:
        self.read.add("files.json")
        return self._listed

    def paths(self) -> dict[str, bool]:
        """Each listed file, and whether it was read."""
        self.read.add(_PATHS)
        return {path: digest is not None for path, digest in self._listed.items()}

"""The code that a run loaded on demand, so that the next run of that program can start with it. It holds no facts."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from codegenie.syntax import trees
from codegenie.worker.program import is_probe_module
from codegenie_schemas.base import Model


def _models(base: type[Model] = Model) -> Iterator[type[Model]]:
    for model in base.__subclasses__():
        yield model
        yield from _models(model)


def _name(model: type[Model]) -> str:
    return f"{model.__module__}.{model.__qualname__}"


class Loaded(NamedTuple):
    modules: list[str]
    models: list[str]
    queries: list[tuple[str, str]]

    @classmethod
    def now(cls) -> "Loaded":
        modules = [name for name in sys.modules if not is_probe_module(name)]
        return cls(modules, [_name(model) for model in _models() if model.__pydantic_complete__], trees.compiled())

    def load(self) -> None:
        for name in self.modules:
            with suppress(ImportError):  # A library may enter a module under a name that cannot be imported.
                sys.modules.get(name) or importlib.import_module(name)
        built = set(self.models)
        for model in [model for model in _models() if _name(model) in built]:
            model.model_rebuild(raise_errors=False)
        for grammar, source in self.queries:
            trees.query(grammar, source)

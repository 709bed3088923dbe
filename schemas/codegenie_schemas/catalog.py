"""Finds the built-in probes' models. They are imported on demand, since an action needs few of them."""

import importlib
import pkgutil
from typing import get_type_hints

from codegenie_schemas import slices
from codegenie_schemas.base import Facts, Model


def probe_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(slices.__path__))


def facts_model(probe: str) -> type[Facts]:
    model: type[Facts] = importlib.import_module(f"{slices.__name__}.{probe}").FACTS
    return model


def summary_model(probe: str) -> type[Model]:
    facts = facts_model(probe)
    if facts.summary is Facts.summary:
        return facts
    model: type[Model] = get_type_hints(facts.summary)["return"]
    return model


def raw_file_name(probe: str) -> str:
    return probe.replace("_", "-") + ".json"

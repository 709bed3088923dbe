"""Finds the modules that languages' packages may have, such as `testing`."""

import importlib.util
from collections.abc import Iterable, Iterator
from types import ModuleType

from codegenie.syntax.languages import LANGUAGES, family_of


def parts_named(part: str, paths: Iterable[str]) -> Iterator[ModuleType]:
    """Of each language that some of these files are in, or whose family they are in."""
    families = set(map(family_of, paths)) - {None}
    for reader in sorted({language.reader or language.name for language in LANGUAGES if language.family in families}):
        name = f"{__package__}.{reader}"
        if importlib.util.find_spec(name) and importlib.util.find_spec(f"{name}.{part}"):
            yield importlib.import_module(f"{name}.{part}")

"""The stream `imports`: what each file imports, as written. Every file that was read has an entry."""

import importlib

from codegenie.languages.unit import SourceUnit


def extract(unit: SourceUnit) -> object:
    # On demand: a shard seldom holds more than one language, and each reader compiles its patterns.
    return importlib.import_module(f"codegenie.languages.{unit.language.reader}.imports").extract(unit)

"""The stream `imports`: what each file imports, as written. Every file that was read has an entry."""

import importlib

from codegenie.languages.unit import SourceUnit

_READER_OF_GRAMMAR = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), "ecmascript"),
    **dict.fromkeys(("java", "kotlin"), "jvm"),
    "go": "go",
    "python": "python",
    "rust": "rust",
}


def extract(unit: SourceUnit) -> object:
    reader = _READER_OF_GRAMMAR.get(unit.grammar)
    # On demand: a shard seldom holds more than one language, and each reader compiles its patterns.
    return importlib.import_module(f"codegenie.languages.{reader}.imports").extract(unit) if reader else None

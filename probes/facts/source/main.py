"""Parses each source file once, and hands it to each stream's extractor."""

from collections.abc import Callable

from codegenie import sdk
from codegenie.languages import generated, shell_outs, symbols, test_markers
from codegenie.languages import import_stream as imports
from codegenie.languages.ecmascript import reflection
from codegenie.languages.unit import SourceUnit
from codegenie.syntax.languages import language_of

# Each returns a file's facts as JSON data, or None if it has none.
_STREAMS: dict[str, Callable[[SourceUnit], object]] = {
    "generated": generated.extract,
    "imports": imports.extract,
    "reflection": reflection.extract,
    "shell_outs": shell_outs.extract,
    "symbols": symbols.extract,
    "test_markers": test_markers.extract,
}


def extract(file: sdk.SourceFile) -> dict[str, object]:
    language = language_of(file.path)
    if not (language and language.imports_are_read):
        return {}
    unit = SourceUnit(file, language)
    return {stream: facts for stream, extractor in _STREAMS.items() if (facts := extractor(unit)) is not None}


if __name__ == "__main__":
    sdk.run_extractor(extract)

"""Parses each source file once, and hands it to each stream's extractor."""

from collections.abc import Callable

from codegenie import sdk
from probes.facts.source import generated, reflection, shell_outs, symbols, test_markers
from probes.facts.source.imports import stream as imports
from probes.facts.source.unit import SourceUnit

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
    unit = SourceUnit(file)
    return {stream: facts for stream, extractor in _STREAMS.items() if (facts := extractor(unit)) is not None}


if __name__ == "__main__":
    sdk.run_extractor(extract)

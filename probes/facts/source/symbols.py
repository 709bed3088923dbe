"""The stream `symbols`."""

from probes.facts.source.unit import SourceUnit


def extract(unit: SourceUnit) -> object:
    return None

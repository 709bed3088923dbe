"""OSV records: https://ossf.github.io/osv-schema/."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from codegenie import sdk

ECOSYSTEMS = {
    "npm": "npm",
    "PyPI": "pypi",
    "Go": "go",
    "crates.io": "cargo",
    "Maven": "maven",
    "NuGet": "nuget",
    "RubyGems": "gem",
    "Packagist": "composer",
}
"""From OSV's names to ours."""
_LONGEST_SUMMARY = 160


class Advisory(NamedTuple):
    """What a record says of one package."""

    id: str
    aliases: list[str]
    summary: str | None
    rating: str | None
    vectors: list[str]
    versions: list[str]
    ranges: list[list[Any]]  # Each is its events, as pairs of a kind and a version.
    has_commit_ranges: bool


def advisories_in(record: sdk.Node) -> Iterator[tuple[str, str, Advisory]]:
    """Each with its ecosystem and package. A record that was withdrawn has none."""
    for affected in [] if record["withdrawn"] else record["affected"].elements():
        ecosystem = ECOSYSTEMS.get((affected["package"]["ecosystem"].text or "").partition(":")[0])
        ranges = [found for found in affected["ranges"].elements() if found["type"].text != "GIT"]
        scores = affected["severity"].elements() + record["severity"].elements()
        advisory = Advisory(
            id=record["id"].text or "",
            aliases=record["aliases"].texts(),
            summary=(record["summary"].text or "")[:_LONGEST_SUMMARY] or None,
            rating=record["database_specific"]["severity"].text,
            vectors=[vector for score in scores for vector in score["score"].texts()],
            versions=affected["versions"].texts(),
            ranges=[
                [pair for event in found["events"].elements() for pair in event.text_items().items()]
                for found in ranges
            ],
            has_commit_ranges=len(ranges) < len(affected["ranges"].elements()),
        )
        if ecosystem and (name := affected["package"]["name"].text):
            yield ecosystem, name, advisory

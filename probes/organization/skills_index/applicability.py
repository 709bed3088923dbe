"""Matches a skill's `applies_to` against the gathered facts. It asks only what is there, so more never undoes a match."""

import re
from collections.abc import Iterator
from functools import cached_property

from codegenie import sdk
from codegenie.sdk.paths import matches
from codegenie_schemas.slices.language_detection import LanguageFacts
from codegenie_schemas.slices.manifests import ManifestFacts
from codegenie_schemas.slices.skills_index import AppliesTo


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name.lower())


class Evidence:
    """Other probes' facts are loaded only if a skill asks about them."""

    def __init__(self, probe: sdk.Probe) -> None:
        self._probe = probe

    @cached_property
    def _stack(self) -> dict[str, set[str]]:
        facts = self._probe.facts_of("language_detection", LanguageFacts)
        return {
            "languages": {_normal(language.name) for language in facts.languages} if facts else set(),
            "frameworks": {_normal(framework.name) for framework in facts.frameworks} if facts else set(),
        }

    @cached_property
    def _dependencies(self) -> set[tuple[str, bool]]:
        """Each name, and whether it is normalized, as Python's are."""
        facts = self._probe.facts_of("manifests", ManifestFacts)
        return {
            (_normal(name), True) if manifest.ecosystem == "pypi" else (name.lower(), False)
            for manifest in (facts.manifests if facts else [])
            for dependency in manifest.dependencies
            for name in (dependency.name, *dependency.name.split(":"))  # A Maven group or artifact alone, too.
        }

    def unmet(self, wanted: AppliesTo) -> Iterator[str]:
        for key, names in (("languages", wanted.languages), ("frameworks", wanted.frameworks)):
            if names and "*" not in names and self._stack[key].isdisjoint(map(_normal, names)):
                yield f"{key}: {', '.join(names)}"
        for condition in wanted.conditions:
            name, glob = condition.dependency_present, condition.file_present
            if name and self._dependencies.isdisjoint([(name.lower(), False), (_normal(name), True)]):
                yield f"dependency_present: {name}"
            if glob and not any(matches(glob, path) for path in self._probe.names):
                yield f"file_present: {glob}"

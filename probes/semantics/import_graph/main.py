"""Resolves the imports that the source extractor found, language by language."""

import importlib
from collections import defaultdict
from typing import Any

from codegenie import sdk
from codegenie.languages.graph import Graph
from codegenie_schemas.slices.import_graph import ImportGraph
from probes.semantics.import_graph.languages import Language, language_of


def _files_by_language(names: list[str]) -> dict[Language, list[str]]:
    files = defaultdict(list)
    for path in names:
        if language := language_of(path):
            files[language].append(path)
    return {language: files[language] for language in sorted(files, key=lambda language: language.name)}


def _report_uncovered(probe: sdk.Probe, files: dict[Language, list[str]]) -> None:
    uncovered = {language.name: paths for language, paths in files.items() if not language.resolver}
    for name, paths in uncovered.items():
        count = "1 file is" if len(paths) == 1 else f"{len(paths)} files are"
        probe.warn("language_not_covered", f"Imports are not read in {name}, so {count} not in the graph", paths[0])
    if 2 * sum(map(len, uncovered.values())) > sum(map(len, files.values())):
        probe.lower_confidence("low")


def gather(probe: sdk.Probe) -> ImportGraph:
    imports = probe.stream("imports")
    files = _files_by_language(probe.names)
    _report_uncovered(probe, files)
    by_resolver: dict[str, dict[str, Any]] = defaultdict(dict)
    unread = []
    for language, paths in files.items():
        if language.resolver:
            by_resolver[language.resolver].update((path, imports[path]) for path in paths if path in imports)
            unread += [path for path in paths if path not in imports]
    graph = Graph()
    for resolver, facts in by_resolver.items():
        importlib.import_module(f"codegenie.languages.{resolver}").link(probe, facts, graph)
    languages = [{"name": it.name, "covered": bool(it.resolver), "files": paths} for it, paths in files.items()]
    return ImportGraph.model_validate({**graph.lists(), "languages": languages, "unread": sorted(unread)})


if __name__ == "__main__":
    sdk.run(gather)

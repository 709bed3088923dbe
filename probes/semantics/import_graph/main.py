"""Resolves the imports that the source extractor found, language by language."""

import importlib
from collections import defaultdict

from codegenie import sdk
from codegenie.languages.graph import Graph
from codegenie.syntax.languages import language_of
from codegenie_schemas.slices.import_graph import ImportGraph


def _report_uncovered(probe: sdk.Probe, files: dict[tuple[str, bool], list[str]]) -> None:
    uncovered = {name: paths for (name, is_covered), paths in files.items() if not is_covered}
    for name, paths in uncovered.items():
        count = "1 file is" if len(paths) == 1 else f"{len(paths)} files are"
        probe.warn("language_not_covered", f"Imports are not read in {name}, so {count} not in the graph", paths[0])
    if 2 * sum(map(len, uncovered.values())) > sum(map(len, files.values())):
        probe.lower_confidence("low")


def gather(probe: sdk.Probe) -> ImportGraph:
    imports = probe.stream("imports")
    files: dict[tuple[str, bool], list[str]] = defaultdict(list)
    by_reader: dict[str, dict[str, object]] = defaultdict(dict)
    unread = []
    for path in probe.names:
        language = language_of(path)
        if language and (language.reader or language.kind == "programming"):
            files[language.name, language.imports_are_read].append(path)
            if language.reader and path in imports:
                by_reader[language.reader][path] = imports[path]
            elif language.reader:
                unread.append(path)
    _report_uncovered(probe, files)
    graph = Graph()
    resolvers = {
        reader: importlib.import_module(f"codegenie.languages.{reader}.resolver") for reader in sorted(by_reader)
    }
    for step in ("link", "link_last"):  # The second is for a language from which code in the others is generated.
        for reader, resolver in resolvers.items():
            if hasattr(resolver, step):
                getattr(resolver, step)(probe, by_reader[reader], graph)
    languages = [{"name": name, "covered": covered, "files": paths} for (name, covered), paths in sorted(files.items())]
    return ImportGraph.model_validate({**graph.lists(), "languages": languages, "unread": unread})


if __name__ == "__main__":
    sdk.run(gather)

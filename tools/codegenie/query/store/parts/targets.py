"""The tables of Bazel's targets, and of the files outside a package that a task runner says bear on it."""

from collections import defaultdict
from collections.abc import Iterator

from codegenie.query.store.part import Part, Row, Tables
from codegenie.query.store.raw import RawFiles
from codegenie_schemas.slices.bazel_graph import BazelGraph
from codegenie_schemas.slices.build_system import BuildFacts


def _defining_files(graph: BazelGraph) -> Iterator[Row]:
    for file in graph.build_files:
        yield from ((path, file.path) for path in (file.path, *file.loads))


def _targets(raw: RawFiles) -> Tables:
    if (graph := raw.facts(BazelGraph)) is None:
        return {}
    targets = graph.targets
    return {
        "targets": ((t.id, t.label, t.rule, t.path, t.module, t.test, t.manual, t.exact) for t in targets),
        "target_sources": ((path, t.id, path in t.test_sources) for t in targets for path in t.sources),
        "target_needs": ((needed, target.id) for target in targets for needed in target.needs),
        "build_files": _defining_files(graph),
        "module_inputs": (
            (name, module.path) for module in graph.modules for name in (*module.settings, *module.needs)
        ),
    }


def runner_inputs(raw: RawFiles) -> dict[str, list[str]]:
    """The packages that each glob bears on."""
    builds, packages = raw.facts(BuildFacts), defaultdict(list)
    for project in builds.runner_projects if builds else ():
        for pattern in project.inputs:
            packages[pattern].append(project.path)
    return packages


TARGETS = Part(
    {
        "targets": "(id PRIMARY KEY, label, rule, path, module, test, manual, exact) WITHOUT ROWID",
        "target_sources": "(file, target, is_test_code, PRIMARY KEY (file, target)) WITHOUT ROWID",
        "target_needs": "(needed, target, PRIMARY KEY (needed, target)) WITHOUT ROWID",
        "build_files": "(input, build_file, PRIMARY KEY (input, build_file)) WITHOUT ROWID",
        "module_inputs": "(input, module, PRIMARY KEY (input, module)) WITHOUT ROWID",
    },
    _targets,
    ["targets (path)", "target_sources (target)"],
)

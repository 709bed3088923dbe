"""Indexes each TypeScript or JavaScript project with scip-typescript.

The indexer gives up on a tsconfig whose base is not installed, or that has an option newer than its compiler.
So it gets configs that are written here, with only the settings that decide what an import means.
"""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path

from codegenie import sdk
from codegenie.ecosystems.npm.packages import Packages
from codegenie.languages.ecmascript import tsconfig
from codegenie.syntax.languages import extensions_of
from probes.semantics.scip_index.indexers.node_packages import link_packages
from probes.semantics.scip_index.indexers.projects import NODE_HEAP, Indexer, Project, index_projects

_EXTENSIONS = extensions_of("javascript", "typescript")
_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
_FIXED_OPTIONS: dict[str, object] = {
    "allowImportingTsExtensions": True,
    "allowJs": True,
    "esModuleInterop": True,
    "experimentalDecorators": True,
    "jsx": "preserve",
    "module": "preserve",
    "moduleResolution": "bundler",
    "noEmit": True,
    "target": "esnext",
    "types": [],
}


def _options(config: tsconfig.Project | None, root: Path) -> dict[str, object]:
    """No path in them leads out of the copy."""
    if config is None:
        return _FIXED_OPTIONS

    def located(places: list[str]) -> list[str]:
        return [str(root / place) for place in places]

    own = {
        "baseUrl": next(iter(located(config.places("baseUrl"))), None),
        "customConditions": sorted(config.conditions),
        "moduleSuffixes": config.suffixes,
        "paths": {
            pattern: targets for pattern in config.alias_patterns if (targets := located(config.alias_targets(pattern)))
        },
        "rootDirs": located(config.places("rootDirs")),
    }
    return _FIXED_OPTIONS | {name: value for name, value in own.items() if value}


def _prepare(project: Project) -> list[str | Path]:
    packages = Packages(project.shard, project.files.values())
    configs = tsconfig.Projects(
        project.shard, {file.path: file for file in project.shard.shared} | project.files, packages
    )
    link_packages(project, packages, configs)
    # Configs of one folder that agree share a program, since each program parses all that it imports.
    programs: dict[tuple[str, str], list[str]] = defaultdict(list)
    options = cache(lambda config: json.dumps(_options(config, project.tree.root)))
    for path in project.tree.paths:
        config = configs.governing(path)
        programs[config.folder if config else project.folder, options(config)].append(str(project.tree.root / path))
    written = []
    for number, ((_, text), files) in enumerate(sorted(programs.items())):
        written.append(project.tree.scratch / f"tsconfig.{number}.json")
        written[-1].write_text(json.dumps({"compilerOptions": json.loads(text), "files": files}))
    return ["index", "--no-progress-bar", *written]


if __name__ == "__main__":
    indexer = Indexer("scip-typescript", _EXTENSIONS, ("package.json", *_CONFIG_NAMES), _prepare, NODE_HEAP)
    sdk.run_shard(lambda shard: index_projects(shard, indexer))

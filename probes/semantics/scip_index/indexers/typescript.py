"""Indexes each TypeScript or JavaScript project with scip-typescript.

The indexer gives up on a tsconfig whose base is not installed, or that has an option newer than its compiler.
So it gets configs that are written here, with only the settings that decide what an import means.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from codegenie import sdk
from probes.semantics.scip_index.indexers.node_packages import link_packages
from probes.semantics.scip_index.indexers.projects import Indexer, Project, index_projects

_EXTENSIONS = (".cjs", ".cts", ".js", ".jsx", ".mjs", ".mts", ".ts", ".tsx")
_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
_FIXED_OPTIONS = {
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

Settings = dict[str, tuple[sdk.Node, str]]  # Each with the folder of the file that set it.


class _Configs:
    def __init__(self, project: Project, packages: dict[str, str]) -> None:
        self._project, self._packages = project, packages
        self._settings: dict[str, Settings] = {}

    def _named(self, written: str, folder: str) -> Iterator[str]:
        name = "/".join(written.split("/")[: 1 + written.startswith("@")])
        if name in self._packages:
            written, folder = "." + written.removeprefix(name), self._packages[name]
        candidates = (sdk.join(folder, written + ending) for ending in ("", ".json", "/tsconfig.json"))
        return (path for path in candidates if path and path in self._project.files)

    def settings(self, path: str) -> Settings:
        if path in self._settings:
            return self._settings[path]
        file, settings = self._project.files[path], self._settings.setdefault(path, {})  # Set first, to end a cycle.
        with self._project.shard.reading(file):
            config = file.jsonc() if file.text().strip() else sdk.Node(None)
            # A config that only lists others, as Vite's templates have, stands for those beside it.
            listed = (
                each
                for it in config["references"].elements()
                for each in self._named(it["path"].text or "", file.folder)
            )
            bases = (each for written in config["extends"].texts() for each in self._named(written, file.folder))
            for base in [*(each for each in listed if sdk.folder_of(each) == file.folder), *bases]:
                settings.update(self.settings(base))
            settings.update((name, (node, file.folder)) for name, node in config["compilerOptions"].items())
        return settings

    def options(self, folder: str, settings: Settings) -> dict[str, object]:
        def places(node: sdk.Node, start: str) -> list[str]:
            """None leads out of the copy."""
            starts = ((folder if "${configDir}" in text else start, text) for text in node.texts())
            found = (sdk.join(start, text.replace("${configDir}", ".").replace("\\", "/")) for start, text in starts)
            return [str(self._project.tree.root / place) for place in found if place]

        options: dict[str, object] = dict(_FIXED_OPTIONS)
        base = None
        if "baseUrl" in settings and (urls := places(*settings["baseUrl"])):
            options["baseUrl"], base = urls[0], str(Path(urls[0]).relative_to(self._project.tree.root))
        if "rootDirs" in settings:
            options["rootDirs"] = places(*settings["rootDirs"])
        if "paths" in settings:
            table, start = settings["paths"]
            options["paths"] = {pattern: places(targets, base or start) for pattern, targets in table.items()}
        return options | {
            name: settings[name][0].texts() for name in ("customConditions", "moduleSuffixes") if name in settings
        }


def _prepare(project: Project) -> list[str | Path]:
    configs = _Configs(project, link_packages(project))
    by_folder = {file.folder: path for path, file in sorted(project.files.items()) if file.name in _CONFIG_NAMES}
    sources = defaultdict(list)
    for path in project.tree.paths:
        sources[sdk.nearest(path, by_folder) or project.folder].append(str(project.tree.root / path))
    written = []
    for number, (folder, files) in enumerate(sorted(sources.items())):
        options = configs.options(folder, configs.settings(by_folder[folder]) if folder in by_folder else {})
        written.append(project.tree.scratch / f"tsconfig.{number}.json")
        written[-1].write_text(json.dumps({"compilerOptions": options, "files": files}))
    return ["--no-progress-bar", *written]


if __name__ == "__main__":
    indexer = Indexer("scip-typescript", _EXTENSIONS, ("package.json", *_CONFIG_NAMES), _prepare)
    sdk.run_shard(lambda shard: index_projects(shard, indexer))

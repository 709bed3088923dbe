"""tsconfig.json and jsconfig.json: their settings after `extends`, and which one governs a file."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from codegenie import sdk
from codegenie.ecosystems.npm import subpaths
from codegenie.ecosystems.npm.packages import Packages, split_specifier
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ROOT, folder_of, glob_regex, join

_MAIN_NAMES = ("tsconfig.json", "jsconfig.json")
_CONFIG_NAME = re.compile(r"[tj]sconfig(?:[.-].+)?\.json")
_CONFIG_DIR = "${configDir}"
_LONGEST_CHAIN = 64


class _Setting(NamedTuple):
    node: sdk.Node
    folder: str  # Of the file that set it, which its paths are relative to.


def _literal_start(pattern: str) -> str:
    """The folders of a pattern before its first wildcard, or all of it if it has none."""
    return "/".join(takewhile(lambda part: "*" not in part and "?" not in part, pattern.split("/"))) or ROOT


class _Selection:
    """`include` or `exclude`, whose entries are files, folders and patterns."""

    def __init__(self, entries: list[str]) -> None:
        self.starts = [_literal_start(entry) for entry in entries]
        whole, self._patterns = [], []
        for entry, prefix in zip(entries, map(prefix_of, self.starts), strict=True):
            rest = entry[len(prefix) :]
            if rest in ("", ".", "**", "**/*"):
                whole.append(prefix)
            else:
                self._patterns.append((prefix, glob_regex(re.sub(r"[\[\]{},]", r"\\\g<0>", rest) + "{,/**}")))
        self._whole = tuple(whole)

    def __contains__(self, path: str) -> bool:
        return f"{path}/".startswith(self._whole) or any(
            path.startswith(prefix) and pattern.fullmatch(path[len(prefix) :]) for prefix, pattern in self._patterns
        )


class Project:
    def __init__(self, folder: str, settings: dict[str, _Setting], references: list[str]) -> None:
        self.folder, self.references = folder, references
        self._settings = settings
        self._places: dict[str, list[str]] = {}

    def _value(self, name: str) -> sdk.Node:
        return self._settings[name].node if name in self._settings else sdk.Node(None)

    def _place(self, folder: str, written: str) -> str | None:
        written = written.replace("\\", "/")
        if written.startswith(_CONFIG_DIR):
            return join(self.folder, "." + written.removeprefix(_CONFIG_DIR))
        return join(folder, written)

    def places(self, name: str) -> list[str]:
        """The paths in a setting, from the repository's root."""
        if name not in self._places:
            places = (self._place(self._settings[name].folder, written) for written in self._value(name).texts())
            self._places[name] = [place for place in places if place]
        return self._places[name]

    @cached_property
    def conditions(self) -> frozenset[str]:
        return frozenset(self._value("customConditions").texts())

    @cached_property
    def suffixes(self) -> tuple[str, ...]:
        return tuple(self._value("moduleSuffixes").texts()) or ("",)

    @cached_property
    def follows_node(self) -> bool:
        """Whether a file's module format, rather than its syntax, chooses between `import` and `require`."""
        resolution = self._value("moduleResolution").text or self._value("module").text or ""
        return resolution.lower().startswith(("node16", "node18", "node2", "nodenext"))

    @property
    def alias_patterns(self) -> list[str]:
        return self._value("paths").keys()

    @cached_property
    def _aliases(self) -> subpaths.Patterns:
        return subpaths.Patterns(self.alias_patterns)

    def alias_targets(self, pattern: str, star: str = "*") -> list[str]:
        base = next(iter(self.places("baseUrl")), self._settings["paths"].folder)
        places = (self._place(base, target.replace("*", star, 1)) for target in self._value("paths")[pattern].texts())
        return [place for place in places if place]

    def aliased(self, specifier: str) -> tuple[str, list[str]] | None:
        """The pattern in `paths` that applies, and where it says to look."""
        found = self._aliases.best_match(specifier)
        return (found[0], self.alias_targets(*found)) if found else None

    @cached_property
    def _inputs(self) -> tuple[set[str], _Selection, _Selection]:
        is_explicit = self._value("include") or self._value("files")
        include = self.places("include") if is_explicit else [self.folder]
        exclude = self.places("exclude") if self._value("exclude") else self.places("outDir")
        return set(self.places("files")), _Selection(include), _Selection(exclude)

    def includes(self, path: str) -> bool:
        files, include, exclude = self._inputs
        return path in files or (path in include and path not in exclude)

    def source_folders(self) -> list[str]:
        """Where `outDir` mirrors. Without `rootDir` that follows from the inputs, so each likely folder is given."""
        files, include, _ = self._inputs
        inferred = [*include.starts, *map(folder_of, sorted(files)), self.folder]
        return self.places("rootDir") or [*inferred, f"{prefix_of(self.folder)}src"]


class Projects:
    def __init__(self, step: sdk.Probe | sdk.Shard, files: Mapping[str, sdk.SourceFile], packages: Packages) -> None:
        self._step, self._by_path, self._packages = step, files, packages
        self._loaded: dict[str, Project] = {}
        self._settings: dict[str, dict[str, _Setting]] = {}
        self._references: dict[str, list[str]] = {}
        self._in_folder: dict[str, list[Project]] = {}
        self._above: dict[str, list[Project]] = {}
        self._files: dict[str, list[str]] = defaultdict(list)
        configs = (file for file in files.values() if _CONFIG_NAME.fullmatch(file.name))
        for file in sorted(configs, key=lambda file: (file.name != "tsconfig.json", file.name not in _MAIN_NAMES)):
            self._files[file.folder].append(file.path)

    def _base_candidates(self, written: str, file: sdk.SourceFile) -> list[str | None]:
        """Empty for a base in a third party's package. That is not installed, and cannot know our paths anyway."""
        if "node_modules/" in written:
            written = written.rpartition("node_modules/")[2]
        if written.startswith((".", "/")):
            return [join(file.folder, written), join(file.folder, f"{written}.json")]
        name, subpath = split_specifier(written) or ("", "")
        for package in self._packages.linked(name, file.path):
            exported = subpaths.targets(package.node["exports"].value, subpath, {"require", "node"}.__contains__)
            entry = package.node["tsconfig"].texts() if subpath == "." else [subpath, f"{subpath}.json"]
            return [join(package.folder, candidate) for candidate in (*exported, *entry, f"{subpath}/tsconfig.json")]
        return []

    def _inherited(self, extends: sdk.Node, file: sdk.SourceFile, depth: int) -> dict[str, _Setting]:
        candidates = self._base_candidates((extends.text or "").replace("\\", "/"), file)
        for path in candidates:
            if path and path in self._by_path:
                return self._read(self._by_path[path], depth + 1)
        if candidates:
            message = (
                f"It refers to {candidates[0] or 'a path outside the repository'}, which is missing or is not read"
            )
            self._step.warn("undeclared_input", message, file.path, extends.line)
        return {}

    def _read(self, file: sdk.SourceFile, depth: int = 0) -> dict[str, _Setting]:
        if file.path in self._settings or depth > _LONGEST_CHAIN:
            return self._settings.get(file.path, {})
        settings = self._settings[file.path] = {}  # Set first, which ends a cycle.
        with self._step.reading(file):
            root = file.jsonc() if file.text().strip() else sdk.Node(None)
            for extends in root["extends"].one_or_many():
                settings.update(self._inherited(extends, file, depth))
            own = [
                *root["compilerOptions"].items(),
                *((k, root[k]) for k in ("files", "include", "exclude") if k in root),
            ]
            settings.update((name, _Setting(node, file.folder)) for name, node in own)
            places = (join(file.folder, reference["path"].text or "") for reference in root["references"].elements())
            self._references[file.path] = [
                place if place.endswith(".json") else f"{prefix_of(place)}tsconfig.json" for place in places if place
            ]
        return settings

    def _load(self, path: str) -> Project:
        if path not in self._loaded:
            file = self._by_path[path]
            self._loaded[path] = Project(file.folder, self._read(file), self._references.get(path, []))
        return self._loaded[path]

    def _with_references(self, paths: list[str]) -> Iterator[Project]:
        pending, seen = paths[::-1], set()
        while pending:
            path = pending.pop()
            if path not in seen and path in self._by_path:
                seen.add(path)
                yield self._load(path)
                pending += self._load(path).references[::-1]

    def in_folder(self, folder: str) -> list[Project]:
        """The folder's tsconfig.json, what that refers to, and then its other configs, such as tsconfig.build.json."""
        if folder not in self._in_folder:
            self._in_folder[folder] = list(self._with_references(self._files.get(folder, [])))
        return self._in_folder[folder]

    def _around(self, folder: str) -> list[Project]:
        if folder not in self._above:
            outer = self._around(folder_of(folder)) if folder != ROOT else []
            self._above[folder] = self.in_folder(folder) + outer if folder in self._files else outer
        return self._above[folder]

    def governing(self, path: str) -> Project | None:
        """The nearest project that includes the file. One that none includes is reached by imports from the nearest."""
        projects = self._around(folder_of(path))
        for project in projects:
            if project.includes(path):
                return project
        return projects[0] if projects else None

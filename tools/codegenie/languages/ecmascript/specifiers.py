"""Resolves a module's specifier as the compiler would once everything was installed and built."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from codegenie import sdk
from codegenie.ecosystems.npm import subpaths
from codegenie.ecosystems.npm.packages import Manifest, Packages, split_specifier
from codegenie.languages.ecmascript import aliases, externals
from codegenie.languages.ecmascript.build_output import BuildOutput
from codegenie.languages.ecmascript.files import Lookup, Tree
from codegenie.languages.ecmascript.import_maps import ImportMaps
from codegenie.languages.ecmascript.tsconfig import Project, Projects
from codegenie.languages.graph import NOT_FOUND, Files, Package, Resolution, Unknown, one_of
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ROOT, folder_of, join, name_of, nearest
from codegenie.syntax.languages import extensions_of

_JAVASCRIPT = extensions_of("javascript")
RELATIVE = re.compile(r"\.\.?(?:/|$)")
_BUNDLER_SYNTAX = re.compile(r"^.*!|(?<=.)[?#].*$")  # webpack's loaders before a path, and a query after it.
_SOURCE_CONDITION = re.compile(r"\b(?:source|src|development)\b")


class Importer(NamedTuple):
    """All that the meaning of a specifier depends on, so that files which agree in it share their answers."""

    folder: str
    project: Project | None
    lookup: Lookup
    condition: str  # "import" or "require".

    @property
    def path(self) -> str:
        return f"{prefix_of(self.folder)}_"

    def accepts(self, condition: str) -> bool:
        if condition in (self.condition, "node") or (condition == "types" and self.lookup.typed):
            return True
        return self.project is not None and condition in self.project.conditions


def first_file(paths: Iterable[str | None]) -> Files | None:
    return next((Files((path,)) for path in paths if path), None)


def installed(path: str) -> Package | None:
    parts = split_specifier(path.rpartition("node_modules/")[2]) if "node_modules/" in path else None
    return Package(parts[0]) if parts else None


def _by_types_versions(package: Manifest, subpath: str) -> list[str]:
    """Where `typesVersions` sends a subpath for the newest compiler, which no range with an upper bound admits."""
    for versions, table in package.node["typesVersions"].items():
        if "<" not in versions:
            found = subpaths.best_match(table.keys(), subpath.removeprefix("./"))
            return [target.replace("*", found[1], 1) for target in table[found[0]].texts()] if found else []
    return []


class Specifiers:
    def __init__(self, probe: sdk.Probe, bundlers: aliases.BundlerAliases) -> None:
        self._bundlers, self._import_maps, self._names = bundlers, ImportMaps(probe), probe.names
        self._tree = Tree(frozenset(probe.names))
        self._packages = Packages(probe, probe.files)
        self._projects = Projects(probe, probe.by_path, self._packages)
        self._output = BuildOutput(self._tree, self._projects)
        self._entries: dict[object, Resolution] = {}
        self._package_folders: dict[str, str] = {}
        self._answers: dict[tuple[Importer, str], Resolution] = {}

    def _package_folder(self, importer: Importer) -> str:
        if importer.folder not in self._package_folders:
            self._package_folders[importer.folder] = nearest(importer.path, self._packages.by_folder) or ROOT
        return self._package_folders[importer.folder]

    def importer(self, path: str) -> Importer:
        project = self._projects.governing(path)
        lookup = Lookup(not path.endswith(_JAVASCRIPT), project.suffixes if project else ("",))
        importer = Importer(folder_of(path), project, lookup, "import")
        emits_commonjs = path.endswith(".cts")
        if project and project.follows_node and path.endswith((".ts", ".tsx")):
            package = self._packages.by_folder.get(self._package_folder(importer))
            emits_commonjs = package is None or package.node["type"].text != "module"
        return importer._replace(condition="require") if emits_commonjs else importer

    def resolve(self, specifier: str, importer: Importer) -> Resolution:
        answer = self._answers.get((importer, specifier))
        if answer is None:
            answer = self._resolve(specifier, importer)
            if not isinstance(answer, Files) and (plain := _BUNDLER_SYNTAX.sub("", specifier)) not in (specifier, ""):
                answer = self._resolve(plain, importer)
            self._answers[importer, specifier] = answer
        return answer

    def _resolve(self, specifier: str, importer: Importer) -> Resolution:
        if RELATIVE.match(written := specifier.replace("\\", "/")):
            return self._relative(written, importer)
        if mapped := self._import_maps.mapped(specifier, importer.path):
            is_path = RELATIVE.match(mapped[1])
            return (
                self._relative(mapped[1], importer._replace(folder=mapped[0]))
                if is_path
                else externals.by_scheme(mapped[1]) or NOT_FOUND
            )
        # Only the package matters to any other specifier, so all its folders share one answer.
        importer = Importer(self._package_folder(importer), *importer[1:])
        if (importer, specifier) not in self._answers:
            self._answers[importer, specifier] = self._non_relative(specifier, importer)
        return self._answers[importer, specifier]

    def _in_folder(self, folder: str, importer: Importer) -> str | None:
        package = self._packages.by_folder.get(folder)
        entry = self._main_entry(package, importer) if package else None
        return entry.paths[0] if isinstance(entry, Files) else self._tree.index(folder, importer.lookup)

    def _at(self, path: str, importer: Importer) -> str | None:
        """The file that a path means: itself, a folder's entry point, or the source of what would be built there."""
        if found := self._tree.file(path, importer.lookup) or self._in_folder(path, importer):
            return found
        if path in self._tree.paths:
            return path
        package = next(iter(self._packages.above(path)), None)
        return self._output.by_compiler(path, package) or (
            self._output.by_convention(path, package) if package else None
        )

    def _relative(self, specifier: str, importer: Importer) -> Resolution:
        path = join(importer.folder, specifier)
        if path is None:
            return installed(specifier) or Unknown("outside_repository")
        names_a_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        if found := self._in_folder(path, importer) if names_a_folder else self._at(path, importer):
            return Files((found,))
        roots = [prefix_of(root) for root in importer.project.places("rootDirs")] if importer.project else []
        merged = (other + path[len(root) :] for root in roots if path.startswith(root) for other in roots)
        if files := first_file(self._tree.existing(candidate, importer.lookup) for candidate in merged):
            return files
        if variants := self._tree.platform_variants(path):
            return Files(variants)
        if misspelled := self._tree.in_other_case(path):
            return Unknown("not_found", misspelled)
        package = next(iter(self._packages.above(path)), None)
        return installed(path) or (self._missing([path], package) if package else NOT_FOUND)

    def _aliased(self, specifier: str, places: list[str], above: list[Manifest], importer: Importer) -> Files | None:
        bases = importer.project.places("baseUrl") if importer.project else []
        if specifier.startswith("/"):  # Vite serves the package's folder, and public/ in it, as the root.
            bases = [importer.folder, f"{prefix_of(importer.folder)}public"]
        others = [
            *filter(None, (join(base, specifier.lstrip("/")) for base in bases)),
            *self._bundlers.places(specifier, importer.folder),
            *aliases.of_frameworks(specifier, above),
        ]
        found = [
            *(self._at(place, importer) for place in places),
            *(self._tree.existing(other, importer.lookup) for other in others),
        ]
        # firebase.json beside the tsconfig is not the package `firebase`.
        return first_file(path for path in found if path and name_of(path) != f"{specifier}.json")

    def _non_relative(self, specifier: str, importer: Importer) -> Resolution:
        project, above = importer.project, self._packages.above(importer.path)
        pattern, places = (project.aliased(specifier) if project else None) or ("*", [])
        if found := self._aliased(specifier, places, above, importer):
            return found
        if outside := externals.by_scheme(specifier) or aliases.provider(specifier, above):
            return outside
        if specifier.startswith("#") and (mapped := self._subpath_import(specifier, above, importer)):
            return mapped
        answer = self._package(specifier, importer)
        if pattern == "*" or isinstance(answer, Files):
            return answer
        is_declared = isinstance(answer, Package) and (
            answer.standard or self._packages.declaration(answer.name, importer.path)
        )
        return answer if is_declared else next(filter(None, map(installed, places)), NOT_FOUND)

    def _subpath_import(self, specifier: str, above: list[Manifest], importer: Importer) -> Resolution | None:
        targets = subpaths.targets(above[0].node["imports"].value, specifier, importer.accepts) if above else []
        if targets and not targets[0].startswith("./"):
            return externals.by_scheme(targets[0]) or self._package(targets[0], importer)
        return self._mapped(above[0], "imports", specifier, importer) if targets else None

    def _package(self, specifier: str, importer: Importer) -> Resolution:
        parts = split_specifier(specifier)
        if parts is None:  # An alias that only a bundler's config knows.
            return Unknown("not_found", prefix=prefix_of(importer.folder))
        name, subpath = parts
        if name in externals.NODE_MODULES and not specifier.endswith("/"):
            return Package(name, standard=True)
        answers = [self._entry(package, subpath, importer) for package in self._packages.linked(name, importer.path)]
        if len(answers) > 1:
            return one_of(path for answer in answers if isinstance(answer, Files) for path in answer.paths)
        return answers[0] if answers else Package(self._packages.real_name(name, importer.path))

    def _entry(self, package: Manifest, subpath: str, importer: Importer) -> Resolution:
        key = package, subpath, importer.lookup, importer.condition, importer.project and importer.project.conditions
        if key not in self._entries:
            self._entries[key] = self._find_entry(package, subpath, importer)
        return self._entries[key]

    def _find_entry(self, package: Manifest, subpath: str, importer: Importer) -> Resolution:
        if package.node["exports"]:
            return self._mapped(package, "exports", subpath, importer)
        if subpath == ".":
            return self._main_entry(package, importer)
        if importer.lookup.typed and (redirected := _by_types_versions(package, subpath)):
            answer = self._built_from(package, redirected, [], importer.lookup)
            if isinstance(answer, Files):
                return answer
        path = join(package.folder, subpath)
        found = path and (self._at(path, importer) or self._output.beside_manifest(path, package))
        return Files((found,)) if found else self._missing([path or ""], package)

    def _mapped(self, package: Manifest, field: str, subpath: str, importer: Importer) -> Resolution:
        table = package.node[field].value
        targets = subpaths.targets(table, subpath, importer.accepts)
        sources = subpaths.targets(table, subpath, lambda condition: bool(_SOURCE_CONDITION.search(condition)))
        # A bundler serves a package that has only the other module format, or only a browser build.
        targets = targets or subpaths.targets(table, subpath, {"import", "require", "browser", "svelte"}.__contains__)
        if not targets:
            return Unknown("not_exported")
        if subpath == ".":
            sources += package.node["source"].texts()
        return self._built_from(package, targets, sources, importer.lookup)

    def _main_entry(self, package: Manifest, importer: Importer) -> Resolution:
        fields = ("types", "typings", "main", "module") if importer.lookup.typed else ("main", "module", "types")
        targets = [target for field in fields if (target := package.node[field].text)]
        answer = self._built_from(package, targets or ["index"], package.node["source"].texts(), importer.lookup)
        return (
            answer
            if isinstance(answer, Files)
            else first_file([self._tree.index(package.folder, importer.lookup)]) or answer
        )

    def _built_from(self, package: Manifest, targets: list[str], sources: list[str], lookup: Lookup) -> Resolution:
        paths, stated = (
            [path for candidate in group if (path := join(package.folder, candidate))] for group in (targets, sources)
        )
        return first_file([self._output.source_of(paths, stated, package, lookup)]) or self._missing(paths, package)

    def _missing(self, paths: list[str], package: Manifest) -> Unknown:
        if any(self._output.is_unbuilt(path, package) for path in paths):
            return Unknown("not_built", prefix=prefix_of(package.folder))
        return NOT_FOUND

    def computed(self, specifier: str, importer: Importer) -> Unknown:
        """A computed import reaches only what starts with its literal part, or else its own package."""
        literal = specifier.partition("*")[0]
        folder, slash, stem = literal.rpartition("/")
        own = self._package_folder(importer)
        if RELATIVE.match(literal):
            place = join(importer.folder, folder if slash else literal)
            return Unknown("computed", prefix=None if place is None else prefix_of(place) + (stem if slash else ""))
        pattern, places = (importer.project.aliased(f"{literal}*") if importer.project else None) or ("*", [])
        if places and pattern != "*":
            return Unknown("computed", prefix=places[0].partition("*")[0])
        name, _ = (split_specifier(folder) if slash else None) or ("", "")
        linked = self._packages.linked(name, importer.path)
        if not linked and (self._packages.declaration(name, importer.path) or externals.by_scheme(literal)):
            return Unknown("computed")
        return Unknown("computed", prefix=prefix_of(linked[0].folder if linked else own))

"""Resolves Java and Kotlin names to the files that declare them, whatever folders those lie in."""

import re
from collections import defaultdict
from functools import cache
from typing import TypedDict

from codegenie import sdk
from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution, one_of
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ancestors, folder_of, name_of, nearest

_BUILD_FILES = {"pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}
_SOURCE_SET = re.compile(r"(?:^|/)src/([^/]+)/(?:java|kotlin)/")
_TEST_SET = re.compile(r"test$|\w+Test$")
_JVM_SET = re.compile(r"(?:jvm|android)(?:Main|Test|UnitTest)$")
_OTHER_PLATFORM_SET = re.compile(r"(?:nonJvm|native|js|wasm|apple|ios|macos|linux|mingw|unix)\w*(?:Main|Test)$")
_STANDARD = re.compile(
    r"""(?x) (?: java | jdk | kotlin | sun | com\.sun\.(?:net|management|source|tools) | org\.w3c\.dom | org\.xml\.sax
    | javax\.(?: accessibility | annotation\.processing | crypto | imageio | lang | management | naming | net | print
        | rmi | script | security\.(?:auth|cert|sasl) | smartcardio | sound | sql | swing | tools | transaction\.xa
        | xml(?!\.(?:bind|soap|ws)) ) ) (?:\.|$)"""
)


class JvmFile(TypedDict):
    package: str
    declares: list[str]
    expects: list[str]
    facades: list[str]
    imports: list[tuple[str, str, int]]
    uses: dict[str, int]


def _bare(name: str) -> str:
    return name.strip(".()")


@cache
def _source_set(path: str) -> str:
    found = _SOURCE_SET.search(path)
    return found[1] if found else ""


def _platform(source_set: str) -> str:
    return source_set.removesuffix("Main").removesuffix("Test")


@cache
def _may_see(importer_set: str, other_set: str) -> bool:
    """Main code never sees tests, and code for the JVM never sees what is only for other platforms, or the reverse."""
    if importer_set.lower().endswith("main") and _TEST_SET.match(other_set):
        return False
    pairs = ((importer_set, other_set), (other_set, importer_set))
    return not any(_JVM_SET.match(one) and _OTHER_PLATFORM_SET.match(other) for one, other in pairs)


def _package_of(name: str) -> str:
    """Packages are in lower case by convention. A Kotlin function is too, so the last name is never part of one."""
    parts = name.split(".")
    return ".".join(parts[: next((i for i, part in enumerate(parts) if i and part[:1].isupper()), -1)]) or name


class _Index:
    def __init__(self, files: dict[str, JvmFile], names: list[str]) -> None:
        self.packages = {file["package"] for file in files.values()}
        self._builds = {folder_of(path) for path in names if name_of(path) in _BUILD_FILES}
        self._facades: set[tuple[str, str]] = set()
        self._expected: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._by_use: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._by_name: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path, file in files.items():
            self._facades.update((file["package"], name) for name in file["facades"])
            for name in file["expects"]:
                self._expected[file["package"], _bare(name)].append(path)
            for name in file["declares"]:
                self._by_name[file["package"], _bare(name)].append(path)
                self._by_use[file["package"], name].append(path)
                if name.startswith("."):  # An extension is also called on an implicit receiver.
                    self._by_use[file["package"], name[1:]].append(path)

    def _visible(self, candidates: list[str], importer: str) -> list[str]:
        """Those in the importer's module, or else in the nearest build that has any."""
        candidates = [path for path in dict.fromkeys(candidates) if _may_see(_source_set(importer), _source_set(path))]
        for folder in ancestors(importer) if len(candidates) > 1 else ():
            is_module = folder in self._builds or name_of(folder) == "src"
            if is_module and (near := [path for path in candidates if path.startswith(prefix_of(folder))]):
                return near
        return candidates

    def _choose(
        self, key: tuple[str, str], candidates: list[str], importer: str, *, imported: bool
    ) -> Resolution | None:
        candidates = self._visible(candidates, importer)
        if len(candidates) <= 1:
            return Files(tuple(candidates)) if candidates else None
        own_set = _source_set(importer)
        on_platform = [path for path in candidates if _platform(_source_set(path)) == _platform(own_set)]
        if expecting := [path for path in candidates if path in self._expected.get(key, ())]:
            # Shared code runs with each platform's `actual`, and a platform's code with its own.
            return Files((*expecting, *(candidates if _platform(own_set) == "common" else on_platform)))
        in_one_module = len({nearest(path, self._builds) for path in candidates}) == 1
        if imported and in_one_module and (key[1][0].islower() or key in self._facades):
            return Files(tuple(candidates))  # An import takes in all the overloads, or all the parts of a facade.
        return one_of([path for path in candidates if _source_set(path) == own_set] or candidates)

    def used(self, package: str, name: str, importer: str) -> Resolution | None:
        candidates = self._by_use.get((package, name))
        return self._choose((package, _bare(name)), candidates, importer, imported=False) if candidates else None

    def qualified(self, name: str, importer: str) -> Resolution | None:
        """The file of the outermost declaration in a name such as `a.b.Outer.Inner.method`."""
        parts = name.split(".")
        for split in range(len(parts) - 1, -1, -1):
            package, declared = ".".join(parts[:split]), parts[split]
            if candidates := self._by_name.get((package, declared)):
                found = self._choose((package, declared), candidates, importer, imported=True)
                if found and (split == len(parts) - 1 or declared[:1].isupper()):
                    return found
        return None


def _link_file(path: str, file: JvmFile, index: _Index, graph: Graph) -> None:
    packages, imported = [file["package"]], set()
    for name, alias, line in file["imports"]:
        imported.add(alias)
        if alias == "*" and name[:-2] in index.packages:
            packages.append(name[:-2])
            continue
        package = _package_of(name)
        missing = NOT_FOUND if package in index.packages else Package(package, _STANDARD.match(package) is not None)
        graph.add(path, name, line, index.qualified(name, path) or missing)
    wildcard_lines = {name[:-2]: line for name, alias, line in reversed(file["imports"]) if alias == "*"}
    for name, line in file["uses"].items():
        if "." in name[1:]:
            if found := index.qualified(name, path):
                graph.add(path, name, line, found)
        elif _bare(name) not in imported:
            for package in packages:
                if found := index.used(package, name, path):
                    graph.add(path, _bare(name), wildcard_lines.get(package, line), found)
                    break


def link(probe: sdk.Probe, files: dict[str, JvmFile], graph: Graph) -> None:
    index = _Index(files, probe.names)
    for path, file in files.items():
        _link_file(path, file, index, graph)

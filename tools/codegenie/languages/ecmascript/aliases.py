"""Aliases that no committed tsconfig holds: a bundler's, and those in the tsconfig that a framework generates."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from codegenie import sdk
from codegenie.ecosystems.npm.packages import Manifest
from codegenie.languages.graph import Package
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import folder_of, join

_NUXT_SOURCES = ("app/", "src/", "")

# By the framework's package: each alias, and the folders where it may lead.
_ALIASES: dict[str, dict[str, tuple[str, ...]]] = {
    "@sveltejs/kit": {"$lib": ("src/lib/",)},
    "nuxt": {"~": _NUXT_SOURCES, "@": _NUXT_SOURCES, "~~": ("",), "@@": ("",), "#shared": ("shared/",)},
    "@vue/cli-service": {"@": ("src/",)},
    "@docusaurus/core": {"@site": ("",)},
}
_OWN_MODULES = {
    "@sveltejs/kit": ("$app", "$env", "$service-worker"),
    "nuxt": ("#app", "#imports", "#components", "#build"),
}


_JEST_PATTERN = re.compile(r"\^?((?:[\w@~#/-]|\\[^\w])+?)(/\(\.[*+]\)\$?|\$)")


def jest_alias(pattern: str, target: str) -> tuple[str, str] | None:
    """An entry of `moduleNameMapper` as a name and the place that it stands for, if it is as plain as that."""
    found = _JEST_PATTERN.fullmatch(pattern)
    if not found or not target.startswith("<rootDir>") or target.endswith("/$1") == (found[2] == "$"):
        return None
    place = target.removeprefix("<rootDir>").removesuffix("/$1").strip("/") or "."
    return None if "$" in place else (found[1].replace("\\", ""), place)


def in_json_settings(files: Iterable[sdk.SourceFile]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Jest's, by the file that holds them. One that cannot be read is another probe's to report."""
    for file in (file for file in files if file.name in ("package.json", "jest.config.json")):
        with suppress(sdk.InputError):
            if "moduleNameMapper" in file.text():
                node = file.jsonc()
                settings = node["jest"] or node
                mapped = (
                    jest_alias(pattern, next(iter(target.texts()), ""))
                    for pattern, target in settings["moduleNameMapper"].items()
                )
                yield (
                    file.path,
                    [(name, f"{settings['rootDir'].text or '.'}/{place}") for name, place in filter(None, mapped)],
                )


class BundlerAliases:
    def __init__(self, by_config: dict[str, list[tuple[str, str]]]) -> None:
        self._by_folder: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for config, aliases in by_config.items():
            self._by_folder[folder_of(config)] += aliases

    def places(self, specifier: str, package_folder: str) -> list[str]:
        places = (
            join(package_folder, target + specifier[len(name) :])
            for name, target in self._by_folder.get(package_folder, ())
            if f"{specifier}/".startswith(f"{name}/")
        )
        return [place for place in places if place]


def of_frameworks(specifier: str, packages: list[Manifest]) -> list[str]:
    alias, _, rest = specifier.partition("/")
    return [
        (prefix_of(package.folder) + folder + rest).rstrip("/")
        for package in packages
        for framework, aliases in _ALIASES.items()
        if alias in aliases and framework in package.dependencies
        for folder in aliases[alias]
    ]


def provider(specifier: str, packages: list[Manifest]) -> Package | None:
    for framework, modules in _OWN_MODULES.items():
        if specifier.partition("/")[0] in modules and any(framework in package.dependencies for package in packages):
            return Package(framework)
    return None

"""Aliases that no committed tsconfig holds: a bundler's, and those in the tsconfig that a framework generates."""

from collections import defaultdict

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

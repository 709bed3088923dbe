"""Aliases that a framework declares in a tsconfig which it generates, and which a fresh clone therefore lacks."""

from probes.semantics.import_graph.ecmascript.packages import Manifest
from probes.semantics.import_graph.graph import Package, prefix_of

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


def aliased(specifier: str, packages: list[Manifest]) -> list[str]:
    alias, _, rest = specifier.partition("/")
    return [
        prefix_of(package.folder) + folder + rest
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

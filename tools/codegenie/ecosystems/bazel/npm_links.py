"""What rules_js links from the repository itself, which its generated macro takes from the pnpm workspace."""

from collections.abc import Iterator
from functools import cache

from codegenie import sdk
from codegenie.ecosystems.bazel.modules import Module

_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


@cache
def _manifests(module: Module) -> dict[str, sdk.Node]:
    found = {}
    for package in module.build_files:
        if file := module.source(f"{package}/package.json".lstrip("/")):
            with module.probe.reading(file):
                found[package] = file.json()
    return found


def linked_labels(module: Module, package: str) -> Iterator[str]:
    """A member is linked as its target `pkg`, and brings its own links."""
    manifests = _manifests(module)
    if package in manifests:
        names = {name for section in _SECTIONS for name, _ in manifests[package][section].items()}
        for member in (member for member, manifest in manifests.items() if manifest["name"].text in names):
            yield from (f"//{member}:pkg", f"//{member}:node_modules")

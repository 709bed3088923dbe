"""What rules_js links from the repository itself, which its generated macro takes from the pnpm workspace."""

from collections.abc import Iterator

from codegenie.ecosystems.bazel.modules import Module

_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


def linked_labels(module: Module, package: str) -> Iterator[str]:
    """A member is linked as its target `pkg`, and brings its own links."""
    manifests = module.npm_manifests
    if package in manifests:
        names = {name for section in _SECTIONS for name, _ in manifests[package][section].items()}
        for member in (member for member, manifest in manifests.items() if manifest["name"].text in names):
            yield from (f"//{member}:pkg", f"//{member}:node_modules")

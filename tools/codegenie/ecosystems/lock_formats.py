"""The lockfiles that hold a graph, for whoever has only one's name and text."""

from collections.abc import Callable

from codegenie.ecosystems.cargo import manifests as cargo
from codegenie.ecosystems.composer import manifests as composer
from codegenie.ecosystems.gem import manifests as gem
from codegenie.ecosystems.locks import Lock
from codegenie.ecosystems.npm import bun_lock, package_lock, pnpm_lock, yarn_lock
from codegenie.ecosystems.nuget import manifests as nuget
from codegenie.ecosystems.pypi import lockfiles

PARSERS: dict[str, Callable[[str], Lock]] = {
    "Cargo.lock": cargo.parse_lock,
    "Gemfile.lock": gem.parse_lock,
    "bun.lock": bun_lock.parse,
    "composer.lock": composer.parse_lock,
    "npm-shrinkwrap.json": package_lock.parse,
    "package-lock.json": package_lock.parse,
    "packages.lock.json": nuget.parse_lock,
    "pnpm-lock.yaml": pnpm_lock.parse,
    "yarn.lock": yarn_lock.parse,
    **{name: lockfiles.PARSERS[name] for name in ("pdm.lock", "poetry.lock", "uv.lock")},
}

"""poetry.lock, pdm.lock, uv.lock, pylock.toml and Pipfile.lock."""

import re
from collections.abc import Callable

from codegenie import sdk
from codegenie.ecosystems.locks import Lock
from codegenie.ecosystems.pypi.lock_graphs import graph_by_names, is_local, uv_graph
from codegenie.ecosystems.pypi.requirement import normalized
from codegenie.ecosystems.reading import mapping
from codegenie.ecosystems.version_ranges import allows as semver_allows
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.toml_reader import parse_toml
from codegenie_schemas.slices.manifests import Manager


def _has_only_platform_wheels(package: sdk.Node) -> bool:
    files = [*package["wheels"].elements(), *package["files"].elements()]
    wheels = [name for file in files if (name := file["url"].text or file["file"].text or "").endswith(".whl")]
    return bool(wheels) and not any(name.endswith("-any.whl") for name in wheels)


def _uv_requests(package: sdk.Node) -> dict[str, str]:
    lists = [package["metadata"]["requires-dist"], *(group for _, group in package["metadata"]["requires-dev"].items())]
    return {
        entry["name"].text or "": entry["specifier"].text or "" for entries in lists for entry in entries.elements()
    }


def _toml_parser(manager: Manager) -> Callable[[str], Lock]:
    def parse(text: str) -> Lock:
        root = parse_toml(text)
        version = root["version"].text or root["metadata"]["lock-version"].text or root["metadata"]["lock_version"].text
        graph = (uv_graph if manager == "uv" else graph_by_names)(root["package"].elements())
        lock = Lock("pypi", manager, version, graph=graph)
        for package in root["package"].elements():
            name = normalized(package["name"].text or "")
            if is_local(package):
                lock.requested[name] = _uv_requests(package)
            elif name and (version := package["version"].text):
                lock.packages.add((name, version))
                if _has_only_platform_wheels(package):
                    lock.native[name] = "platform_wheels"
        return lock

    return parse


def _parse_pipfile_lock(text: str) -> Lock:
    root = mapping(parse_json(text))
    lock = Lock("pypi", "pipenv", root["_meta"]["pipfile-spec"].text)
    for category, packages in root.items():
        for name, package in packages.items() if category != "_meta" else ():
            if version := package["version"].text or package["ref"].text or package["file"].text:
                lock.packages.add((normalized(name), version.lstrip("=")))
    return lock


def _parse_pylock(text: str) -> Lock:
    root = parse_toml(text)
    lock = Lock("pypi", "pip", root["lock-version"].text)
    for package in root["packages"].elements():
        name, version = package["name"].text, package["version"].text or package["vcs"]["commit-id"].text
        if name and version and "directory" not in package:
            lock.packages.add((normalized(name), version))
    return lock


PARSERS = {
    "pylock.toml": _parse_pylock,
    "uv.lock": _toml_parser("uv"),
    "poetry.lock": _toml_parser("poetry"),
    "pdm.lock": _toml_parser("pdm"),
    "Pipfile.lock": _parse_pipfile_lock,
}


def allows(constraint: str, version: str) -> bool | None:
    """By PEP 440, or by Poetry's own operators. None if either cannot be read."""
    from packaging.specifiers import SpecifierSet  # On demand: it is slow to import.
    from packaging.version import Version

    try:
        parsed = Version(version)
        if re.search(r"\^|~(?!=)|\|", constraint):
            return semver_allows(constraint.replace("==", "="), parsed.base_version)
        return SpecifierSet("==" + constraint if constraint[:1].isdigit() else constraint).contains(parsed, True)
    except ValueError:
        return None

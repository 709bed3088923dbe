"""composer.json and composer.lock."""

from collections.abc import Iterator

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.lock_graph import Copy
from codegenie.ecosystems.reading import Reading, mapping
from codegenie.ecosystems.version_ranges import allows
from codegenie.ecosystems.workspace_globs import members
from codegenie.sdk.json_reader import parse_json
from codegenie_schemas.slices.manifests import Dependency, LockDifference, Manifest, Scope

_SECTIONS: dict[str, Scope] = {"require": "runtime", "require-dev": "dev"}
_STANDS_IN = "replaced or provided"


def parse_lock(text: str) -> locks.Lock:
    root = mapping(parse_json(text))
    lock = locks.Lock("composer", "composer", root["plugin-api-version"].text, requested={_STANDS_IN: {}})
    packages = [*root["packages"].elements(), *root["packages-dev"].elements()]
    stand_ins = {
        replaced: package["name"].texts()
        for package in packages
        for replaced in package["replace"].keys() + package["provide"].keys()
    }
    for package in packages:
        name, version = package["name"].text, package["version"].text
        if name and version and package["dist"]["type"].text != "path":
            lock.packages.add((name, version))
            needs = [
                found for needed, _ in package["require"].items() for found in (needed, *stand_ins.get(needed, ()))
            ]
            origin, licenses = package["dist"]["reference"].text or "", " OR ".join(package["license"].texts())
            lock.graph.copies[name] = Copy(name, version, needs, origin, licenses or None)
        elif name:
            lock.requested[_STANDS_IN][name] = ""
        lock.requested[_STANDS_IN].update(package["replace"].text_items() | package["provide"].text_items())
    lock.graph.link_by_name()
    return lock


def _dependencies(reading: Reading, file: sdk.SourceFile, packages: dict[str, sdk.Node]) -> Iterator[Dependency]:
    root = packages[file.folder]
    repositories = [*root["repositories"].elements(), *(repository for _, repository in root["repositories"].items())]
    patterns = [repository["url"].text or "" for repository in repositories if repository["type"].text == "path"]
    local = {packages[folder]["name"].text: folder for folder in members(file.folder, patterns, packages)}
    for section, scope in _SECTIONS.items():
        for name, entry in reading.table(file, root[section]):
            if "/" in name:  # Any other name is the platform's: PHP, or an extension of it.
                yield Dependency(
                    name=name.lower(),
                    constraint=entry.text,
                    scope=scope,
                    line=entry.line,
                    source="path" if name in local else "registry",
                    folder=local.get(name),
                )


def _manifest(reading: Reading, file: sdk.SourceFile, packages: dict[str, sdk.Node]) -> Manifest:
    root, dependencies = packages[file.folder], list(_dependencies(reading, file, packages))

    def compare(lock: locks.Lock) -> list[LockDifference]:
        supplied = {*lock.requested[_STANDS_IN], *root["replace"].keys(), *root["provide"].keys()}
        expected = [dependency for dependency in dependencies if dependency.name not in supplied]
        return locks.unmet(expected, lock, lambda constraint, version: allows(constraint, version, "composer"))

    return Manifest(
        path=file.path,
        ecosystem="composer",
        folder=file.folder,
        manager="composer",
        name=root["name"].text,
        version=root["version"].text,
        description=root["description"].text,
        scripts={name: " && ".join(steps.texts()) for name, steps in root["scripts"].items() if steps.texts()},
        engines={name: text for name, text in root["require"].text_items().items() if "/" not in name},
        outputs=root["bin"].texts(),
        dependencies=dependencies,
        lock=locks.state(reading.present(file.folder, "composer.lock"), reading.locks, dependencies, compare),
    )


def read(reading: Reading) -> None:
    reading.read_locks({"composer.lock": parse_lock})
    packages = reading.by_folder("composer.json", lambda file: mapping(file.json()))
    files = [file for file in reading.named("composer.json") if file.folder in packages]
    reading.manifests += reading.parse_each(files, lambda file: _manifest(reading, file, packages)).values()

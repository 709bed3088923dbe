"""Says which of this repository's packages and definitions a SCIP symbol stands for.

Another repository sees built files and a version of its own, so its symbols match ours by package and name alone.
"""

import re
from collections import defaultdict

from codegenie.indexes.scip_symbol import Symbol
from codegenie.sdk.paths import nearest
from codegenie_schemas.slices.cross_repo import Place
from codegenie_schemas.slices.dep_graph import Package
from codegenie_schemas.slices.symbol_graph import FileSymbols

_ECOSYSTEMS = {"gomod": "go", "pip": "pypi", "python": "pypi"}  # SCIP's other managers have our names.


def _key(ecosystem: str, name: str) -> tuple[str, str]:
    if ecosystem == "pypi":
        return ecosystem, re.sub(r"[-_.]+", "-", name).lower()
    if ecosystem == "maven":  # scip-java writes maven/GROUP/ARTIFACT.
        return ecosystem, name.removeprefix("maven/").replace("/", ":")
    return ecosystem, name.lower() if ecosystem == "nuget" else name


def qualified(container: str | None, name: str) -> str:
    return f"{container}.{name}" if container else name


class OwnCode:
    def __init__(self, packages: list[Package], files: list[FileSymbols]) -> None:
        self._packages: dict[tuple[str, str], list[Package]] = defaultdict(list)
        for package in packages:
            for ecosystem, name in [
                (package.ecosystem, package.name),
                *((o.ecosystem, o.name) for o in package.other_names),
            ]:
                self._packages[_key(ecosystem, name)].append(package)
        folders = {package.path for package in packages}
        self._places: dict[tuple[str | None, str], dict[str, int]] = defaultdict(dict)
        for file in files:
            folder = nearest(file.path, folders)
            for definition in file.definitions:
                if definition.exported:  # Overloads in one file count as one definition.
                    self._places[folder, qualified(definition.container, definition.name)].setdefault(
                        file.path, definition.line
                    )

    def packages_of(self, symbol: Symbol) -> list[Package]:
        manager = symbol.manager or ""
        return self._packages.get(_key(_ECOSYSTEMS.get(manager, manager), symbol.package or ""), [])

    def definition(self, package: Package, name: str) -> Place | None:
        places = [Place(file=file, line=line) for file, line in self._places.get((package.path, name), {}).items()]
        return places[0] if len(places) == 1 else None

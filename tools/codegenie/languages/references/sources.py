"""What the rules for references are given, and where they put what they find."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from codegenie import sdk
from codegenie.sdk.paths import ROOT, ancestors, folder_of, name_of, nearest
from codegenie_schemas.slices.file_references import Kind
from codegenie_schemas.slices.manifests import Manifest, ManifestFacts
from codegenie_schemas.slices.test_inventory import InventoriedFile, InventoryFacts

_MOST_IN_OTHER_PACKAGES = 3


class Sources:
    def __init__(self, probe: sdk.Probe) -> None:
        self.probe, self.files = probe, frozenset(probe.names)
        self.folders = {
            folder for parent in set(map(folder_of, probe.names)) for folder in (parent, *ancestors(parent))
        }
        manifests, inventory = (
            probe.facts_of("manifests", ManifestFacts),
            probe.facts_of("test_inventory", InventoryFacts),
        )
        self.manifests: list[Manifest] = manifests.manifests if manifests else []
        self.tests: list[InventoriedFile] = inventory.test_files if inventory else []
        self._packages = {
            manifest.folder for manifest in self.manifests if manifest.name or manifest.dependencies or manifest.scripts
        }
        self._package_by_folder: dict[str, str] = {}
        self._literals = probe.stream("literals", concerns=lambda _: False)
        self.references: set[tuple[str, str, Kind]] = set()
        self.suite_inputs: set[tuple[str, str, str]] = set()

    def literals(self, kind: str) -> Iterator[tuple[str, str]]:
        """Each file with each of its literals of that kind."""
        for path, facts in self._literals.items():
            yield from ((path, text) for own_kind, text in facts["literals"] if own_kind == kind)

    def package_of(self, path: str) -> str:
        """Its folder, or the root where there is none."""
        if (folder := folder_of(path)) not in self._package_by_folder:
            self._package_by_folder[folder] = nearest(path, self._packages) or ROOT
        return self._package_by_folder[folder]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in (*self.probe.names, *sorted(self.folders)):
            found[name_of(path)].append(path)
        return dict(found)

    def may_exist(self, relative: str) -> bool:
        """False if it leads to nothing from any folder, which most strings do."""
        return (name := name_of(relative)) in self._by_name or name in ("", ".", "..")

    def ending_with(self, tail: str, user: str) -> list[str]:
        """The files and folders whose paths end so: those of the user's package, or else a few from elsewhere."""
        found = [path for path in self._by_name.get(name_of(tail), ()) if f"/{path}".endswith(f"/{tail}")]
        own = [path for path in found if self.package_of(path) == self.package_of(user)]
        return own or (found if len(found) <= _MOST_IN_OTHER_PACKAGES else [])

    def under(self, folder: str) -> list[str]:
        names = self.probe.names
        return (
            names[:] if folder == ROOT else names[bisect_left(names, f"{folder}/") : bisect_left(names, f"{folder}0")]
        )

    def refer(self, source: str, targets: Iterable[str], kind: Kind) -> None:
        self.references.update((source, target, kind) for target in targets if target != source)

    def load_for_suites(self, paths: Iterable[str], project: str, frameworks: Iterable[str]) -> None:
        """For each suite of those frameworks that has tests in the project's folder, or that runs from above it."""
        suites = {
            (test.project, test.framework)
            for test in self.tests
            if test.framework in frameworks and (project in ancestors(test.path) or test.project in ancestors(project))
        }
        self.suite_inputs.update((path, *suite) for path in paths for suite in suites)

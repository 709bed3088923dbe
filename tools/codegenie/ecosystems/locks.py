"""What a lockfile holds, and whether it agrees with a manifest."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from codegenie.ecosystems.lock_graph import LockGraph
from codegenie_schemas.slices.manifests import (
    Dependency,
    Ecosystem,
    LockAgrees,
    LockDifference,
    LockDisagrees,
    LockMissing,
    LockNotApplicable,
    LockState,
    LockUnreadable,
    Manager,
)

NativeSign = Literal["addon_tooling", "platform_binaries", "platform_wheels"]


@dataclass
class Lock:
    ecosystem: Ecosystem
    manager: Manager
    format_version: str | None = None
    packages: set[tuple[str, str]] = field(default_factory=set)
    # For each project that it covers, the constraint that it recorded for each direct dependency.
    requested: dict[str, dict[str, str]] = field(default_factory=dict)
    native: dict[str, NativeSign] = field(default_factory=dict)
    graph: LockGraph = field(default_factory=LockGraph)  # Empty if the format holds none.

    @cached_property
    def versions(self) -> dict[str, list[str]]:
        versions = defaultdict(list)
        for name, version in sorted(self.packages):
            versions[name].append(version)
        return dict(versions)


def unmet(
    dependencies: Iterable[Dependency], lock: Lock, allows: Callable[[str, str], bool | None]
) -> list[LockDifference]:
    """The dependencies that are not locked, or only at versions that their constraints refuse."""
    differences = []
    for dependency in dependencies:
        if dependency.source in ("path", "workspace"):
            continue
        versions = lock.versions.get(dependency.name, [])
        constraint = dependency.constraint if dependency.source == "registry" else None
        if not any(not constraint or allows(constraint, version) is not False for version in versions):
            locked = ", ".join(versions) or None
            differences.append(
                LockDifference(name=dependency.name, declared=dependency.constraint or "", locked=locked)
            )
    return differences


def changed(declared: Mapping[str, str], recorded: Mapping[str, str]) -> list[LockDifference]:
    """For a lockfile that records constraints: those that were added, removed or edited since."""
    return [
        LockDifference(name=name, declared=declared.get(name), locked=recorded.get(name))
        for name in declared.keys() | recorded.keys()
        if declared.get(name) != recorded.get(name)
    ]


def dropped(dependencies: Iterable[Dependency], recorded: Mapping[str, str]) -> list[LockDifference]:
    """The direct dependencies that only the lockfile still has."""
    names = {dependency.name for dependency in dependencies}
    return changed({}, {name: constraint for name, constraint in recorded.items() if name not in names})


def verdict(path: str, differences: Iterable[LockDifference]) -> LockState:
    by_name = {difference.name: difference for difference in differences}
    if not by_name:
        return LockAgrees(path=path)
    return LockDisagrees(path=path, differences=[by_name[name] for name in sorted(by_name)])


def state(
    paths: list[str],
    locks: Mapping[str, Lock],
    dependencies: list[Dependency],
    compare: Callable[[Lock], Iterable[LockDifference]],
) -> LockState:
    """Judges a manifest by the first of the lockfiles that are present for it."""
    if not paths:
        return LockMissing() if dependencies else LockNotApplicable()
    if paths[0] not in locks:
        return LockUnreadable(path=paths[0])
    return verdict(paths[0], compare(locks[paths[0]]))

"""What needs what in a lockfile. Each reader names the copies by keys of its own format."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from codegenie_schemas.supply import LockNode


class Copy(NamedTuple):
    name: str
    version: str
    needs: list[str]  # Keys. One that the file lacks is an optional dependency that was left out, or a link.
    origin: str = ""  # Its hash or address, which tells two builds of one version apart.
    license: str | None = None


class Wanted(NamedTuple):
    """A dependency of a manifest."""

    folder: str  # The manifest's, from the lockfile's.
    project: str | None
    name: str
    alias: str | None
    constraint: str | None


@dataclass
class LockGraph:
    copies: dict[str, Copy] = field(default_factory=dict)
    # The keys of each project's dependencies, by its folder or name and then by the name that it uses.
    direct: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    by_descriptor: dict[str, str] = field(default_factory=dict)  # Yarn's `name@range`.

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """To be asked for only once all copies are in."""
        keys = defaultdict(list)
        for key, copy in self.copies.items():
            keys[copy.name.lower()].append(key)
        return dict(keys)

    def link_by_name(self) -> None:
        """For a format whose `needs` are names: each then leads to every copy of that name."""
        for copy in self.copies.values():
            copy.needs[:] = [key for name in copy.needs for key in self.by_name.get(name.lower(), ())]

    def resolve(self, wanted: Wanted) -> list[str]:
        used = wanted.alias or wanted.name
        recorded = self.direct.get(wanted.folder, self.direct.get(wanted.project or ""))
        if recorded is not None:
            return [key for key in recorded.get(used) or recorded.get(wanted.name, []) if key in self.copies]
        descriptors = (f"{used}@{wanted.constraint}", f"{used}@npm:{wanted.name}@{wanted.constraint}")
        described = [self.by_descriptor[text] for text in descriptors if text in self.by_descriptor]
        return described or self.by_name.get(wanted.name.lower(), [])

    def closure(self, wanted: Iterable[Wanted]) -> set[tuple[str, ...]]:
        """All that these install, and who is given which, in a form that does not depend on the keys."""
        waiting = [("", key) for dependency in wanted for key in self.resolve(dependency)]
        seen: set[str] = set()
        found: set[tuple[str, ...]] = set()
        for parent, key in waiting:
            if copy := self.copies.get(key):
                found.add((parent, copy.name, copy.version, copy.origin))
                if key not in seen:
                    seen.add(key)
                    waiting += [(f"{copy.name}@{copy.version}", needed) for needed in copy.needs]
        return found

    @cached_property
    def positions(self) -> dict[str, int]:
        return {key: position for position, key in enumerate(self.copies)}

    def nodes(self) -> list[LockNode]:
        positions = self.positions
        return [
            LockNode(name, version, sorted({positions[key] for key in needs if key in positions}), license_name)
            for name, version, needs, _, license_name in self.copies.values()
        ]

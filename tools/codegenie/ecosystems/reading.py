"""What the ecosystems share: finding their files, and collecting what is in them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from codegenie import sdk
from codegenie.ecosystems.locks import Lock
from codegenie.sdk.limits import LOCKFILE_BYTES
from codegenie.sdk.paths import folder_of, join
from codegenie_schemas.slices.manifests import Manifest, Workspace

T = TypeVar("T")


class Reading:
    def __init__(self, probe: sdk.Probe) -> None:
        self.probe = probe
        self.manifests: list[Manifest] = []
        self.workspaces: list[Workspace] = []
        self.locks: dict[str, Lock] = {}
        self.names_asked_for: set[str] = set()
        self._paths = {*probe.by_path, *probe.names}
        self._by_name: dict[str, list[sdk.SourceFile]] = defaultdict(list)
        self._by_lower_path: dict[str, list[str]] = {}
        for file in probe.files:
            self._by_name[file.name].append(file)
            self._by_lower_path.setdefault(file.path.lower(), []).append(file.path)

    def named(self, *names: str) -> list[sdk.SourceFile]:
        self.names_asked_for.update(names)
        return [file for name in names for file in self._by_name.get(name, [])]

    def ending(self, *suffixes: str) -> list[sdk.SourceFile]:
        return [file for file in self.probe.files if file.name.lower().endswith(suffixes)]

    def present(self, folder: str, *names: str) -> list[str]:
        """The paths of those of the names that the folder has."""
        self.names_asked_for.update(names)
        return [path for name in names if (path := join(folder, name)) and path in self._paths]

    def matching_any_case(self, path: str) -> list[str]:
        """The declared inputs at a path that may hold `*`, as Windows finds them."""
        if "*" in path:
            return [file.path for file in self.probe.matching(path)]
        return [path] if path in self.probe.by_path else self._by_lower_path.get(path.lower(), [])[:1]

    def files_in(self, folder: str, *names: str) -> list[sdk.SourceFile]:
        return [self.probe.by_path[path] for path in self.present(folder, *names) if path in self.probe.by_path]

    def parse_each(self, files: Iterable[sdk.SourceFile], parse: Callable[[sdk.SourceFile], T]) -> dict[str, T]:
        """By path. A file that cannot be read is left out, with a warning."""
        parsed = {}
        for file in files:
            with self.probe.reading(file):
                parsed[file.path] = parse(file)
        return parsed

    def by_folder(self, name: str, parse: Callable[[sdk.SourceFile], T]) -> dict[str, T]:
        return {folder_of(path): parsed for path, parsed in self.parse_each(self.named(name), parse).items()}

    def read_locks(self, parsers: dict[str, Callable[[str], Lock]]) -> None:
        for name, parse in parsers.items():
            for file in self.named(name):
                with self.probe.reading(file):
                    self.locks[file.path] = file.parse(parse, LOCKFILE_BYTES)

    def warn_unknown(self, what: str, path: str, line: int | None) -> None:
        self.probe.warn("not_static", f"{what} cannot be known without running the build", path, line)

    def table(self, file: sdk.SourceFile, node: sdk.Node) -> list[tuple[str, sdk.Node]]:
        """A mapping's entries. Anything else that is not empty is a warning."""
        if node.value and not node.is_mapping:
            self.probe.warn("parse_error", "Expected a mapping of dependencies; section skipped", file.path, node.line)
        return node.items()


def mapping(node: sdk.Node) -> sdk.Node:
    if not node.is_mapping:
        raise sdk.InputError("Expected a mapping at the top of the file")
    return node

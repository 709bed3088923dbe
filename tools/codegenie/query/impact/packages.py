"""From a file to its package. Where no edge tells what a file affects, all of the package is taken to be affected."""

from collections.abc import Callable, Collection

from codegenie.query.graph import Edge
from codegenie.query.impact.code import is_gone, suite_inputs
from codegenie.query.impact.imports import importers_of
from codegenie.query.impact.layout import Layout
from codegenie.query.impact.lock_changes import untouched_packages
from codegenie.query.impact.nodes import Aspect, Edges, Node, file_node
from codegenie.query.snapshot import Snapshot, range_under, with_folders
from codegenie.sdk.paths import matches
from codegenie.syntax.roles import is_among_tests, is_build_script

# Declarations that nothing imports are global, and an object file without a header is still linked in.
_SEEN_WITHOUT_IMPORT = (".d.ts", ".d.mts", ".d.cts", ".c", ".cc", ".cpp", ".cxx")


class PackageRule:
    """`is_explained` tells whether an exact edge says all that a file affects."""

    def __init__(
        self,
        snapshot: Snapshot,
        changed: Collection[str],
        is_explained: Callable[[str], bool],
        is_named: Callable[[str], bool],
        since: str | None,
    ) -> None:
        self._snapshot, self._index, self._changed = snapshot, snapshot.index, changed
        self._layout, self._is_explained = snapshot.index.view(Layout), is_explained
        self._is_named, self._since = is_named, since
        self._runner_inputs: dict[str, list[str]] = snapshot.index.note("runner_inputs")

    def _name(self, folder: str | None) -> str:
        return self._layout.packages[folder].name if folder else "the repository"

    def _widen(self, aspect: Aspect, folder: str | None, reason: str) -> Edge[Node]:
        return Edge(Node(aspect, self._name(folder), folder or ""), reason, "package")

    def _governed_by(self, file: str) -> list[str | None]:
        """A setting at the top of a workspace, or above packages and in none, holds for all of them."""
        own, folder = self._layout.package_of(file), file.rpartition("/")[0] or "."
        if own is None:
            return [None, *(path for path in self._layout.packages if folder in with_folders(path))]
        return [own, *(self._index.column("SELECT package FROM members WHERE workspace = ?", folder))]

    def _sets_up_its_project(self, file: str) -> bool:
        folder, _, name = file.rpartition("/")
        is_runners_alone = file in self._index.view(suite_inputs) and not name.startswith("vite.")
        return is_build_script(name) and (not folder or folder in self._layout.packages) and not is_runners_alone

    def _is_opaque(self, file: str) -> bool:
        """Whether what it affects cannot be told from the edges that leave it."""
        role, is_changed = self._layout.role_of(file), file in self._changed
        if role in ("data", "build"):
            # Data is reached unchanged only where it names some code, which whoever reads it then loads.
            return (
                (is_changed or role == "data")
                and file not in self._layout.package_inputs
                and not self._is_explained(file)
            )
        if role != "source":
            return False
        if is_changed and (is_gone(self._snapshot, file) or is_unread(self._snapshot, file)):
            return True
        if is_changed and "/vendor/" in f"/{file}" and not any(importers_of(self._index, file)):
            return True  # What uses it is linked to the third party that it is a copy of.
        if is_changed and file.endswith(_SEEN_WITHOUT_IMPORT) and file not in self._layout.tests:
            return not self._is_explained(file)
        # A program among the tests that nothing imports is one that some test opens or starts.
        return is_among_tests(file) and file not in self._layout.tests and not self._is_explained(file)

    def _from_file(self, file: str) -> Edges:
        layout = self._layout
        own = layout.package_of(file)
        if own:
            yield Edge(Node("package", self._name(own), own), f"{file} is in the package {self._name(own)}")
        if not layout.is_only_a_test(file) and not is_among_tests(file) and layout.role_of(file) == "source":
            yield Edge(Node("some_code", self._name(own), own or ""), f"{file} is part of {self._name(own)}")
        is_compared = self._since and file in self._changed and file in layout.package_inputs
        untouched = untouched_packages(self._snapshot, file, self._since or "") if is_compared else set()
        for folder in (folder for folder in layout.package_inputs.get(file, ()) if folder not in untouched):
            yield self._widen("settings", folder, f"{file} sets how {self._name(folder)} is built")
        for pattern, folders in self._runner_inputs.items() if file in self._changed else ():
            for folder in filter(layout.packages.__contains__, folders if matches(pattern, file) else ()):
                yield self._widen("all_code", folder, f"{file} is a declared input of {self._name(folder)}")
        if self._sets_up_its_project(file):
            for governed in self._governed_by(file):
                yield self._widen("all_code", governed, f"{file} sets how {self._name(governed)} is built")
        elif self._is_opaque(file):
            is_source = layout.role_of(file) == "source"
            for governed in [own] if is_source else self._governed_by(file):
                if is_among_tests(file):
                    yield self._widen("all_tests", governed, f"any test of {self._name(governed)} may use {file}")
                else:
                    yield self._widen("all_code", governed, f"any of {self._name(governed)} may use {file}")
            if own is None and not is_source and not self._is_named(file):
                for folder in layout.packages:
                    yield self._widen("all_tests", folder, f"{file} is in no package, so any test may use it")

    def _importers_elsewhere(self, folder: str | None) -> Edges:
        """A file may import from a package that its own does not declare."""
        sql = "SELECT importer, target FROM imports WHERE target > ? AND target < ?"
        for importer, target in self._index.rows(sql, *range_under(folder or ".")):
            if self._layout.package_of(importer) != folder == self._layout.package_of(target):
                yield Edge(file_node(importer), f"{importer} imports {target}")

    def _from_whole(self, node: Node) -> Edges:
        folder = node.path or None
        if folder:
            yield Edge(node._replace(kind="package"))
            for consumer in self._layout.consumers_of(folder):
                name = self._name(consumer)
                yield Edge(Node(node.kind, name, consumer), f"{name} depends on {node.name}")
        if node.kind == "settings":
            yield Edge(node._replace(kind="all_code"))
        else:
            yield Edge(node._replace(kind="all_tests"))
            yield Edge(node._replace(kind="some_code"))
            yield from self._importers_elsewhere(folder)

    def _users_without_imports(self, node: Node) -> Edges:
        """What depends on a package and imports nothing of it uses it as a program, a plugin or a preset."""
        sql = "SELECT 1 FROM imports WHERE target > ? AND target < ? AND importer > ? AND importer < ? LIMIT 1"
        for consumer in self._layout.consumers_of(node.path):
            if not self._index.rows(sql, *range_under(node.path), *range_under(consumer)):
                yield self._widen(
                    "all_tests", consumer, f"{self._name(consumer)} uses {node.name} with no import of it"
                )

    def follow(self, node: Node) -> Edges:
        if node.kind == "file":
            return self._from_file(node.path)
        if node.kind in ("settings", "all_code"):
            return self._from_whole(node)
        if node.kind == "some_code" and node.path:
            return self._users_without_imports(node)
        tests = self._layout.tests_by_package.get(node.path or None, []) if node.kind == "all_tests" else []
        return (Edge(file_node(test), f"{test} is a test of {node.name}") for test in tests)


def is_unread(snapshot: Snapshot, file: str) -> bool:
    """Whether it is in a language whose imports are not read."""
    return bool(snapshot.index.rows("SELECT 1 FROM files WHERE path = ? AND imports_read = 0", file))

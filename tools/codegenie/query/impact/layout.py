"""The repository's packages and tests, and the role of each file. It is worked out once for an index."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from codegenie.query.graph import Edge, Walk
from codegenie.query.snapshot import with_folders
from codegenie.query.store.index import Index
from codegenie.query.store.records import revive
from codegenie.syntax.languages import ecosystem_of
from codegenie.syntax.roles import Role, is_among_tests, role_by_name
from codegenie_schemas.route import Route


class OwnPackage(NamedTuple):
    name: str
    ecosystem: str
    manifest: str | None


class TestFile(NamedTuple):
    framework: str
    project: str
    command: str | None
    kind: str
    inline: bool


def load_route(index: Index) -> Route:
    return revive(Route, index.note("route"))


class Layout:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.packages = {path: OwnPackage(*rest) for path, *rest in index.rows("SELECT * FROM packages")}
        self.tests = {path: TestFile(*rest) for path, *rest in index.rows("SELECT * FROM tests")}
        self._package_by_folder: dict[str, str | None] = {}

    def package_of(self, file: str) -> str | None:
        """The folder of the innermost package that holds it."""
        parent = file.rpartition("/")[0]
        if parent not in self._package_by_folder:
            self._package_by_folder[parent] = next(filter(self.packages.__contains__, with_folders(parent)), None)
        return self._package_by_folder[parent]

    @cached_property
    def tests_by_package(self) -> dict[str | None, list[str]]:
        tests = defaultdict(list)
        for path in self.tests:
            tests[self.package_of(path)].append(path)
        return dict(tests)

    @cached_property
    def package_inputs(self) -> dict[str, dict[str, str]]:
        """For each manifest, lockfile and the like, the packages that it sets up, each with its ecosystem."""
        inputs: dict[str, dict[str, str]] = defaultdict(dict)
        for file, package, ecosystem in self._index.rows("SELECT * FROM package_inputs"):
            inputs[file][package] = ecosystem
        return dict(inputs)

    @cached_property
    def _delivery_files(self) -> set[str]:
        route = self._index.view(load_route)
        definitions = [workload.definitions for workload in route.workloads] + [job.definitions for job in route.jobs]
        scripts = {scope.place for job in route.jobs for scope in job.scopes if scope.place.endswith(".sh")}
        definitions += [[path for path in bundle.files if bundle.kind != "compose"] for bundle in route.bundles]
        return scripts.union(*definitions)

    def consumers_of(self, package: str) -> list[str]:
        return self._index.column("SELECT DISTINCT consumer FROM dependencies WHERE producer = ?", package)

    def with_consumers(self, packages: set[str]) -> set[str]:
        """These, and all that depend on them."""
        return set(Walk(map(Edge, packages), lambda package: map(Edge, self.consumers_of(package))).steps)

    def ecosystem_of(self, file: str) -> str | None:
        """That of a source file's language, or of the package that a manifest or lockfile is for."""
        return next(iter(self.package_inputs.get(file, {}).values()), None) or ecosystem_of(file)

    def is_only_a_test(self, file: str) -> bool:
        return file in self.tests and not self.tests[file].inline

    def _is_prose_among_code(self, file: str) -> bool:
        """Such as a prompt or a mail's text, which code may open by a computed name."""
        folder, _, name = file.rpartition("/")
        if not name.endswith(".md") or name[:2].isupper() or not folder or folder in self.packages:
            return False
        is_in_docs = role_by_name(f"{folder}/any.bin") == "document"
        return not is_in_docs and bool(
            self._index.rows("SELECT 1 FROM files WHERE folder = ? AND imports_read", folder)
        )

    def role_of(self, file: str) -> Role:
        if self.is_only_a_test(file):
            return "test"
        role = role_by_name(file)
        if file in self.package_inputs and role != "build":
            return "manifest"
        if (
            role == "data"
            and not self._delivery_files.isdisjoint(list(with_folders(file))[:-1])
            and not is_among_tests(file)
        ):
            return "delivery"
        return "data" if role == "document" and self._is_prose_among_code(file) else role

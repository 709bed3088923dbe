"""What the joins work from: the repository's paths, and the facts of other probes."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Protocol, TypeVar

from codegenie.delivery.docker.build_context import Tree
from codegenie.sdk.paths import folder_of, glob_regex, name_of
from codegenie_schemas.base import Facts
from codegenie_schemas.slices.bazel_graph import BazelGraph
from codegenie_schemas.slices.ci import CiFacts
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.dockerfile import DockerfileFacts
from codegenie_schemas.slices.manifests import ManifestFacts
from codegenie_schemas.slices.service_topology import ServiceTopologyFacts
from codegenie_schemas.slices.test_inventory import InventoryFacts

F = TypeVar("F", bound=Facts)

VARIABLE = re.compile(r"\$\{\{.*?\}\}|\$\{[^}]*\}|\$\([^()]*\)|\$\w+")


class FactsOf(Protocol):
    def __call__(self, name: str, model: type[F], /) -> F | None: ...


class Known:
    """`readable` are the files that the joins may read themselves, which `text_of` does."""

    def __init__(
        self, paths: Iterable[str], facts_of: FactsOf, readable: Collection[str], text_of: Callable[[str], str | None]
    ) -> None:
        self.tree, self.readable, self.text_of = Tree(paths), readable, text_of
        self.files, self.folders = self.tree.files, self.tree.folders
        containers, ci = facts_of("dockerfile", DockerfileFacts), facts_of("ci", CiFacts)
        graph, inventory = facts_of("dep_graph", DepGraphFacts), facts_of("test_inventory", InventoryFacts)
        self.dockerfiles = containers.dockerfiles if containers else []
        self.pipelines = ci.pipelines if ci else []
        self.packages = {package.path: package for package in graph.packages} if graph else {}
        self.tests = {test.path for test in inventory.test_files} if inventory else set()
        self.deployment = facts_of("deployment", DeploymentFacts) or DeploymentFacts(workloads=[])
        bazel = facts_of("bazel_graph", BazelGraph)
        self.targets = {target.id: target for target in bazel.targets} if bazel else {}
        manifests = facts_of("manifests", ManifestFacts)
        self.manifests = manifests.manifests if manifests else []
        self.topology = facts_of("service_topology", ServiceTopologyFacts)
        self._matched: dict[str, list[str]] = {}

    def known_folder(self, path: str | None) -> str | None:
        """One of the repository's, or one that a package's build makes."""
        is_made = path is not None and name_of(path) in ("target", "build", "dist") and folder_of(path) in self.packages
        return path if path in self.folders or is_made else None

    def existing(self, pattern: str) -> list[str]:
        """The files and folders that a path or a glob names."""
        if pattern in self.files or pattern in self.folders:
            return [pattern]
        if not any(sign in pattern for sign in "*?["):
            return []
        if pattern not in self._matched:
            self._matched[pattern] = sorted(filter(glob_regex(pattern).fullmatch, (*self.files, *self.folders)))
        return list(self._matched[pattern])

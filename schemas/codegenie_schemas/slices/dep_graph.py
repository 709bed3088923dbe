"""raw/dep-graph.json, and the slice `dep_graph`."""

from collections import Counter
from collections.abc import Container
from typing import Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim
from codegenie_schemas.slices.manifests import Ecosystem, Manager, Scope

_MOST_LISTED = 15


class OtherName(Model):
    name: Verbatim
    ecosystem: Ecosystem


class Package(Model):
    """One of the repository's own packages. A folder is one package, however many manifests it has."""

    name: Verbatim = Field(description="Its folder's name, if it declares none.")
    path: RepoPath = Field(description="Its folder.")
    ecosystem: Ecosystem
    manager: Manager
    version: Verbatim | None = None
    manifests: list[RepoPath]
    other_names: list[OtherName] = Field(default_factory=list, description="What its other manifests call it.")


class Edge(Model):
    """`from` depends on `to`. There is one for each pair and scope."""

    from_: Verbatim = Field(alias="from")
    to: Verbatim
    from_path: RepoPath
    to_path: RepoPath
    scope: Scope
    file: RepoPath
    line: int | None


class External(Model):
    """A dependency on a third party's package, under the name of what is really installed."""

    from_: Verbatim = Field(alias="from")
    from_path: RepoPath
    package: Verbatim
    ecosystem: Ecosystem
    constraint: str | None
    scope: Scope
    indirect: bool = False


class Unresolved(Model):
    """A dependency that is meant to be in the repository, but is not found there or is found twice."""

    from_: Verbatim = Field(alias="from")
    from_path: RepoPath
    package: Verbatim
    reason: str
    candidates: list[RepoPath]
    file: RepoPath
    line: int | None


class Cycle(Model):
    """Packages that can all reach each other."""

    paths: list[RepoPath]
    example: list[Verbatim] = Field(description="The names along one shortest cycle; the last depends on the first.")
    at_runtime: bool = Field(description="Whether a cycle is left without dev and test dependencies.")


class Dependents(Model):
    name: Verbatim
    path: RepoPath
    dependents: int


class CycleOverview(Model):
    package_count: int
    example: list[Verbatim]
    at_runtime: bool


class DepGraph(Summary):
    package_count: int
    edge_count: int
    third_party_count: int
    unresolved_count: int
    most_depended_on: list[Dependents]
    cycles: list[CycleOverview]


class DepGraphFacts(Facts):
    packages: list[Package]
    edges: list[Edge]
    external: list[External]
    unresolved: list[Unresolved]
    cycles: list[Cycle]

    def summary(self) -> DepGraph:
        links = sorted({(edge.to, edge.to_path, edge.from_path) for edge in self.edges})
        dependents = Counter((name, path) for name, path, _ in links)
        return DepGraph(
            package_count=len(self.packages),
            edge_count=len(self.edges),
            third_party_count=len({(use.ecosystem, use.package) for use in self.external}),
            unresolved_count=len(self.unresolved),
            most_depended_on=[
                Dependents(name=name, path=path, dependents=count)
                for (name, path), count in dependents.most_common(_MOST_LISTED)
            ],
            cycles=[
                CycleOverview(package_count=len(cycle.paths), example=cycle.example, at_runtime=cycle.at_runtime)
                for cycle in self.cycles
            ],
        )

    def within(self, paths: Container[str]) -> Self:
        # The folders above a target's files are among the paths too, so a package is told by its manifests.
        packages = [package for package in self.packages if any(path in paths for path in package.manifests)]
        folders = {package.path for package in packages}
        return type(self)(
            packages=packages,
            edges=[edge for edge in self.edges if edge.from_path in folders],
            external=[use for use in self.external if use.from_path in folders],
            unresolved=[use for use in self.unresolved if use.from_path in folders],
            cycles=[cycle for cycle in self.cycles if folders.intersection(cycle.paths)],
        )


FACTS = DepGraphFacts

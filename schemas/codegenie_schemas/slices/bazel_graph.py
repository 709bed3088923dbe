"""raw/bazel-graph.json, and the slice `bazel_graph`."""

from collections.abc import Container
from typing import Self

from pydantic import Field

from codegenie_schemas.base import Facts, IndexClaim, Model, RepoPath, Summary, Verbatim


def target_id(module: str, label: str) -> str:
    """A label, after the folder of its module unless that is the repository's root."""
    return label if module == "." else module + label


class GraphTarget(Model):
    label: Verbatim
    rule: Verbatim
    path: RepoPath = Field(description="Its BUILD file.")
    line: int | None
    module: RepoPath = Field(description="The folder that its label starts from.")
    test: bool
    manual: bool
    exact: bool = Field(description="False if it stands for targets of its package that only Bazel could name.")
    sources: list[RepoPath] = Field(description="The files that any of its attributes names.")
    test_sources: list[RepoPath] = Field(description="For a test, those of them that are its own code.")
    needs: list[Verbatim] = Field(description="The repository's targets, each label after its module's folder if any.")
    external: list[Verbatim]
    image_names: list[Verbatim] = Field(default=[], description="Under which it pushes or loads an image.")

    @property
    def id(self) -> str:
        return target_id(self.module, self.label)

    @property
    def is_image(self) -> bool:
        return self.rule.endswith(("_image", "_image_index")) or self.rule in ("image_manifest", "image_index")


class BuildFile(Model):
    path: RepoPath
    loads: list[RepoPath] = Field(description="At any remove.")


class GraphModule(Model):
    path: RepoPath
    settings: list[RepoPath] = Field(description="The files that may bear on every target.")
    needs: list[Verbatim] = Field(description="The targets that may, such as toolchains.")


class QueryIndex(Model):
    path: RepoPath
    error: str | None = None


class BazelGraphSummary(Summary):
    packages: int
    targets: int
    tests: int
    inexact_targets: int


class BazelGraph(Facts):
    modules: list[GraphModule]
    build_files: list[BuildFile]
    targets: list[GraphTarget]
    query_indexes: list[QueryIndex] = Field(description="The outputs of `bazel query` that were given.")

    def summary(self) -> BazelGraphSummary:
        return BazelGraphSummary(
            packages=len(self.build_files),
            targets=len(self.targets),
            tests=sum(target.test for target in self.targets),
            inexact_targets=sum(not target.exact for target in self.targets),
        )

    def indexes(self) -> list[IndexClaim]:
        files = {path for file in self.build_files for path in (file.path, *file.loads)}
        files.update(path for module in self.modules for path in module.settings)
        return [
            IndexClaim(name="bazel", path=index.path, error=index.error, files=sorted(files))
            for index in self.query_indexes
        ]

    def within(self, paths: Container[str]) -> Self:
        return super().within(paths).model_copy(update={"query_indexes": self.query_indexes})


FACTS = BazelGraph

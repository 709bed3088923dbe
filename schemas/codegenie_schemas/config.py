"""The settings in `.codegenie/config.yaml`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictBool

from codegenie_schemas.base import Model


def _inside_repository(path: str) -> str:
    parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
    if not parts or path.startswith(("/", "\\", "~")) or path[1:2] == ":" or ".." in parts or ".git" in parts:
        raise ValueError("must be a relative path that stays inside the repository")
    return "/".join(parts)


InsidePath = Annotated[str, AfterValidator(_inside_repository)]


class PrebuiltIndex(Model):
    kind: Literal["scip", "sarif", "bazel"]
    path: InsidePath
    commit: str = Field(pattern=r"^[0-9a-fA-F]{7,64}$", description="The commit at which it was built.")


class Config(Model):
    repo_id: str | None = None
    exclude: list[str] = Field(default_factory=list, description="Files to leave out, in gitignore syntax.")
    indexes: list[PrebuiltIndex] = Field(default_factory=list)
    indexers: dict[Literal["rust-analyzer", "scip-python", "scip-typescript"], StrictBool] = Field(
        default_factory=dict, description="`false` keeps the full profile from running that SCIP indexer."
    )
    adr_folders: list[InsidePath] = Field(
        default_factory=list, description="Decision records outside the usual folders."
    )
    external_docs: list[InsidePath] = Field(
        default_factory=list, description="Documents, or folders of them, to index."
    )
    coverage_files: list[InsidePath] = Field(
        default_factory=list, description="Coverage reports, which git usually ignores."
    )

    advisories: list[InsidePath] = Field(
        default_factory=list, description="OSV records: JSON files, folders or zips. Queries read them, not gathers."
    )

    def groups(self) -> dict[str, list[str]]:
        """The configured paths, by the group that probes declare them as. They are listed even when ignored."""
        groups = {"adrs": self.adr_folders, "docs": self.external_docs, "coverage": self.coverage_files}
        for index in self.indexes:
            groups.setdefault(index.kind, []).append(index.path)
        if not all(self.indexers.values()):
            groups["indexers"] = [".codegenie/config.yaml"]
        return groups

"""raw/file-references.json, and the slice `file_references`: how files depend on others that they do not import."""

from collections import Counter
from collections.abc import Container
from typing import Literal, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

# names: it spells out the file, or for a folder any file in it. opens: the same, less the code that something imports.
# embeds, loads, extends: by a rule of its language or runner, which says all that the file is for.
# drives: it starts or calls the program that the package in that folder builds. shares: it is compiled with that package.
# discovers: it loads whatever code it finds in that package, or in those that the package depends on.
Kind = Literal["names", "opens", "embeds", "loads", "extends", "drives", "shares", "discovers"]


class Reference(Model):
    from_: RepoPath = Field(alias="from")
    to: RepoPath = Field(description="A file or a folder.")
    kind: Kind


class SuiteInput(Model):
    """A file that is loaded for every test of a suite, as its framework's conventions have it."""

    path: RepoPath
    project: RepoPath
    framework: Verbatim


class EmbeddedCode(Model):
    """A template or script whose code is only skimmed."""

    path: RepoPath
    family: Verbatim | None = Field(description="Of its language. None if code of any language may fill it in.")
    imports: list[RepoPath] = Field(description="The files and folders that it may import.")
    names: list[Verbatim] = Field(description="The identifiers in its code.")


class ReferenceCounts(Summary):
    references: dict[Kind, int]
    suite_inputs: int


class FileReferences(Facts):
    references: list[Reference]
    suite_inputs: list[SuiteInput]
    embedded_code: list[EmbeddedCode] = Field(default=[])

    def summary(self) -> ReferenceCounts:
        kinds = Counter(reference.kind for reference in self.references)
        return ReferenceCounts(references=dict(kinds.most_common()), suite_inputs=len(self.suite_inputs))

    def within(self, paths: Container[str]) -> Self:
        share = super().within(paths)
        return share.model_copy(update={"references": [found for found in share.references if found.to in paths]})


FACTS = FileReferences

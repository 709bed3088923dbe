"""raw/ownership.json, and the slice `ownership`."""

from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property
from typing import NamedTuple, Self

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim
from codegenie_schemas.codeowners import Dialect, PatternList

_MOST_UNOWNED_FOLDERS = 10


class Owner(NamedTuple):
    """One owner of a file, and where that is said."""

    owner: str
    source: str
    line: int | None
    pattern: str | None = None  # None if it comes from a Backstage entity.
    section: str | None = None


class OwnerRule(Model):
    pattern: Verbatim
    owners: list[Verbatim] = Field(description="Its section's defaults, if the line names none.")
    excludes: bool = Field(default=False, description="GitLab's `!pattern`.")
    line: int


class OwnerSection(Model):
    name: str | None = Field(description="Null for the lines before any header, and so for all of a GitHub file.")
    optional: bool = False
    approvals: int | None = None
    rules: list[OwnerRule]


class Codeowners(Model):
    path: RepoPath
    dialect: Dialect
    sections: list[OwnerSection]

    @cached_property
    def _patterns(self) -> list[PatternList]:
        return [PatternList([rule.pattern for rule in section.rules], self.dialect) for section in self.sections]

    def deciding_rules(self, path: str) -> Iterator[tuple[OwnerSection, OwnerRule]]:
        """For each section its last rule that matches, or else an exclusion, which no later rule undoes."""
        for section, patterns in zip(self.sections, self._patterns, strict=True):
            if rules := [section.rules[index] for index in patterns.matching(path)]:
                yield section, next((rule for rule in rules if rule.excludes), rules[0])


class CatalogEntity(Model):
    """An entity in a Backstage `catalog-info.yaml`."""

    path: RepoPath
    line: int | None
    kind: str
    name: Verbatim
    owner: Verbatim | None
    system: Verbatim | None
    lifecycle: str | None


class OnCall(Model):
    path: RepoPath
    line: int | None
    provider: str
    reference: Verbatim | None = Field(description="A service, team or URL. Null if the file gives only a key.")
    entity: Verbatim | None


class OwnedFiles(Model):
    owners: list[Verbatim] = Field(description="Empty for the files that nobody owns.")
    files: list[RepoPath]


class OwnerShare(Model):
    owner: Verbatim
    files: int


class UnownedFolder(Model):
    path: RepoPath
    files: int


class Ownership(Summary):
    codeowners: RepoPath | None
    dialect: Dialect | None
    owners: list[OwnerShare]
    owned_files: int
    unowned_files: int
    unowned_folders: list[UnownedFolder] = Field(description="The top-level folders that have the most such files.")
    entities: list[CatalogEntity]
    on_call: list[OnCall]


class OwnershipFacts(Facts):
    codeowners: Codeowners | None
    entities: list[CatalogEntity]
    on_call: list[OnCall]
    files: list[OwnedFiles]

    @cached_property
    def _catalog_owners(self) -> dict[str, list[Owner]]:
        by_folder: dict[str, list[Owner]] = {}
        components = {entity.path for entity in self.entities if entity.kind == "Component"}
        for entity in self.entities:
            if entity.owner and (entity.kind == "Component" or entity.path not in components):
                folder = entity.path.rpartition("/")[0]
                by_folder.setdefault(folder, []).append(Owner(entity.owner, entity.path, entity.line))
        return by_folder

    def _claims(self, path: str) -> list[Owner]:
        if self.codeowners and (decided := list(self.codeowners.deciding_rules(path))):
            return [
                Owner(owner, self.codeowners.path, rule.line, rule.pattern, section.name)
                for section, rule in decided
                for owner in rule.owners
            ]
        while path:
            path = path.rpartition("/")[0]
            if path in self._catalog_owners:
                return self._catalog_owners[path]
        return []

    def owners_of(self, path: str) -> list[Owner]:
        """For any path, even a new one. Where no CODEOWNERS line matches, the nearest `catalog-info.yaml` decides."""
        owners: dict[str, Owner] = {}
        for claim in self._claims(path):
            owners.setdefault(claim.owner, claim)
        return list(owners.values())

    def within(self, paths: Container[str]) -> Self:
        groups = [OwnedFiles(owners=g.owners, files=[file for file in g.files if file in paths]) for g in self.files]
        return self.model_copy(
            update={
                "entities": [
                    entity
                    for entity in self.entities
                    if entity.path.rpartition("/")[0] in paths or "/" not in entity.path
                ],
                "on_call": [
                    entry for entry in self.on_call if entry.path.rpartition("/")[0] in paths or "/" not in entry.path
                ],
                "files": [group for group in groups if group.files],
            }
        )

    def summary(self) -> Ownership:
        shares: Counter[str] = Counter()
        for group in self.files:
            shares.update(dict.fromkeys(group.owners, len(group.files)))
        unowned = [file for group in self.files if not group.owners for file in group.files]
        folders = Counter(file.partition("/")[0] if "/" in file else "." for file in unowned)
        return Ownership(
            codeowners=self.codeowners.path if self.codeowners else None,
            dialect=self.codeowners.dialect if self.codeowners else None,
            owners=[OwnerShare(owner=owner, files=files) for owner, files in shares.most_common()],
            owned_files=sum(len(group.files) for group in self.files if group.owners),
            unowned_files=len(unowned),
            unowned_folders=[UnownedFolder(path=p, files=n) for p, n in folders.most_common(_MOST_UNOWNED_FOLDERS)],
            entities=self.entities,
            on_call=self.on_call,
        )


FACTS = OwnershipFacts

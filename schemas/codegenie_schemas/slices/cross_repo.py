"""Uses of this repository's packages in other repositories' SCIP indexes."""

from collections import Counter, defaultdict

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

_MOST_LISTED = 15


class Sample(Model):
    file: Verbatim = Field(description="In the other repository.")
    line: int
    col: int


class Place(Model):
    file: RepoPath
    line: int


class SymbolUse(Model):
    """One repository's uses of one of this repository's symbols."""

    repository: Verbatim
    package: Verbatim
    path: RepoPath = Field(description="The package's folder here.")
    version: Verbatim | None = Field(description="The version that the other repository was indexed against.")
    name: Verbatim = Field(description="With the types around it, as in `Cart.add`.")
    symbol: Verbatim
    defined_at: Place | None = Field(description="Where the package has just one definition of that name.")
    references: int
    files: int
    samples: list[Sample]


class Consumer(Model):
    repository: Verbatim
    packages: list[Verbatim]
    symbols: int
    references: int


class UsedSymbol(Model):
    package: Verbatim
    name: Verbatim
    repositories: int
    references: int


class CrossRepo(Summary):
    consumers: list[Consumer]
    most_used: list[UsedSymbol]


class CrossRepoFacts(Facts):
    repositories: list[Verbatim] = Field(description="Those whose indexes were read.")
    uses: list[SymbolUse]

    def _consumer(self, repository: str) -> Consumer:
        uses = [use for use in self.uses if use.repository == repository]
        return Consumer(
            repository=repository,
            packages=sorted({use.package for use in uses}),
            symbols=len({(use.package, use.name) for use in uses}),
            references=sum(use.references for use in uses),
        )

    def summary(self) -> CrossRepo:
        references: Counter[tuple[str, str]] = Counter()
        users = defaultdict(set)
        for use in sorted(self.uses, key=lambda use: (use.package, use.name)):
            references[use.package, use.name] += use.references
            users[use.package, use.name].add(use.repository)
        return CrossRepo(
            consumers=sorted(map(self._consumer, self.repositories), key=lambda consumer: -consumer.references),
            most_used=[
                UsedSymbol(package=package, name=name, repositories=len(users[package, name]), references=count)
                for (package, name), count in references.most_common(_MOST_LISTED)
            ],
        )


FACTS = CrossRepoFacts

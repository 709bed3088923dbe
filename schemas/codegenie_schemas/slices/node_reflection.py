"""The places in JavaScript and TypeScript where what runs cannot be read from the syntax."""

from collections import Counter
from itertools import groupby, islice
from typing import Literal, get_args

from pydantic import Field

from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim

_MOST_LISTED = 15
_MOST_OF_A_KIND = 3

# Those that hide the most come first.
SiteKind = Literal[
    "eval",
    "function_constructor",
    "vm",
    "computed_require",
    "computed_import",
    "glob_import",
    "proxy",
    "prototype_change",
    "reflect",
    "computed_call",
]


class Site(Model):
    path: RepoPath
    line: int
    kind: SiteKind


class DecoratorUse(Model):
    path: RepoPath
    name: Verbatim
    line: int = Field(description="Of its first use in the file.")
    count: int


class DecoratorCount(Model):
    name: Verbatim
    count: int


class Reflection(Summary):
    counts: dict[str, int]
    sites: list[Site] = Field(description="A few of each kind, those that hide the most first.")
    files_with_decorators: int
    decorators: list[DecoratorCount] = Field(description="The most used.")


class NodeReflectionFacts(Facts):
    sites: list[Site]
    decorators: list[DecoratorUse]

    def summary(self) -> Reflection:
        order = get_args(SiteKind)
        sites = sorted(self.sites, key=lambda site: order.index(site.kind))
        uses: Counter[str] = Counter()
        for use in sorted(self.decorators, key=lambda use: use.name):
            uses[use.name] += use.count
        return Reflection(
            counts=dict(Counter(site.kind for site in sites)),
            sites=[site for _, own in groupby(sites, lambda site: site.kind) for site in islice(own, _MOST_OF_A_KIND)],
            files_with_decorators=len({use.path for use in self.decorators}),
            decorators=[DecoratorCount(name=name, count=count) for name, count in uses.most_common(_MOST_LISTED)],
        )


FACTS = NodeReflectionFacts

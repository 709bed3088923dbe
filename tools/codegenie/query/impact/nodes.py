"""The nodes of the graph that a change is followed through."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Protocol

from codegenie.query.graph import Edge

Kind = Literal["file", "test", "package", "target", "route", "image", "workload", "service", "ci_job", "owner"]
# These are never results. Each stands for something about the package whose folder is its path, or about "." where
# there is none: its settings or dependencies changed; any of its code may act differently; some of it does; any of
# its tests may.
Aspect = Literal["settings", "all_code", "some_code", "all_tests"]


class Node(NamedTuple):
    """A test is walked as a `file`."""

    kind: Kind | Aspect
    name: str
    path: str
    context: str | None = None  # The folder that an image is built in, or that of a workload's compose project.
    variant: str | None = None  # An image's build arguments, or a workload's environment.
    is_unchanged: bool = False  # An image that is built again, and comes out the same.


Edges = Iterable[Edge[Node]]


class Rule(Protocol):
    def follow(self, node: Node) -> Edges: ...


def file_node(path: str) -> Node:
    return Node("file", path, path)

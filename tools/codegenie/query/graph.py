"""The one walk. Every question that follows edges gives it a rule for which edges leave a node."""

import heapq
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

from codegenie.query.answer import not_negative

N = TypeVar("N", bound=Hashable)

# From the most exact to the least. The last two are there only to be safe.
Evidence = Literal["imports", "reads", "target", "service", "package"]
_DOUBT = {evidence: rank for rank, evidence in enumerate(get_args(Evidence))}


class Edge(NamedTuple, Generic[N]):
    to: N
    reason: str = ""
    evidence: Evidence = "imports"
    line: int | None = None


class Step(NamedTuple, Generic[N]):
    """How a node was reached. One that the walk started from has no `source`."""

    source: N | None
    depth: int
    reason: str
    evidence: Evidence  # The least exact on the way here.
    line: int | None


class Walk(Generic[N]):
    """Reaches each node by its most exact way, and among those by the shortest. A `depth` of 0 means no limit."""

    def __init__(self, starts: Iterable[Edge[N]], follow: Callable[[N], Iterable[Edge[N]]], depth: int = 0) -> None:
        self._depth = not_negative("depth", depth)
        self.steps: dict[N, Step[N]] = {}
        """In the order in which they were reached."""
        best: dict[N, tuple[int, int]] = {}
        queue: list[tuple[int, int, int, N, Step[N]]] = []
        offered = 0

        def offer(edges: Iterable[Edge[N]], source: N | None, distance: int, so_far: Evidence) -> None:
            nonlocal offered
            for node, reason, evidence, line in edges:
                weakest = evidence if _DOUBT[evidence] > _DOUBT[so_far] else so_far
                cost = (_DOUBT[weakest], distance)
                if node not in best or cost < best[node]:
                    best[node], offered = cost, offered + 1
                    heapq.heappush(queue, (*cost, offered, node, Step(source, distance, reason, weakest, line)))

        offer(starts, None, 0, "imports")
        while queue:
            *_, node, step = heapq.heappop(queue)
            if self.steps.setdefault(node, step) is step and self.was_followed(node):
                offer(follow(node), node, step.depth + 1, step.evidence)

    def was_followed(self, node: N) -> bool:
        return not self._depth or self.steps[node].depth < self._depth

    def chain(self, node: N) -> list[N]:
        """The nodes between this one and the start that it was reached from, and that start."""
        chain = []
        while (source := self.steps[node].source) is not None:
            chain.append(node := source)
        return chain

    def reasons(self, node: N) -> list[str]:
        """From the start onward."""
        reasons = (self.steps[link].reason for link in reversed([node, *self.chain(node)]))
        return list(filter(None, reasons))

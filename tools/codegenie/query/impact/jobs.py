"""From what is affected to the CI jobs that build, check or deploy it."""

import re
from collections import defaultdict
from collections.abc import Collection

from codegenie.query.graph import Edge
from codegenie.query.impact.delivery import is_use_of
from codegenie.query.impact.layout import Layout, load_route
from codegenie.query.impact.nodes import Edges, Node
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.sdk.paths import matches
from codegenie_schemas.route import JobFilter, JobScope, RouteJob

_LONGEST_COMMAND = 80


def _matches(pattern: str, path: str) -> bool:
    """In a path filter `**.js` crosses folders, and a folder stands for what it holds."""
    pattern = re.sub(r"\*\*(?=[^/])", "**/*", pattern).removeprefix("./").strip("/")
    return any(matches(pattern, place) for place in list(with_folders(path))[:-1])


def _admits(paths: JobFilter, path: str) -> bool:
    verdicts = (
        not pattern.startswith("!") for pattern in reversed(paths.include) if _matches(pattern.removeprefix("!"), path)
    )
    return next(verdicts, not paths.include) and not any(_matches(pattern, path) for pattern in paths.exclude)


def _starting_change(job: RouteJob, changed: Collection[str]) -> str | None:
    def passes(filters: list[JobFilter], path: str) -> bool:
        return not filters or any(_admits(paths, path) for paths in filters)

    if not any(passes(job.pipeline_filters, path) for path in changed):
        return None
    return next((path for path in changed if passes(job.own_filters or job.pipeline_filters, path)), None)


def _edge(job: RouteJob, reason: str) -> Edge[Node]:
    return Edge(Node("ci_job", job.name, job.path), reason)


def _running(job: RouteJob, scope: JobScope) -> Edge[Node]:
    command = scope.command if len(scope.command) <= _LONGEST_COMMAND else f"{scope.command[:_LONGEST_COMMAND]}…"
    return _edge(job, f"{job.name} runs `{command}`")


class JobRule:
    def __init__(self, snapshot: Snapshot, changed: Collection[str]) -> None:
        self._changed, self._layout = changed, snapshot.index.view(Layout)
        self._jobs = snapshot.index.view(load_route).jobs
        self._starters = {job.name: _starting_change(job, changed) for job in self._jobs}
        self._scopes: dict[str, list[tuple[RouteJob, JobScope]]] = defaultdict(list)
        for job in self._jobs:
            for scope in job.scopes if self._starters[job.name] else ():
                self._scopes[scope.place].append((job, scope))
        self._shipping: set[str] = set()

    def _scopes_over(self, path: str) -> list[tuple[RouteJob, JobScope]]:
        return [pair for place in with_folders(path) for pair in self._scopes.get(place, ())]

    def _working_on(self, file: str) -> Edges:
        for job, scope in self._scopes_over(file):
            ecosystem = self._layout.ecosystem_of(file)
            if not scope.deploys and (file == scope.place or (ecosystem and scope.ecosystem in (ecosystem, "any"))):
                yield _running(job, scope)

    def _deploying(self, path: str) -> Edges:
        return (_running(job, scope) for job, scope in self._scopes_over(path) if scope.deploys)

    def _started_by(self, file: str) -> Edges:
        places = set(with_folders(file))
        for job in self._jobs:
            yield from (_edge(job, f"{place} defines {job.name}") for place in places.intersection(job.definitions))
            # A pipeline's filter may take in several services, so it decides only for a job that names nothing itself.
            filters = job.own_filters or ([] if job.images or job.scopes else job.pipeline_filters)
            if self._starters[job.name] == file and any(paths.include for paths in filters):
                yield _edge(job, f"the path filter of {job.name} matches {file}")

    def _building(self, image: Node) -> Edges:
        for job in self._jobs:
            if any(is_use_of(use, image) for use in job.images):
                self._shipping.add(job.name)
                unstarted = "" if self._starters[job.name] else ", though its path filter does not start it"
                yield _edge(job, f"{job.name} builds {image.name}{unstarted}")

    def _following(self, needed: str) -> Edges:
        """What follows an image's build takes that image onward, unless it says that it works on something else."""
        for job in self._jobs:
            if needed in job.needs and not (job.images or job.scopes or job.own_filters):
                self._shipping.add(job.name)
                yield _edge(job, f"{job.name} needs {needed}")

    def follow(self, node: Node) -> Edges:
        match node.kind:
            case "file":
                if node.path in self._changed:
                    yield from self._started_by(node.path)
                    yield from self._deploying(node.path)
                yield from self._working_on(node.path)
            case "all_code" if node.path:
                yield from self._working_on(self._layout.packages[node.path].manifest or node.path)
            case "workload":
                yield from self._deploying(node.path)
            case "image":
                yield from self._building(node)
            case "ci_job" if node.name in self._shipping:
                yield from self._following(node.name)

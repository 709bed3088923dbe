"""From what is affected to the CI jobs that a pull request or a push starts, and that build, check or deploy it."""

from collections import defaultdict
from collections.abc import Collection

from codegenie.query.basis import Basis
from codegenie.query.graph import Edge
from codegenie.query.impact.delivery import is_use_of
from codegenie.query.impact.layout import Layout, load_route
from codegenie.query.impact.nodes import Edges, Node
from codegenie.query.impact.starting import Starting
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie_schemas.route import JobScope, RouteJob

_LONGEST_COMMAND = 80


def _edge(job: RouteJob, reason: str) -> Edge[Node]:
    return Edge(Node("ci_job", job.name, job.path), reason)


def _running(job: RouteJob, scope: JobScope) -> Edge[Node]:
    command = scope.command if len(scope.command) <= _LONGEST_COMMAND else f"{scope.command[:_LONGEST_COMMAND]}…"
    return _edge(job, f"{job.name} runs `{command}`")


def heed_other_repositories(snapshot: Snapshot, basis: Basis) -> None:
    for warning in snapshot.index.envelope["probes"].get("ci", {}).get("warnings", ()):
        if warning["code"] in ("remote_include", "undeclared_input"):
            basis.gap(warning["code"], warning["path"], "jobs may be in a file that is included by {}", warning["line"])


class JobRule:
    def __init__(self, snapshot: Snapshot, changed: Collection[str]) -> None:
        self._changed, self._layout = changed, snapshot.index.view(Layout)
        jobs = snapshot.index.view(load_route).jobs
        events = [Starting(jobs, changed, "pull_request"), Starting(jobs, changed, "push")]
        verdicts = {
            job.name: [found for event in events if (found := event.of(job.name)).holds is not False] for job in jobs
        }
        self._every, self._jobs = jobs, [job for job in jobs if verdicts[job.name]]
        self._matched = {
            name: {file for verdict in found for file in verdict.matched} for name, found in verdicts.items()
        }
        self._scopes: dict[str, list[tuple[RouteJob, JobScope]]] = defaultdict(list)
        for job in self._jobs:
            for scope in job.scopes:
                self._scopes[scope.place].append((job, scope))
        self._shipping: set[str] = set()

    def _scopes_over(self, path: str) -> list[tuple[RouteJob, JobScope]]:
        return [pair for place in with_folders(path) for pair in self._scopes.get(place, ())]

    def _working_on(self, file: str) -> Edges:
        for job, scope in self._scopes_over(file):
            ecosystem = self._layout.ecosystem_of(file)
            if self._layout.role_of(file) == "document":
                ecosystem = "documents" if scope.ecosystem == "documents" else None
            if not scope.deploys and (file == scope.place or (ecosystem and scope.ecosystem in (ecosystem, "any"))):
                yield _running(job, scope)

    def _deploying(self, path: str) -> Edges:
        return (_running(job, scope) for job, scope in self._scopes_over(path) if scope.deploys)

    def _started_by(self, file: str) -> Edges:
        places = set(with_folders(file))
        for job in self._every:
            yield from (_edge(job, f"{place} defines {job.name}") for place in places.intersection(job.definitions))
        for job in self._jobs:
            if file in self._matched[job.name]:
                yield _edge(job, f"the path filter of {job.name} matches {file}")
            elif job.is_opaque and self._layout.role_of(file) != "document":
                yield _edge(job, f"{job.name} is started, and what it works on is not known")._replace(
                    evidence="package"
                )

    def _building(self, image: Node) -> Edges:
        for job in self._jobs:
            if any(is_use_of(use, image) for use in job.images):
                self._shipping.update([] if image.is_unchanged else [job.name])
                yield _edge(job, f"{job.name} builds {image.name}")

    def _following(self, needed: str) -> Edges:
        """What follows an image's build takes that image onward, unless it says that it works on something else."""
        for job in self._jobs:
            if needed in job.needs and not (job.images or job.scopes):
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

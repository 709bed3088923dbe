"""The MCP tools. Each method is one, and its signature and docstring are what an agent is shown."""

from typing import Annotated

from pydantic import Field

from codegenie.query import Answer, Context, ExercisingTest, Importer, Occurrence, Package
from codegenie.query.blast.radius import BlastRadius
from codegenie.query.calls import Call, Direction
from codegenie.query.constraints import Constraint
from codegenie.query.dockerfiles import DockerfileView
from codegenie.query.documents import Document, Passage
from codegenie.query.flows import Sink, Taint
from codegenie.query.owners import Owner
from codegenie.query.runtime import RuntimeRequirements
from codegenie.query.summary import RepoSummary
from codegenie.query.validation import Check
from codegenie_schemas.slices.policy import PolicyOverview

_LIMIT = 50

Limit = Annotated[int, Field(ge=0, description="The most results; 0 means all.")]
Depth = Annotated[int, Field(ge=0, description="How many steps to follow; 0 means all.")]
Offset = Annotated[int, Field(ge=0, description="The next_offset of the page before.")]
Symbol = Annotated[str, Field(min_length=1, description="NAME, Type.NAME, FILE:NAME or a SCIP symbol.")]
Image = Annotated[
    str | None, Field(description="A Dockerfile's path or folder, or a workload's name. Omit for all, in brief.")
]
Files = Annotated[list[str] | None, Field(description="Changed files or folders.")]
Since = Annotated[str | None, Field(description="A git revision; all that differs from it counts as changed.")]


class Tools:
    def __init__(self, context: Context) -> None:
        self._context = context

    def get_repo_summary(self) -> Answer[RepoSummary]:
        """The repository at a glance: languages, commands, tests, CI, and risk_flags that are plain facts."""
        return self._context.summary()

    def get_dockerfile(self, name: Image = None, limit: Limit = _LIMIT) -> Answer[DockerfileView]:
        """A Dockerfile's stages, steps and final settings. An entrypoint that is a string is in shell form."""
        return self._context.dockerfile(name, limit=limit)

    def get_runtime_requirements(self, name: Image = None, limit: Limit = _LIMIT) -> Answer[RuntimeRequirements]:
        """What an image needs as it runs: a shell, system packages, programs that its code starts, native modules,
        certificates, what its workloads run in it, and what a trace saw. Ask before changing a base image."""
        return self._context.runtime_requirements(name, limit=limit)

    def get_blast_radius(self, files: Files = None, since: Since = None, limit: Limit = _LIMIT) -> BlastRadius:
        """The files, tests, packages, images, workloads, calling services, CI jobs and owners that a change affects,
        each with its chain of reasons."""
        return self._context.blast_radius(files or (), since=since, limit=limit)

    def get_validation_plan(self, files: Files = None, since: Since = None, limit: Limit = _LIMIT) -> Answer[Check]:
        """The commands and tests to run for a change, in order, each with its folder. Nothing is run."""
        return self._context.validation_plan(files or (), since=since, limit=limit)

    def get_constraints(
        self, paths: list[str] | None = None, task: str | None = None, limit: Limit = _LIMIT
    ) -> Answer[Constraint]:
        """The exceptions, conventions, policy, instruction files and skills that bear on these paths and this task,
        such as distroless_migration. Ask before editing."""
        return self._context.constraints(paths or (), task=task, limit=limit)

    def get_policy(self) -> Answer[PolicyOverview]:
        """The allowed base images and registries, the required labels and reviewers, and what breaks them."""
        return self._context.policy()

    def get_skill(self, name: str | None = None, offset: Offset = 0, limit: Limit = _LIMIT) -> Answer[Document]:
        """A skill's text. Without a name, lists the skills."""
        return self._context.document(name, kind="skill", offset=offset, limit=limit)

    def get_adr(self, id: str | int | None = None, offset: Offset = 0, limit: Limit = _LIMIT) -> Answer[Document]:
        """An architecture decision record, by its id, number or path. Without one, lists them."""
        return self._context.document(None if id is None else str(id), kind="adr", offset=offset, limit=limit)

    def get_document(self, path: str | None = None, offset: Offset = 0, limit: Limit = _LIMIT) -> Answer[Document]:
        """The text of AGENTS.md, another instruction file, a note or a doc. Without a path, lists them."""
        return self._context.document(path, offset=offset, limit=limit)

    def search_docs(self, text: str, limit: Limit = 10) -> Answer[Passage]:
        """Searches the skills, decision records, instructions, notes and docs for words. The best match is first."""
        return self._context.docs(text, limit=limit)

    def get_owners(self, path: str) -> Answer[Owner]:
        """Who owns a file or a folder."""
        return self._context.owners(path)

    def list_callers(self, symbol: Symbol, depth: Depth = 1, limit: Limit = _LIMIT) -> Answer[Call]:
        """What calls a function, in this repository and in others whose indexes were given."""
        return self._context.callers(symbol, depth=depth, limit=limit)

    def traverse_call_graph(
        self, symbol: Symbol, direction: Direction = "callees", depth: Depth = 1, limit: Limit = _LIMIT
    ) -> Answer[Call]:
        """The calls that lead from a function, or to it. Needs a SCIP index."""
        return self._context.traverse_call_graph(symbol, direction=direction, depth=depth, limit=limit)

    def find_sinks(self, category: str | None = None, limit: Limit = _LIMIT) -> Answer[Sink]:
        """Where untrusted data ends up. The category is such as sql-injection or CWE-89."""
        return self._context.find_sinks(category, limit=limit)

    def track_taint(self, place: str, limit: Limit = _LIMIT) -> Answer[Taint]:
        """The data flows, from source to sink, that touch a folder, a file, FILE:LINE or a symbol."""
        return self._context.track_taint(place, limit=limit)

    def consumers_of(self, pkg: str, depth: Depth = 1, limit: Limit = _LIMIT) -> Answer[Package]:
        """The repository's packages that depend on a package, be it their own or a third party's."""
        return self._context.consumers(pkg, depth=depth, limit=limit)

    def producers_of(self, pkg: str, depth: Depth = 1, limit: Limit = _LIMIT) -> Answer[Package]:
        """The repository's packages that a package depends on."""
        return self._context.producers(pkg, depth=depth, limit=limit)

    def reverse_lookup(self, module: str, depth: Depth = 1, limit: Limit = _LIMIT) -> Answer[Importer]:
        """The files that import a file, a dotted Python module or a third party's package."""
        return self._context.reverse_lookup(module, depth=depth, limit=limit)

    def refs_to(self, symbol: Symbol, limit: Limit = _LIMIT) -> Answer[Occurrence]:
        """Every use of a symbol: exact with a SCIP index, and otherwise by name."""
        return self._context.refs(symbol, limit=limit)

    def tests_exercising(self, symbol: str, limit: Limit = _LIMIT) -> Answer[ExercisingTest]:
        """The tests that run a file or a symbol, as coverage or imports show."""
        return self._context.tests_exercising(symbol, limit=limit)
